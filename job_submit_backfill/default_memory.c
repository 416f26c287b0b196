/*
 * The memory of a job that states none. It is never per node: the first step would take all of
 * that, and parallel steps would run one by one.
 */
#include "common/arith.h"
#include "job_submit_backfill/place.h"

static const struct memory none = { MEMORY_UNSET, 0 };

struct wish {
	struct memory memory;
	bool by_policy;
};

/* The partition's own policy line, then Slurm's default, then the policy's DEFAULT line. */
static struct wish wish_of(enum memory_unit unit, uint64_t policy, bool own, struct memory slurm)
{
	if (policy && (own || !slurm.unit))
		return (struct wish){ { unit, policy }, true };
	return (struct wish){ slurm, false };
}

/* Inside a job that counts memory per CPU, only another size per CPU replaces the inherited one. */
static bool may_set_per_gpu(const struct place *place)
{
	return !place->cluster->no_memory_per_gpu && !place->request->component &&
	       place->request->outer_memory != MEMORY_PER_CPU;
}

static struct wish partition_default(const struct place *place)
{
	const struct partition *partition = place->partition;
	const struct settings *settings = place->settings;
	bool gpus = place->shape.gpus.min && !place->cluster->no_memory_per_gpu;
	uint64_t slurm_per_gpu = partition->default_memory_per_gpu;
	struct wish wish = { none, false };

	if (gpus)
		wish = wish_of(MEMORY_PER_GPU,
		               may_set_per_gpu(place) ? settings->memory_per_gpu : 0,
		               settings->own.memory_per_gpu,
		               (struct memory){ slurm_per_gpu ? MEMORY_PER_GPU : MEMORY_UNSET,
		                                slurm_per_gpu });
	if (!wish.memory.unit)
		wish = wish_of(MEMORY_PER_CPU, settings->memory_per_cpu,
		               settings->own.memory_per_cpu, partition->default_memory);
	return wish;
}

/* Lowers a size per unit until so many units stay within a limit. */
static uint64_t within(uint64_t size, uint64_t limit, uint64_t units)
{
	return limit ? smaller(size, divide_down(limit, units)) : size;
}

/* The most per CPU or per GPU that changes neither where the job can run nor its size. */
static uint64_t ceiling_of(const struct place *place, enum memory_unit unit)
{
	const struct partition *partition = place->partition;
	const struct shape *shape = &place->shape;
	bool per_cpu = unit == MEMORY_PER_CPU;
	uint64_t in_job = per_cpu ? shape->cpus.max : shape->gpus.max;
	uint64_t on_node = per_cpu ? shape->node_cpus.max : shape->node_gpus.max;
	uint64_t size = per_cpu ? partition->hardware.cpu_share : partition->hardware.gpu_share;

	if (partition->max_memory.unit == MEMORY_PER_NODE)
		size = within(size, partition->max_memory.size, on_node);
	else if (per_cpu)
		size = capped(size, partition->max_memory.size);
	size = within(size, place->limits.per_node[RESOURCE_MEMORY], on_node);
	size = within(size, place->limits.per_job[RESOURCE_MEMORY], in_job);
	if (!per_cpu)
		return capped(size, place->settings->max_memory_per_gpu);
	return within(size, times(place->settings->max_memory_per_gpu, shape->gpus.min), in_job);
}

/* The rules cannot be exact on billing, on budgets of minutes, or on the sum of components. */
static bool may_pass_a_cap(const struct place *place, struct memory memory)
{
	const struct request *request = place->request;
	const struct limits *limits = &place->limits;
	uint64_t time = stated_or(request->time, place->partition->default_time);
	uint64_t bill = limits->price.memory > 0 ? place_bill(place, memory).max : 0;

	if (request->component &&
	    (limits->per_job[RESOURCE_MEMORY] || (bill && limits->per_job[RESOURCE_BILLING])))
		return true;
	if (limits->node_minutes && times(time, place->shape.nodes.max) > limits->node_minutes)
		return true;
	return capped(capped(bill, limits->per_job[RESOURCE_BILLING]),
	              times(limits->per_node[RESOURCE_BILLING], place->shape.nodes.min)) < bill;
}

static bool may_exceed(const struct place *place, struct memory memory, struct memory other)
{
	if (memory.unit == other.unit)
		return memory.size > other.size;
	return other.unit != MEMORY_ALL &&
	       place_most_memory(place, memory) > shape_memory(&place->shape, other);
}

/* Would the job lose by having its memory set, where Slurm alone serves it well? */
static bool harms(const struct place *place, struct memory memory)
{
	const struct limits *limits = &place->limits;
	struct memory slurm = place->partition->default_memory;

	if (place->shape.whole_nodes && (memory.unit != MEMORY_PER_CPU ||
	                                 slurm.unit != MEMORY_PER_CPU || slurm.size >= memory.size))
		return true;
	if (memory.unit == MEMORY_PER_CPU && request_inherits_other_memory(place->request))
		return true;
	if (limits->price.memory > 0 &&
	    place_bill(place, memory).min < limits->at_least[RESOURCE_BILLING])
		return true;
	return shape_memory(&place->shape, memory) < limits->at_least[RESOURCE_MEMORY] ||
	       (may_pass_a_cap(place, memory) &&
	        may_exceed(place, memory, memory_effective(place, none)));
}

/* Lowers a default until it suits every listed partition, or gives it up. */
static struct memory fitted(const struct place *places, size_t count, struct memory memory)
{
	if (!memory.unit)
		return none;
	for (size_t i = 0; i < count; i++)
		if (memory.unit == MEMORY_PER_CPU || places[i].partition->hardware.max_gpus)
			memory.size = smaller(memory.size, ceiling_of(&places[i], memory.unit));
	if (!memory.size || memory.size == MEMORY_AUTO)
		return none;
	for (size_t i = 0; i < count; i++)
		if (harms(&places[i], memory))
			return none;
	return memory;
}

/* The largest default of the listed partitions, if each has one and the policy has a say. */
static struct memory wished(const struct place *places, size_t count)
{
	struct memory memory = none;
	bool by_policy = false;

	if (request_inherits_other_memory(places->request))
		return none;
	for (size_t i = 0; i < count; i++) {
		struct wish wish = partition_default(&places[i]);

		if (places[i].exempt || places[i].partition->memory_untracked)
			return none;
		if (wish.memory.unit != MEMORY_PER_CPU && wish.memory.unit != MEMORY_PER_GPU)
			return none;
		if (wish.memory.unit == MEMORY_PER_CPU && memory.unit == MEMORY_PER_GPU)
			continue;
		if (wish.memory.unit != memory.unit) {
			memory = wish.memory;
			by_policy = false;
		}
		memory.size = larger(memory.size, wish.memory.size);
		by_policy |= wish.by_policy;
	}
	return by_policy ? memory : none;
}

uint64_t memory_over_gpu_cap(const struct place *place, struct memory memory)
{
	const struct shape *shape = &place->shape;
	uint64_t cap = times(place->settings->max_memory_per_gpu, shape->gpus.min);

	/* On a node of its own, a job keeps no GPU from anyone by taking all the memory. */
	if (memory.unit == MEMORY_ALL && !shape->whole_nodes)
		memory = (struct memory){ MEMORY_PER_NODE, place->partition->hardware.max_memory };
	return cap && shape_memory(shape, memory) > cap ? shape_memory(shape, memory) : 0;
}

static bool gpu_cap_is_ours_to_keep(const struct place *place)
{
	return place->settings->max_memory_per_gpu && place->shape.gpus.min && !place->exempt &&
	       !place->request->memory.unit && !place->partition->memory_untracked &&
	       !place->shape.whole_nodes;
}

bool slurm_breaks_gpu_cap(const struct place *place)
{
	return gpu_cap_is_ours_to_keep(place) &&
	       memory_over_gpu_cap(place, memory_effective(place, none));
}

/* MaxMemPerGPU bounds Slurm's own default, and stands in where Slurm has none. */
static struct memory gpu_cap(const struct place *places, size_t count)
{
	for (const struct place *place = places; place < places + count; place++) {
		if (!gpu_cap_is_ours_to_keep(place))
			continue;
		enum memory_unit slurms = memory_effective(place, none).unit;
		bool per_gpu = may_set_per_gpu(place) && slurms != MEMORY_PER_CPU;

		if (slurms == MEMORY_ALL || slurm_breaks_gpu_cap(place))
			return (struct memory){ per_gpu ? MEMORY_PER_GPU : MEMORY_PER_CPU,
				                MEMORY_AUTO };
	}
	return none;
}

struct memory default_memory(const struct place *places, size_t count)
{
	/* An update cannot reach the job's stored environment, which may name other memory. */
	if (places->request->memory.unit || places->request->changing)
		return none;
	struct memory memory = fitted(places, count, wished(places, count));

	return memory.unit ? memory : fitted(places, count, gpu_cap(places, count));
}

void default_memory_require(const struct place *places, size_t count, struct decision *decision)
{
	if (decision->memory.unit)
		return;
	for (const struct place *place = places; place < places + count; place++) {
		if (place->settings->warn != decision->warn_only || !slurm_breaks_gpu_cap(place))
			continue;
		struct unit_text cap = megabytes_format(place->settings->max_memory_per_gpu);

		decision->refusal = REFUSAL_MEMORY;
		decision->help = place->settings->help;
		line_format(&decision->reason,
		            "partition %s allows %s of memory per GPU and the job would get more; "
		            "add --mem-per-gpu=%s or less",
		            place->partition->name, cap.text, cap.text);
		return;
	}
}

/* srun dies in a job whose components count their memory in different units. */
void default_memory_share(const struct place *place, struct het *het, struct decision *decision)
{
	if (!decision->warn_only && slurm_breaks_gpu_cap(place))
		het->memory_needed = true;
	if (memory_effective(place, decision->memory).unit != MEMORY_PER_CPU) {
		decision->memory_withdrawn = het->memory_given;
		het->memory_given = false;
		het->memory_mixed = true;
	}
	if (het->memory_mixed)
		decision->memory = none;
	het->memory_given |= decision->memory.unit && !decision->warn_only;
	if (het->memory_mixed && het->memory_needed) {
		decision->refusal = REFUSAL_MEMORY;
		decision->help = place->settings->help;
		line_add(&decision->reason,
		         "a component would get more memory per GPU than its partition allows; "
		         "give --mem to every component of this heterogeneous job");
	}
}

struct memory memory_effective(const struct place *place, struct memory by_default)
{
	const struct partition *partition = place->partition;

	if (place->request->memory.unit)
		return place->request->memory;
	if (by_default.unit)
		return by_default;
	if (place->shape.gpus.min && partition->default_memory_per_gpu)
		return (struct memory){ MEMORY_PER_GPU, partition->default_memory_per_gpu };
	if (partition->default_memory.unit)
		return partition->default_memory;
	return (struct memory){ MEMORY_ALL, 0 };
}
