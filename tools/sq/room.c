#include "tools/sq/room.h"

#include <string.h>

#include "common/alloc.h"
#include "common/gres.h"
#include "tools/sq/spec.h"

static struct gap gap_measure(const struct partition *partition, const struct node *node,
                              const struct hold *hold, const struct request *request, uid_t uid)
{
	const char *gpu_type = request->gpu_type;
	uint64_t gpus = gpu_type ? gres_gpus(node->gres, gpu_type) : node->gpus;
	uint64_t gpus_used = gpu_type ? gres_gpus(node->gres_used, gpu_type) : node->gpus_used;
	uint64_t cpus = smaller(node->cpus_usable, partition->max_cpus_per_node);
	struct gap gap = {
		.node = node,
		.hold = hold,
		.total = { gpus, 1, cpus, node->memory_usable, NO_LIMIT },
		.free = { node->gpus_sliced ? 0 : minus(gpus, gpus_used), node->ready,
		          minus(minus(cpus, node->cpus_used), hold->cpus),
		          partition->shares_memory ? node->memory_usable : node->memory_free,
		          hold->minutes },
		.empty = !node->cpus_used && !hold->cpus,
	};
	bool needs_owner = node->owner != NO_OWNER || (request->exclusive_to_user && !gap.empty);

	if (node->completing || (needs_owner && node->owner != uid) ||
	    (partition->whole_nodes && !gap.empty))
		gap.free[CPUS] = 0;
	return gap;
}

struct room room_create(const struct snapshot *snapshot, const struct partition *partition,
                        const struct hold *holds, const struct request *request, uid_t uid)
{
	enum { ALLOWED, REQUIRED, EXCLUDED };
	unsigned char *marks = alloc_array(snapshot->node_count, 1);
	struct room room = { .partition = partition };
	size_t size = 0;

	for_each_node (i, request->required, snapshot->node_count) {
		marks[i] = REQUIRED;
		room.required++;
	}
	for_each_node (i, request->excluded, snapshot->node_count)
		marks[i] = EXCLUDED;
	for_each_node (i, partition->nodes, snapshot->node_count)
		size++;
	room.gaps = alloc_array(size, sizeof(*room.gaps));
	for_each_node (i, partition->nodes, snapshot->node_count) {
		const struct node *node = &snapshot->nodes[i];

		if (!node->name || marks[i] == EXCLUDED ||
		    !features_match(request->features, node->features))
			continue;
		room.gaps[room.count] = gap_measure(partition, node, &holds[i], request, uid);
		room.gaps[room.count++].required = marks[i] == REQUIRED;
		room.most_cpus = larger(room.most_cpus, node->cpus_usable);
	}
	room.tally = alloc_array(room.most_cpus + 1, sizeof(*room.tally));
	free(marks);
	return room;
}

void room_destroy(struct room *room)
{
	free(room->gaps);
	free(room->tally);
}

static uint64_t gap_has(const struct room *room, const struct gap *gap, enum resource resource,
                        unsigned regard)
{
	uint64_t amount = regard & (1U << resource) ? gap->free[resource] : gap->total[resource];

	return regard & CAPS ? smaller(amount, room->partition->caps.node[resource]) : amount;
}

static uint64_t cpus_for_a_task(const struct request *request, const struct node *node)
{
	uint64_t cpus = request->cpus_per_task, unit = node->cpu_unit;

	if (request->one_thread_per_core)
		return cpus * unit;
	return request->one_task_per_core ? (cpus + unit - 1) / unit * unit : cpus;
}

/* Slurm adds CPUs to a job that asks for more memory than MaxMemPerCPU gives it. */
static uint64_t cpus_for_a_node(const struct request *request, const struct caps *caps)
{
	uint64_t cpus = larger(request->cpus_per_node, request->cpus_per_gpu * request->gpus);

	if (request->memory_kind != MEMORY_PER_NODE || caps->memory_per_cpu == NO_LIMIT)
		return cpus;
	return larger(cpus, (request->memory + caps->memory_per_cpu - 1) / caps->memory_per_cpu);
}

uint64_t gap_capacity(const struct room *room, const struct gap *gap, const struct request *request,
                      unsigned regard)
{
	bool whole = request->exclusive || room->partition->whole_nodes;
	uint64_t cpus = gap_has(room, gap, CPUS, regard);

	if (cpus < request->cpus_per_node || !gap_has(room, gap, NODES, regard) ||
	    gap_has(room, gap, MINUTES, regard) < request->minutes ||
	    (whole && (regard & BUSY_CPUS) && !gap->empty))
		return 0;

	uint64_t memory = gap_has(room, gap, MEMORY, regard);
	uint64_t gpus = gap_has(room, gap, GPUS, regard);
	uint64_t unit = whole ? larger(gap->total[CPUS], 1) : gap->node->cpu_unit;

	if (request->memory_kind == MEMORY_PER_CPU)
		cpus = smaller(cpus, memory / request->memory / unit * unit);
	else if (request->memory_kind == MEMORY_PER_GPU)
		gpus = smaller(gpus, memory / request->memory);
	else if (memory < (request->memory_kind == MEMORY_WHOLE_NODE
	                           ? gap_has(room, gap, MEMORY, regard & CAPS)
	                           : request->memory))
		return 0;
	if (gpus < request->gpus || cpus < cpus_for_a_node(request, &room->partition->caps))
		return 0;

	uint64_t tasks = cpus / cpus_for_a_task(request, gap->node);

	if (request->gpus && request->gpu_scope == GPUS_PER_TASK)
		tasks = smaller(tasks, gpus / request->gpus);
	if (request->tasks_per_node)
		return tasks < request->tasks_per_node ? 0 : request->tasks_per_node;
	return tasks;
}

uint64_t request_total(const struct request *request, enum resource resource)
{
	uint64_t nodes = request->min_nodes;
	uint64_t gpus =
		request->gpus * (request->gpu_scope == GPUS_PER_TASK ? request->tasks : nodes);
	uint64_t cpus = larger(
		larger(request->tasks * request->cpus_per_task, nodes * request->cpus_per_node),
		gpus * request->cpus_per_gpu);
	uint64_t memory = request->memory * (request->memory_kind == MEMORY_PER_CPU   ? cpus
	                                     : request->memory_kind == MEMORY_PER_GPU ? gpus
	                                                                              : nodes);
	const uint64_t totals[] = { gpus, nodes, cpus, memory, request->minutes };

	return totals[resource];
}

static bool caps_allow(const struct caps *caps, const struct request *request, unsigned regard)
{
	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		uint64_t total = request_total(request, r);

		if (((regard & CAPS) && (total > caps->job[r] || total < caps->least[r])) ||
		    ((regard & CAPS_USED) && total > caps->left[r]))
			return false;
	}
	if ((regard & CAPS_USED) && !caps->jobs_left)
		return false;
	return !(regard & CAPS) || caps->cpu_minutes == NO_LIMIT ||
	       request->minutes <= caps->cpu_minutes / request_total(request, CPUS);
}

/* The most nodes that a job may spread over: each adds its own memory and GPUs to the job's sum. */
static uint64_t nodes_allowed(const struct caps *caps, const struct request *request,
                              unsigned regard)
{
	const uint64_t each[RESOURCE_COUNT] = {
		[GPUS] = request->gpu_scope == GPUS_PER_TASK ? 0 : request->gpus,
		[NODES] = 1,
		[MEMORY] = request->memory_kind == MEMORY_PER_NODE ? request->memory : 0,
	};
	uint64_t nodes = smaller(request->max_nodes, request->tasks);

	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		if (each[r] && (regard & CAPS))
			nodes = smaller(nodes, caps->job[r] / each[r]);
		if (each[r] && (regard & CAPS_USED))
			nodes = smaller(nodes, caps->left[r] / each[r]);
	}
	return nodes;
}

/* Takes the nodes that the job names, and then the roomiest. */
bool room_fits(const struct room *room, const struct request *request, unsigned regard)
{
	const struct caps *caps = &room->partition->caps;
	uint64_t most = nodes_allowed(caps, request, regard), nodes = 0, tasks = 0;

	if (!caps_allow(caps, request, regard))
		return false;
	memset(room->tally, 0, (room->most_cpus + 1) * sizeof(*room->tally));
	for (size_t i = 0; i < room->count; i++) {
		uint64_t capacity = gap_capacity(room, &room->gaps[i], request, regard);

		if (capacity && room->gaps[i].required) {
			nodes++;
			tasks += capacity;
		} else {
			room->tally[capacity]++;
		}
	}
	if (nodes < room->required)
		return false;
	for (uint64_t capacity = room->most_cpus; capacity; capacity--) {
		uint64_t taken = smaller(room->tally[capacity], minus(most, nodes));

		nodes += taken;
		tasks += taken * capacity;
	}
	return nodes >= request->min_nodes && tasks >= request->tasks;
}
