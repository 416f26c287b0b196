#include "tools/sq/why.h"

#include <stdlib.h>

#include "common/array.h"

static const struct {
	unsigned regard;
	enum verdict verdict;
} obstacles[] = {
	[OBSTACLE_HARDWARE] = { 0, VERDICT_IMPOSSIBLE },
	[OBSTACLE_CAP] = { CAPS, VERDICT_LIMIT },
	[OBSTACLE_CAP_USED] = { CAPS | CAPS_USED, VERDICT_LIMIT },
	[OBSTACLE_NODES_OUT] = { CAPS | NODES_OUT, VERDICT_NO_RESOURCES },
	[OBSTACLE_BUSY] = { CAPS | CAPS_USED | BUSY, VERDICT_NO_RESOURCES },
	[OBSTACLE_HOLDS] = { EVERYTHING, VERDICT_BLOCKED },
	[OBSTACLE_NONE] = { EVERYTHING, VERDICT_UNEXAMINED },
};

static enum obstacle obstacle_first(const struct room *room, const struct request *request)
{
	enum obstacle obstacle = OBSTACLE_HARDWARE;

	while (obstacle < OBSTACLE_NONE && room_fits(room, request, obstacles[obstacle].regard))
		obstacle++;
	return obstacle;
}

/*
 * Slurm can lay a job out in ways that a room cannot. While it still queues the job, "never" needs
 * the plainest grounds: too few nodes of the size that each must have.
 */
static bool is_plainly_impossible(const struct room *room, const struct request *request)
{
	struct request plain = {
		.min_nodes = request->min_nodes,
		.max_nodes = NO_LIMIT,
		.tasks = request->min_nodes,
		.cpus_per_task = 1,
		.cpus_per_node = request->cpus_per_task,
		.memory = request->memory_kind == MEMORY_WHOLE_NODE ? 0 : request->memory,
		.gpus = request->gpu_scope == GPUS_PER_JOB ? 0 : request->gpus,
	};

	return !room_fits(room, &plain, 0);
}

static void blocker_add(struct diagnosis *diagnosis, const struct job *job)
{
	const struct job **blockers = diagnosis->blockers;

	for (size_t i = 0; i < diagnosis->blocker_count; i++)
		if (blockers[i] == job)
			return;
	for (size_t i = 0; i < diagnosis->blocker_count; i++) {
		if (job->start < blockers[i]->start) {
			const struct job *later = blockers[i];

			blockers[i] = job;
			job = later;
		}
	}
	if (diagnosis->blocker_count < MAX_BLOCKERS)
		blockers[diagnosis->blocker_count++] = job;
}

/*
 * Whatever claims a node that the job could have, before the job could end. Of reservations, that
 * is the one that leaves it most time.
 */
static void blockers_find(struct diagnosis *diagnosis, const struct room *room,
                          const struct request *request)
{
	bool names_all = room->required >= smaller(request->max_nodes, request->tasks);

	for (size_t i = 0; i < room->count; i++) {
		const struct gap *gap = &room->gaps[i];
		const struct reservation *reservation = gap->hold->reservation;

		if (gap->hold->minutes >= request->minutes || (names_all && !gap->required) ||
		    !gap_capacity(room, gap, request, BUSY | CAPS))
			continue;
		if (gap->hold->job)
			blocker_add(diagnosis, gap->hold->job);
		else if (reservation && (!diagnosis->reservation ||
		                         reservation->start > diagnosis->reservation->start))
			diagnosis->reservation = reservation;
	}
}

static void obstacle_describe(struct diagnosis *diagnosis, const struct room *room,
                              const struct request *request)
{
	static const unsigned shortages[] = { BUSY_CPUS, BUSY_MEMORY, BUSY_GPUS };

	diagnosis->partition = room->partition;
	diagnosis->short_of = 0;
	for (size_t i = 0; diagnosis->obstacle == OBSTACLE_BUSY && i < ARRAY_SIZE(shortages); i++)
		if (!room_fits(room, request, CAPS | NODES_OUT | shortages[i]))
			diagnosis->short_of |= shortages[i];
	if (diagnosis->obstacle == OBSTACLE_HOLDS)
		blockers_find(diagnosis, room, request);
}

static void change_keep_better(struct change *best, struct change change)
{
	if (change.merit > best->merit)
		*best = change;
}

static void partition_examine(struct diagnosis *diagnosis, const struct snapshot *snapshot,
                              const struct job *job, const struct partition *partition)
{
	const struct request *request = job->request;
	struct job asker = *job;

	asker.tier = partition->tier;

	struct hold *holds = plan_holds(snapshot, &asker);
	struct room room = room_create(snapshot, partition, holds, request, job->uid);
	enum obstacle obstacle = obstacle_first(&room, request);

	if (obstacle == OBSTACLE_HARDWARE && job_competes(job) &&
	    !is_plainly_impossible(&room, request))
		obstacle = OBSTACLE_UNKNOWN;
	if (obstacle >= diagnosis->obstacle) {
		diagnosis->obstacle = obstacle;
		diagnosis->ahead = plan_queue_ahead(snapshot, &asker, partition->name);
		obstacle_describe(diagnosis, &room, request);
	}
	if (obstacle < OBSTACLE_NONE && !request->opaque && !plan_is_hidden(snapshot))
		change_keep_better(&diagnosis->to_start, change_find(&room, request, EVERYTHING));
	if (obstacle <= OBSTACLE_CAP && !request->opaque)
		change_keep_better(&diagnosis->to_queue, change_find(&room, request, CAPS));
	room_destroy(&room);
	free(holds);
}

/* Where the scheduler knows what these nodes and limits do not show, its reason stands alone. */
static bool finding_is_credible(const struct diagnosis *diagnosis, const struct snapshot *snapshot,
                                const struct job *job)
{
	if (diagnosis->obstacle == OBSTACLE_UNKNOWN)
		return false;
	if (diagnosis->obstacle <= OBSTACLE_CAP)
		return !job->planned;
	if (diagnosis->reason->inquiry == ASK_LIMITS)
		return diagnosis->obstacle == OBSTACLE_CAP_USED;
	return diagnosis->obstacle != OBSTACLE_NONE ||
	       !(job->request->opaque || plan_is_hidden(snapshot));
}

struct diagnosis why_diagnose(const struct snapshot *snapshot, const struct job *job)
{
	const struct reason *reason = reason_of(job);
	struct diagnosis by_reason = { .reason = reason, .verdict = reason->verdict };
	struct diagnosis diagnosis = by_reason;
	const char *names = job->partitions;
	const struct partition *partition;

	if (job->phase != JOB_IS_PENDING)
		by_reason.verdict = VERDICT_NOT_WAITING;
	if (job->phase != JOB_IS_PENDING || reason->inquiry == ASK_NOTHING ||
	    snapshot->nodes_hidden)
		return by_reason;
	while ((partition = partition_next(snapshot, &names)))
		if (partition->up && !partition->closed)
			partition_examine(&diagnosis, snapshot, job, partition);
	if (!finding_is_credible(&diagnosis, snapshot, job))
		return by_reason;
	diagnosis.verdict = obstacles[diagnosis.obstacle].verdict;
	if (diagnosis.obstacle > OBSTACLE_CAP)
		diagnosis.to_queue.merit = 0;
	/* A job that Slurm holds has no place in the queue from which to judge the plan. */
	if (diagnosis.obstacle == OBSTACLE_NONE || !job->priority)
		diagnosis.to_start.merit = 0;
	/* There may be room for only one, and scontrol resizes no more than one. */
	diagnosis.to_start.one_task = true;
	diagnosis.to_queue.one_task =
		diagnosis.to_queue.request.min_nodes != job->request->min_nodes;
	return diagnosis;
}
