/*
 * The memory of a job that states none. It is never per node: the first step would take all of
 * that, and parallel steps would run one by one.
 */
#include "common/arith.h"
#include "job_submit_backfill/place.h"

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

static struct wish partition_default(const struct place *place)
{
	const struct partition *partition = place->partition;
	const struct settings *settings = place->settings;
	bool gpus = place->shape.gpus.min && !place->cluster->no_memory_per_gpu;
	bool may_set_per_gpu = gpus && !place->request->component;
	uint64_t slurm_per_gpu = partition->default_memory_per_gpu;
	struct wish wish = { { MEMORY_UNSET, 0 }, false };

	if (gpus)
		wish = wish_of(MEMORY_PER_GPU, may_set_per_gpu ? settings->memory_per_gpu : 0,
		               settings->own.memory_per_gpu,
		               (struct memory){ slurm_per_gpu ? MEMORY_PER_GPU : MEMORY_UNSET,
		                                slurm_per_gpu });
	if (!wish.memory.unit)
		wish = wish_of(MEMORY_PER_CPU, settings->memory_per_cpu,
		               settings->own.memory_per_cpu, partition->default_memory);

	/* With no default at all, the job would take the whole node's memory in spite of the cap.
	 */
	if (!wish.memory.unit && may_set_per_gpu && settings->max_memory_per_gpu)
		wish = (struct wish){ { MEMORY_PER_GPU, settings->max_memory_per_gpu }, true };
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

/* Would the job lose by having its memory set, where Slurm alone serves it well? */
static bool harms(const struct place *place, struct memory memory)
{
	struct memory slurm = place->partition->default_memory;

	if (place->shape.whole_nodes && (memory.unit != MEMORY_PER_CPU ||
	                                 slurm.unit != MEMORY_PER_CPU || slurm.size >= memory.size))
		return true;
	return shape_memory(&place->shape, memory) < place->limits.at_least[RESOURCE_MEMORY];
}

/* MaxMemPerGPU bounds Slurm's own default too. */
static bool over_gpu_cap(const struct place *place, struct memory memory)
{
	uint64_t cap = times(place->settings->max_memory_per_gpu, place->shape.gpus.min);

	return cap && shape_memory(&place->shape, memory) > cap;
}

struct memory default_memory(const struct place *places, size_t count)
{
	const struct memory none = { MEMORY_UNSET, 0 };
	struct memory memory = none;
	bool by_policy = false;

	/* An update cannot reach the job's stored environment, which may name other memory. */
	if (places->request->memory.unit || places->request->changing)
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
	for (size_t i = 0; i < count; i++)
		by_policy |= over_gpu_cap(&places[i], memory);
	for (size_t i = 0; i < count; i++)
		if (memory.unit == MEMORY_PER_CPU || places[i].partition->hardware.max_gpus)
			memory.size = smaller(memory.size, ceiling_of(&places[i], memory.unit));
	if (!by_policy || !memory.size || memory.size == MEMORY_AUTO)
		return none;
	for (size_t i = 0; i < count; i++)
		if (harms(&places[i], memory))
			return none;
	return memory;
}

/* srun dies in a job whose components count their memory in different units. */
void default_memory_share(const struct place *place, struct het *het, struct decision *decision)
{
	if (memory_effective(place, decision->memory).unit != MEMORY_PER_CPU) {
		decision->memory_withdrawn = het->memory_given;
		het->memory_given = false;
		het->memory_mixed = true;
	}
	if (het->memory_mixed)
		decision->memory = (struct memory){ MEMORY_UNSET, 0 };
	het->memory_given |= decision->memory.unit && !decision->warn_only;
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
