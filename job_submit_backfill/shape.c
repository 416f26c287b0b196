/* Bounds on the nodes, CPUs and GPUs that Slurm will give a request. */
#include "common/arith.h"
#include "job_submit_backfill/place.h"

static bool asks_for_gpus(const struct request *request)
{
	return request->gpus[GPUS_PER_JOB] || request->gpus[GPUS_PER_NODE] ||
	       request->gpus[GPUS_PER_SOCKET] || request->gpus[GPUS_PER_TASK];
}

static uint64_t tasks_on(const struct request *request, uint64_t nodes)
{
	const uint32_t *gpus = request->gpus;
	uint64_t tasks = times(nodes, stated_or(request->tasks_per_node, 1));

	if (request->tasks)
		return request->tasks;
	if (gpus[GPUS_PER_TASK])
		tasks = larger(tasks, gpus[GPUS_PER_JOB] / gpus[GPUS_PER_TASK]);
	return larger(tasks, times(request->tasks_per_gpu,
	                           larger(gpus[GPUS_PER_JOB], times(gpus[GPUS_PER_NODE], nodes))));
}

static uint64_t gpus_on(const struct request *request, uint64_t nodes)
{
	const uint32_t *gpus = request->gpus;
	uint64_t tasks = tasks_on(request, nodes);
	uint64_t count = larger(gpus[GPUS_PER_JOB], times(gpus[GPUS_PER_TASK], tasks));

	if (request->tasks_per_gpu && !asks_for_gpus(request))
		count = tasks / request->tasks_per_gpu;
	return larger(count, times(larger(gpus[GPUS_PER_NODE], gpus[GPUS_PER_SOCKET]), nodes));
}

static struct range nodes_of(const struct request *request, const struct partition *partition)
{
	struct range nodes = { larger(larger(request->min_nodes, partition->min_nodes), 1), 0 };
	uint64_t spread = tasks_on(request, nodes.min);

	if (!request->tasks)
		spread =
			larger(request->gpus[GPUS_PER_JOB],
		               request->tasks_per_node
		                       ? nodes.min
		                       : larger(spread, divide_up(request->cpus,
		                                                  larger(request->cpus_per_task,
		                                                         request->cpus_per_node))));
	nodes.max = capped(stated_or(request->max_nodes, spread), partition->hardware.nodes);
	nodes.max = larger(nodes.min, nodes.max);
	return nodes;
}

static void gpus_bound(struct shape *shape, const struct request *request,
                       const struct hardware *hardware)
{
	const uint32_t *gpus = request->gpus;

	shape->gpus.min = gpus_on(request, shape->nodes.min);
	if (!shape->gpus.min)
		return;
	shape->gpus.max = gpus_on(request, shape->nodes.max);
	shape->node_gpus.min =
		larger(larger(gpus[GPUS_PER_NODE], gpus[GPUS_PER_SOCKET]), gpus[GPUS_PER_TASK]);
	if (request->max_nodes && request->max_nodes == shape->nodes.min)
		shape->node_gpus.min = larger(shape->node_gpus.min,
		                              divide_up(shape->gpus.min, request->max_nodes));
	shape->node_gpus.max =
		capped(stated_or(gpus[GPUS_PER_NODE], shape->gpus.max), hardware->max_gpus);
	if (shape->whole_nodes || gpus[GPUS_PER_SOCKET]) {
		shape->node_gpus.max = hardware->max_gpus;
		shape->gpus.max = times(hardware->max_gpus, shape->nodes.max);
	}
}

static void cpus_bound_below(struct shape *shape, const struct request *request)
{
	uint64_t per_task = stated_or(request->cpus_per_task, 1);
	uint64_t node_tasks = request->max_nodes ? divide_up(shape->tasks, request->max_nodes) : 1;

	/* With --ntasks, --ntasks-per-node is only a maximum, though clients count its CPUs. */
	uint64_t stated = request->tasks_per_node ? 1 : request->cpus_per_node;

	if (request->overcommit) {
		shape->node_cpus.min = per_task;
		shape->cpus.min = times(per_task, shape->nodes.min);
		return;
	}
	if (!request->tasks || request->tasks >= times(request->tasks_per_node, shape->nodes.min))
		node_tasks = larger(node_tasks, request->tasks_per_node);
	shape->node_cpus.min = larger(larger(times(node_tasks, per_task), stated),
	                              times(request->cpus_per_gpu, shape->node_gpus.min));
	shape->cpus.min = larger(larger(times(shape->tasks, per_task), request->cpus),
	                         larger(times(stated, shape->nodes.min),
	                                times(request->cpus_per_gpu, shape->gpus.min)));
}

static void cpus_bound_above(struct shape *shape, const struct request *request,
                             const struct partition *partition)
{
	const struct hardware *hardware = &partition->hardware;
	uint64_t threads = request->whole_cores ? larger(hardware->max_threads, 1) : 1;
	uint64_t grain = larger(hardware->max_grain, 1);
	uint64_t per_task = stated_or(request->cpus_per_task, 1);
	uint64_t per_gpu = stated_or(request->cpus_per_gpu, partition->default_cpus_per_gpu);
	uint64_t asked =
		larger(times(tasks_on(request, shape->nodes.max), per_task), request->cpus);
	uint64_t node_tasks =
		larger(request->tasks_per_node, divide_up(request->tasks, shape->nodes.max));
	uint64_t node = request->tasks_per_node ? times(node_tasks, per_task) : asked;
	uint64_t all = larger(asked, times(per_gpu, shape->gpus.max));

	if (!request->tasks && !request->tasks_per_gpu && !request->gpus[GPUS_PER_TASK] &&
	    !request->tasks_per_node && request->cpus <= times(per_task, shape->nodes.min))
		node = per_task;
	node = larger(larger(node, request->cpus_per_node), times(per_gpu, shape->node_gpus.max));
	node = times(divide_up(times(node, threads), grain), grain);
	if (request->cpus_per_node > per_task)
		all = plus(all, times(request->cpus_per_node, shape->nodes.max));
	all = plus(times(all, threads), times(grain - 1, shape->nodes.max));

	if (shape->whole_nodes || request->odd_layout)
		node = all = UINT64_MAX;
	shape->node_cpus.max = capped(node, hardware->max_cpus);
	shape->cpus.max = smaller(all, times(shape->node_cpus.max, shape->nodes.max));
}

struct shape shape_of(const struct request *request, const struct partition *partition)
{
	struct shape shape = {
		.nodes = nodes_of(request, partition),
		.whole_nodes = request->exclusive || partition->whole_nodes,
	};

	shape.tasks = tasks_on(request, shape.nodes.min);
	gpus_bound(&shape, request, &partition->hardware);
	cpus_bound_below(&shape, request);
	cpus_bound_above(&shape, request, partition);
	return shape;
}

uint64_t shape_memory(const struct shape *shape, struct memory memory)
{
	switch (memory.unit) {
	case MEMORY_PER_CPU:
		return times(memory.size, shape->cpus.min);
	case MEMORY_PER_NODE:
		return times(memory.size, shape->nodes.min);
	case MEMORY_PER_GPU:
		return times(memory.size, shape->gpus.min);
	case MEMORY_UNSET:
	case MEMORY_ALL:
		break;
	}
	return 0;
}
