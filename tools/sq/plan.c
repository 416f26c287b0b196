#include "tools/sq/plan.h"

#include <string.h>

#include "common/alloc.h"
#include "common/text.h"
#include "tools/sq/spec.h"

/* Time to read the advice and type the command. */
#define TYPING_SECONDS 60
#define NEWCOMER_ID UINT32_MAX

struct job plan_newcomer(const struct partition *partition, const struct reservation *reservation)
{
	return (struct job){
		.id = NEWCOMER_ID,
		.priority = 1,
		.submit = INT32_MAX * (time_t)2,
		.tier = partition->tier,
		.reservation = reservation ? reservation->name : NULL,
	};
}

bool plan_is_hidden(const struct snapshot *snapshot)
{
	return snapshot->jobs_hidden || snapshot->reservations_hidden;
}

/* The job may start as late as the next backfill pass, and must end strictly before the moment. */
static uint64_t minutes_until(const struct snapshot *snapshot, time_t moment)
{
	time_t seconds = moment - 1 - snapshot->now - snapshot->backfill_interval - TYPING_SECONDS;

	return seconds > 0 ? (uint64_t)seconds / 60 : 0;
}

static bool is_ahead(const struct job *job, const struct job *asker)
{
	return job->id != asker->id && job_order(job, asker) < 0;
}

static void hold_tighten(struct hold *hold, struct hold claim)
{
	claim.cpus = hold->cpus;
	if (claim.minutes < hold->minutes)
		*hold = claim;
}

/* Backfill rounds a planned start down to bf_resolution. */
static struct hold hold_for_job(const struct snapshot *snapshot, const struct job *job, time_t from)
{
	time_t slot = from - from % snapshot->backfill_resolution;

	return (struct hold){ .from = from, .minutes = minutes_until(snapshot, slot), .job = job };
}

/*
 * Backfill plans several tasks of an array, and a job once in each of its partitions, but names the
 * nodes of one plan only. The others could be on any node, from when a job there makes room.
 */
static void hold_unnamed_nodes(const struct snapshot *snapshot, const struct job *job,
                               struct hold *holds)
{
	const struct request *request = job->request;
	const char *names = job->partitions;
	const struct partition *partition;

	while ((partition = partition_next(snapshot, &names))) {
		for_each_node (i, partition->nodes, snapshot->node_count) {
			const struct node *node = &snapshot->nodes[i];
			bool has_room =
				minus(node->cpus_usable, node->cpus_used) >= request->cpus_per_node;
			bool waits = node->first_end > job->start &&
			             !(has_room && request->min_nodes > 1);

			if (node->cpus_usable >= request->cpus_per_node &&
			    (node->gpus || !request->gpus))
				hold_tighten(&holds[i],
				             hold_for_job(snapshot, job,
				                          waits ? node->first_end : job->start));
		}
	}
}

/* For each partition, the first job that competes for it, if that is ahead of the asker. */
static const struct job **heads_find(const struct snapshot *snapshot, const struct job *asker)
{
	const struct job **heads = alloc_array(snapshot->partition_count, sizeof(void *));

	for (size_t j = 0; j < snapshot->job_count; j++) {
		const struct job *job = &snapshot->jobs[j];
		const char *names = job->partitions;
		const struct partition *partition;

		if (!job_competes(job) || !is_ahead(job, asker))
			continue;
		while ((partition = partition_next(snapshot, &names))) {
			const struct job **head = &heads[partition - snapshot->partitions];

			if (!*head || job_order(job, *head) < 0)
				*head = job;
		}
	}
	return heads;
}

static time_t partition_first_end(const struct snapshot *snapshot,
                                  const struct partition *partition)
{
	time_t first = 0;

	for_each_node (i, partition->nodes, snapshot->node_count) {
		time_t end = snapshot->nodes[i].first_end;

		if (end && (!first || end < first))
			first = end;
	}
	return first;
}

/*
 * Without backfill, nothing overtakes the head of a queue. With it, each pass wipes all plans:
 * until it has reached the head again, any node may be claimed from when the first running job
 * ends.
 */
static void hold_for_heads(const struct snapshot *snapshot, const struct job *asker,
                           struct hold *holds)
{
	const struct job **heads = heads_find(snapshot, asker);

	for (size_t p = 0; p < snapshot->partition_count; p++) {
		const struct partition *partition = &snapshot->partitions[p];

		if (!heads[p] || (snapshot->backfill && heads[p]->start))
			continue;

		time_t from = snapshot->backfill ? partition_first_end(snapshot, partition)
		                                 : snapshot->now;

		for_each_node (i, from ? partition->nodes : NULL, snapshot->node_count)
			hold_tighten(&holds[i], hold_for_job(snapshot, heads[p], from));
	}
	free(heads);
}

static void hold_for_plans(const struct snapshot *snapshot, const struct job *asker,
                           struct hold *holds)
{
	for (size_t j = 0; j < snapshot->job_count; j++) {
		const struct job *job = &snapshot->jobs[j];

		if (!job->planned || !is_ahead(job, asker))
			continue;
		for_each_node (i, job->planned, snapshot->node_count)
			hold_tighten(&holds[i], hold_for_job(snapshot, job, job->start));
		if (job_task_count(job) > 1 || strchr(job->partitions, ','))
			hold_unnamed_nodes(snapshot, job, holds);
	}
}

static void hold_for_reservation(const struct snapshot *snapshot,
                                 const struct reservation *reservation, struct hold *holds)
{
	struct hold claim = {
		.from = reservation->start,
		.minutes = minutes_until(snapshot, reservation->start),
		.reservation = reservation,
	};

	for_each_node (i, reservation->nodes, snapshot->node_count) {
		if (reservation->cpus && reservation->start <= snapshot->now)
			holds[i].cpus += reservation->cpus[i];
		else
			hold_tighten(&holds[i], claim);
	}
}

/*
 * A job inside a reservation has its nodes, or its share of them. Slurm starts it however soon the
 * reservation ends, and kills it then, so only a new job is held to that end.
 */
static void hold_outside(const struct snapshot *snapshot, const struct reservation *reservation,
                         const struct job *asker, struct hold *holds)
{
	uint64_t minutes =
		asker->id == NEWCOMER_ID ? minutes_until(snapshot, reservation->end) : NO_LIMIT;

	for (size_t i = 0; i < snapshot->node_count; i++)
		holds[i] = (struct hold){ .from = snapshot->now, .cpus = NO_LIMIT };
	if (reservation->start > snapshot->now)
		return;
	for_each_node (i, reservation->nodes, snapshot->node_count) {
		const struct node *node = &snapshot->nodes[i];

		holds[i] = (struct hold){ .from = reservation->end, .minutes = minutes };
		if (reservation->cpus)
			holds[i].cpus = minus(node->cpus_usable, reservation->cpus[i]);
	}
}

struct hold *plan_holds(const struct snapshot *snapshot, const struct job *asker)
{
	struct hold *holds = alloc_array(snapshot->node_count, sizeof(*holds));
	const struct reservation *own = NULL;

	for (size_t i = 0; i < snapshot->node_count; i++)
		if (!(snapshot->reservations_hidden && snapshot->nodes[i].reserved))
			holds[i].minutes = NO_LIMIT;
	for (size_t r = 0; r < snapshot->reservation_count && !own; r++)
		if (text_list_has(asker->reservation, snapshot->reservations[r].name))
			own = &snapshot->reservations[r];
	if (own && own->nodes && !own->anywhere)
		hold_outside(snapshot, own, asker, holds);
	for (size_t r = 0; r < snapshot->reservation_count; r++) {
		const struct reservation *other = &snapshot->reservations[r];

		if (other != own && other->end > snapshot->now && !(own && other->cpus))
			hold_for_reservation(snapshot, other, holds);
	}
	hold_for_plans(snapshot, asker, holds);
	hold_for_heads(snapshot, asker, holds);
	return holds;
}

struct queue_ahead plan_queue_ahead(const struct snapshot *snapshot, const struct job *asker,
                                    const char *partitions)
{
	struct queue_ahead ahead = { 0 };

	for (size_t j = 0; j < snapshot->job_count; j++) {
		const struct job *job = &snapshot->jobs[j];

		if (!job_competes(job) || !lists_meet(partitions, job->partitions) ||
		    !is_ahead(job, asker))
			continue;
		ahead.jobs += job_task_count(job);
		ahead.unplanned += job->start ? 0 : job_task_count(job);
	}
	return ahead;
}
