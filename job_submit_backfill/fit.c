/* Would a job surely start in a partition? A doubt is a no. */
#include "common/arith.h"
#include "job_submit_backfill/place.h"

static uint64_t most_on_a_node(const struct place *place, struct memory memory)
{
	if (memory.unit == MEMORY_PER_CPU)
		return times(memory.size, place->shape.node_cpus.max);
	if (memory.unit == MEMORY_PER_GPU)
		return times(memory.size, place->shape.node_gpus.max);
	return memory.unit == MEMORY_PER_NODE ? memory.size : place->partition->hardware.max_memory;
}

uint64_t place_most_memory(const struct place *place, struct memory memory)
{
	if (memory.unit == MEMORY_PER_CPU)
		return times(memory.size, place->shape.cpus.max);
	if (memory.unit == MEMORY_PER_GPU)
		return times(memory.size, place->shape.gpus.max);
	return times(most_on_a_node(place, memory), place->shape.nodes.max);
}

static uint64_t whole(double bill)
{
	return bill < (double)INT64_MAX ? (uint64_t)bill : UINT64_MAX;
}

/* Slurm adds the parts up, or with PriorityFlags=MAX_TRES takes the largest. */
struct range place_bill(const struct place *place, struct memory memory)
{
	const struct price *price = &place->limits.price;
	const struct shape *shape = &place->shape;

	return (struct range){
		larger(whole(price->cpu * (double)shape->cpus.min),
		       whole(price->memory * (double)shape_memory(shape, memory))),
		whole(price->cpu * (double)shape->cpus.max +
		      price->memory * (double)place_most_memory(place, memory) +
		      price->node * (double)shape->nodes.max),
	};
}

/* Above MaxMemPerCPU, Slurm gives the job more CPUs than it asked for. */
static bool memory_is_allowed(const struct place *place, struct memory memory)
{
	struct memory max = place->partition->max_memory;

	if (max.unit == MEMORY_PER_NODE)
		return most_on_a_node(place, memory) <= max.size;
	if (max.unit != MEMORY_PER_CPU)
		return true;
	if (memory.unit == MEMORY_PER_CPU)
		return memory.size <= max.size;
	if (memory.unit == MEMORY_PER_GPU)
		return place->partition->default_memory.unit == MEMORY_PER_CPU;
	return most_on_a_node(place, memory) <= times(max.size, place->shape.node_cpus.min);
}

static bool limits_allow(const struct place *place, struct memory memory)
{
	const struct shape *shape = &place->shape;
	const struct limits *limits = &place->limits;
	struct range bill = place_bill(place, memory);
	uint64_t on_node[RESOURCES] = {
		[RESOURCE_CPU] = shape->node_cpus.max,
		[RESOURCE_MEMORY] = most_on_a_node(place, memory),
		[RESOURCE_GPU] = shape->node_gpus.max,
		[RESOURCE_BILLING] = divide_up(bill.max, shape->nodes.min),
	};
	struct range in_job[RESOURCES] = {
		[RESOURCE_CPU] = shape->cpus,
		[RESOURCE_MEMORY] = { shape_memory(shape, memory),
		                      place_most_memory(place, memory) },
		[RESOURCE_NODE] = shape->nodes,
		[RESOURCE_GPU] = shape->gpus,
		[RESOURCE_BILLING] = bill,
	};

	for (size_t i = 0; i < RESOURCES; i++)
		if (capped(in_job[i].max, limits->per_job[i]) < in_job[i].max ||
		    capped(on_node[i], limits->per_node[i]) < on_node[i] ||
		    in_job[i].min < limits->at_least[i] || (in_job[i].max && limits->barred[i]))
			return false;
	return true;
}

/* The GPUs of one node that the job could use, or zero if it lacks a type that the job needs. */
static uint64_t usable_gpus(const struct request *request, const struct node_kind *kind)
{
	uint64_t gpus = 0;

	if (!request->typed_count)
		return gres_count_gpus(kind->gres, &(struct gres){ .kind = GRES_GPU });
	for (size_t i = 0; i < request->typed_count; i++) {
		const struct typed_gpus *typed = &request->typed[i];
		uint64_t count = gres_count_gpus(kind->gres, &typed->gres);
		bool divisible = typed->scope == GPUS_PER_JOB && request->typed_count == 1;

		if (count < (divisible ? 1 : typed->gres.count))
			return 0;
		gpus += count;
	}
	return gpus;
}

struct room {
	uint64_t tasks, gpus;
};

/* What one node of a kind can take of the job. */
static struct room room_on(const struct place *place, const struct node_kind *kind,
                           struct memory memory)
{
	const struct request *request = place->request;
	const struct partition *partition = place->partition;
	const struct shape *shape = &place->shape;
	const struct room none = { 0, 0 };
	uint64_t space = kind->memory;
	uint64_t cpus = kind->cpus - smaller(kind->reserved_cpus, kind->cpus);
	uint64_t per_gpu = stated_or(request->cpus_per_gpu, partition->default_cpus_per_gpu);
	uint64_t grain = larger(kind->grain, 1);
	struct room room = { .gpus = shape->gpus.min ? usable_gpus(request, kind) : 0 };

	cpus = capped(cpus, partition->max_cpus_per_node);
	if (memory.unit == MEMORY_PER_CPU)
		cpus = smaller(cpus, divide_down(space, memory.size));
	if (shape->whole_nodes && cpus + kind->reserved_cpus < kind->cpus)
		return none;
	cpus = divide_down(cpus / grain * grain, request->whole_cores ? kind->threads : 1);
	if (memory.unit == MEMORY_PER_GPU) {
		if (shape->whole_nodes && times(memory.size, partition->hardware.max_gpus) > space)
			return none;
		room.gpus = smaller(room.gpus, divide_down(space, memory.size));
	}
	if (per_gpu)
		room.gpus = smaller(room.gpus, cpus / per_gpu);
	if (cpus < larger(shape->node_cpus.min, request->cpus_per_node) ||
	    (memory.unit == MEMORY_PER_NODE && memory.size > space) ||
	    (shape->gpus.min && room.gpus < larger(shape->node_gpus.min, 1)))
		return none;

	room.tasks = capped(divide_down(cpus, request->cpus_per_task), request->tasks_per_node);
	if (request->gpus[GPUS_PER_TASK])
		room.tasks = smaller(room.tasks, room.gpus / request->gpus[GPUS_PER_TASK]);
	return room;
}

static bool nodes_suffice(const struct place *place, struct memory memory)
{
	const struct hardware *hardware = &place->partition->hardware;
	const struct shape *shape = &place->shape;
	uint64_t allowed = capped(shape->nodes.max, place->partition->max_nodes), nodes = 0;
	struct room total = { 0, 0 };

	for (size_t i = 0; i < hardware->kind_count; i++) {
		struct room room = room_on(place, &hardware->kinds[i], memory);
		/* The nodes that are down may all be of this kind. */
		uint64_t count = hardware->kinds[i].count;
		uint64_t alone = smaller(count - smaller(place->nodes_down, count), allowed);
		uint64_t more = smaller(alone, allowed - nodes);

		if (!room.tasks)
			continue;
		if (alone >= shape->nodes.min && times(room.tasks, alone) >= shape->tasks &&
		    times(room.gpus, alone) >= shape->gpus.min)
			return true;
		nodes += more;
		total.tasks += room.tasks * more;
		total.gpus += room.gpus * more;
	}
	return nodes >= shape->nodes.min && total.tasks >= shape->tasks &&
	       total.gpus >= shape->gpus.min;
}

bool place_fits(const struct place *place, uint32_t time)
{
	const struct request *request = place->request;
	const struct partition *partition = place->partition;
	const struct cluster *cluster = place->cluster;
	struct memory memory;

	if (partition->closed || partition->stopped || request->picks_nodes || request->odd_layout)
		return false;
	if (larger(time, request->time_min) > place_max_time(place) ||
	    (!time && partition->bans_untimed))
		return false;
	if (capped(request->max_nodes, partition->max_nodes) < request->max_nodes ||
	    larger(request->min_nodes, 1) < partition->min_nodes)
		return false;
	memory = memory_effective(place, default_memory(place, 1));
	return memory_is_allowed(place, memory) && limits_allow(place, memory) &&
	       nodes_suffice(place, memory) &&
	       (!cluster->admits || cluster->admits(cluster->context, partition));
}
