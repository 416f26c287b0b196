#include "tools/sq/change.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/alloc.h"
#include "common/units.h"

#define YEAR_MINUTES (365UL * 24 * 60) /* what backfill takes no limit to mean */
#define LEAST_MEMORY 128
#define STEPS 4096
/* Changing one more thing must keep this much more of the job to be worth the trouble. */
#define COST_OF_A_KNOB 0.75

/* One number that a user can lower for each resource. */
struct knobs {
	uint64_t at[RESOURCE_COUNT];
};

struct search {
	const struct room *room;
	const struct request *request;
	unsigned regard;
	struct knobs asked, least;
};

/* Only an operator may change the tasks for each node. */
static uint64_t cpu_knob_least(const struct request *request)
{
	if (request->cpus_per_gpu)
		return NO_LIMIT;
	if (request->cpus_per_task > 1)
		return 1;
	return request->tasks_per_node || request->fixed_tasks ? NO_LIMIT : request->min_nodes;
}

/*
 * GPUs and memory per GPU stay as they are: sbatch has written them into the job's environment, and
 * srun in the script would ask for more than the changed job has.
 */
static struct search search_create(const struct room *room, const struct request *request,
                                   unsigned regard)
{
	struct search search = { .room = room, .request = request, .regard = regard };
	uint64_t *asked = search.asked.at, *least = search.least.at;
	bool counts_nodes = request->min_nodes == request->max_nodes && !request->fixed_tasks;

	asked[NODES] = request->min_nodes;
	asked[CPUS] = request->cpus_per_task > 1 ? request->cpus_per_task : request->tasks;
	asked[MEMORY] = request->memory;
	asked[MINUTES] = request->minutes == NO_LIMIT ? YEAR_MINUTES : request->minutes;
	for (size_t i = 0; request->memory_kind == MEMORY_WHOLE_NODE && i < room->count; i++)
		asked[MEMORY] = larger(asked[MEMORY], room->gaps[i].total[MEMORY] + 1);

	least[NODES] =
		counts_nodes ? larger(larger(1, room->required), room->partition->caps.least[NODES])
			     : NO_LIMIT;
	least[CPUS] = cpu_knob_least(request);
	least[MEMORY] = request->memory_kind == MEMORY_PER_GPU ? NO_LIMIT : LEAST_MEMORY;
	least[MINUTES] = 1;
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		if (least[r] > asked[r] || (request->fixed_size && r != MINUTES))
			least[r] = asked[r];
	return search;
}

/* Fewer nodes run as many tasks each as before. */
static struct request request_turned(const struct search *search, const struct knobs *knobs)
{
	const uint64_t *asked = search->asked.at, *at = knobs->at;
	struct request request = *search->request;

	if (at[CPUS] < asked[CPUS]) {
		*(request.cpus_per_task > 1 ? &request.cpus_per_task : &request.tasks) = at[CPUS];
		request.cpus_per_node = request.cpus_per_task * larger(request.tasks_per_node, 1);
	}
	if (at[NODES] < asked[NODES]) {
		request.tasks = larger(request.tasks * at[NODES] / asked[NODES], at[NODES]);
		request.min_nodes = request.max_nodes = at[NODES];
	}
	if (at[MEMORY] < asked[MEMORY]) {
		request.memory = at[MEMORY];
		if (request.memory_kind == MEMORY_WHOLE_NODE)
			request.memory_kind = MEMORY_PER_NODE;
	}
	if (at[MINUTES] < asked[MINUTES])
		request.minutes = at[MINUTES];
	return request;
}

static bool knobs_fit(const struct search *search, const struct knobs *knobs)
{
	struct request request = request_turned(search, knobs);

	return room_fits(search->room, &request, search->regard);
}

/* Moves from knobs that fit towards the goal, all in proportion, as far as they still fit. */
static struct knobs knobs_raise(const struct search *search, struct knobs from, struct knobs goal,
                                uint64_t steps)
{
	struct knobs best = from, trial;

	for (uint64_t low = 0, high = steps; low < high;) {
		uint64_t middle = high - (high - low) / 2;

		for (enum resource r = 0; r < RESOURCE_COUNT; r++)
			trial.at[r] = from.at[r] + (uint64_t)((double)(goal.at[r] - from.at[r]) *
			                                      (double)middle / (double)steps);
		if (knobs_fit(search, &trial)) {
			best = trial;
			low = middle;
		} else {
			high = middle - 1;
		}
	}
	return best;
}

/* The best change that turns only the knobs in a set. */
static struct change change_within(const struct search *search, unsigned set)
{
	struct knobs knobs = search->asked;
	double merit = 1;

	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		if (!(set & (1U << r)))
			continue;
		if (search->least.at[r] == search->asked.at[r])
			return (struct change){ 0 };
		knobs.at[r] = search->least.at[r];
	}
	if (!knobs_fit(search, &knobs))
		return (struct change){ 0 };
	knobs = knobs_raise(search, knobs, search->asked, STEPS);
	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		struct knobs goal = knobs;

		goal.at[r] = search->asked.at[r];
		knobs = knobs_raise(search, knobs, goal, goal.at[r] - knobs.at[r]);
		if (knobs.at[r] < goal.at[r])
			merit *= COST_OF_A_KNOB * (double)knobs.at[r] / (double)goal.at[r];
	}
	return (struct change){ .request = request_turned(search, &knobs), .merit = merit };
}

struct change change_find(const struct room *room, const struct request *request, unsigned regard)
{
	struct search search = search_create(room, request, regard);
	struct change best = { 0 };

	/* From the top, so that of two equal changes a shorter time wins over fewer nodes. */
	for (unsigned set = (1U << RESOURCE_COUNT) - 1; set; set--) {
		struct change change = change_within(&search, set);

		if (change.merit > best.merit)
			best = change;
	}
	return best;
}

static void argument_add(char **line, const char *key, uint64_t from, uint64_t to)
{
	if (from != to)
		alloc_append(line, " %s=%" PRIu64, key, to);
}

char *change_arguments(const struct request *from, const struct request *to)
{
	char *line = alloc_copy("");

	if (from->minutes != to->minutes) {
		if (from->has_time_min)
			alloc_append(&line, " TimeMin=%s",
			             minutes_format((uint32_t)to->minutes).text);
		alloc_append(&line, " TimeLimit=%s", minutes_format((uint32_t)to->minutes).text);
	}
	if (from->min_nodes != to->min_nodes)
		alloc_append(&line, " NumNodes=%" PRIu64 "-%" PRIu64, to->min_nodes, to->max_nodes);
	/* Given a number of tasks, mpirun would start that many and no longer one for each CPU. */
	if (!from->implies_tasks)
		argument_add(&line, "NumTasks", from->tasks, to->tasks);
	argument_add(&line, "CPUsPerTask", from->cpus_per_task, to->cpus_per_task);
	argument_add(&line, "MinCPUsNode", from->cpus_per_node, to->cpus_per_node);
	argument_add(&line, "NumCPUs", request_total(from, CPUS), request_total(to, CPUS));
	argument_add(&line, to->memory_kind == MEMORY_PER_CPU ? "MinMemoryCPU" : "MinMemoryNode",
	             from->memory, to->memory);
	return line;
}
