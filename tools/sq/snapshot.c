#include "tools/sq/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "tools/sq/spec.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct caps caps_none(void)
{
	struct caps caps = { .memory_per_cpu = NO_LIMIT,
		             .cpu_minutes = NO_LIMIT,
		             .jobs_left = NO_LIMIT };

	for (int r = 0; r < RESOURCE_COUNT; r++)
		caps.job[r] = caps.node[r] = caps.left[r] = NO_LIMIT;
	return caps;
}

const struct partition *partition_next(const struct snapshot *snapshot, const char **list)
{
	while (**list) {
		const char *name = *list;
		size_t length = strcspn(name, ",");

		*list += length + (name[length] == ',');
		for (size_t i = 0; i < snapshot->partition_count; i++) {
			const struct partition *partition = &snapshot->partitions[i];

			if (strncmp(partition->name, name, length) == 0 && !partition->name[length])
				return partition;
		}
	}
	return NULL;
}

void jobs_set_tiers(struct snapshot *snapshot, const char *only)
{
	const char *last = "";
	unsigned tier = 0;

	for (size_t j = 0; j < snapshot->job_count; j++) {
		struct job *job = &snapshot->jobs[j];

		/* Jobs come in long runs with the same partitions. */
		if (strcmp(job->partitions, last) != 0) {
			const char *names = last = job->partitions;
			const struct partition *partition;

			for (tier = 0; (partition = partition_next(snapshot, &names));)
				if (!only || text_list_has(only, partition->name))
					tier = (unsigned)larger(tier, partition->tier);
		}
		job->tier = tier;
	}
}

/* Follows sort_job_queue2() in slurmctld, which never sees held jobs. */
int job_order(const struct job *a, const struct job *b)
{
	const int keys[] = {
		COMPARE(!a->priority, !b->priority), COMPARE(!a->reservation, !b->reservation),
		COMPARE(b->tier, a->tier),           COMPARE(b->priority, a->priority),
		COMPARE(a->submit, b->submit),       COMPARE(job_family(a), job_family(b)),
		COMPARE(a->task, b->task),
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (keys[i])
			return keys[i];
	return 0;
}

bool job_competes(const struct job *job)
{
	return job->phase == JOB_IS_PENDING && job->priority &&
	       text_list_has("None,Priority,Resources", job->reason);
}

/* The controller reports an estimate that has passed as "now", whatever stopped the job since. */
time_t job_own_start(const struct job *job, time_t now)
{
	if (!job->start || !job->priority)
		return 0;
	if (job->start > now)
		return job->start;
	return job_competes(job) ? now : 0;
}

/* The controller lists the components of a job together, and starts them with the last. */
time_t job_expected_start(const struct snapshot *snapshot, const struct job *job)
{
	const struct job *part = job, *end = snapshot->jobs + snapshot->job_count;
	time_t start = job_own_start(job, snapshot->now);

	if (!job->het_id)
		return start;
	while (part > snapshot->jobs && part[-1].het_id == job->het_id)
		part--;
	for (; start && part < end && part->het_id == job->het_id; part++) {
		time_t other = job_own_start(part, snapshot->now);

		if (!other || other > start)
			start = other;
	}
	return start;
}

uint64_t job_task_count(const struct job *job)
{
	return job->tasks ? tasks_count(job->tasks, 0, UINT32_MAX) : 1;
}

bool job_matches(const struct job *job, const struct job_id *id)
{
	if (id->is_component)
		return job->het_id == id->number && job->het_offset == id->component;
	if (!id->tasks)
		return job->id == id->number || job->array_id == id->number ||
		       job->het_id == id->number;
	if (job->array_id != id->number)
		return false;
	if (!job->tasks)
		return tasks_count(id->tasks, job->task, job->task);

	char *named = tasks_among(job->tasks, id->tasks);
	bool any = *named;

	free(named);
	return any;
}
