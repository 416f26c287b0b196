#include "tools/sguard/report/needs.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/alloc.h"

/* Slurm looks for overdue jobs twice a minute, so the record may run past the limit. */
uint32_t job_seconds_run(const struct job *job)
{
	uint32_t limit = job->limit;

	if (!limit && job->outcome == OUTCOME_TIMEOUT)
		limit = job->run - job->run % 60;
	return MAX(limit ? MIN(job->run, limit) : job->run, 1);
}

struct need job_seconds_needed(const struct job *job)
{
	if (job->outcome != OUTCOME_TIMEOUT)
		return (struct need){ job_seconds_run(job), false };
	return (struct need){ job_seconds_run(job + job->rerun), !job->rerun };
}

static uint32_t megabytes_used(const struct job *job, bool shared_out)
{
	uint32_t used = MAX(job->used_megabytes, job->step_megabytes);

	/* A sum of tasks counts shared pages again, and so may exceed what the job lived within. */
	if (shared_out && job->step_megabytes > job->used_megabytes)
		return used;
	return job->megabytes ? MIN(used, job->megabytes) : used;
}

struct need job_megabytes_needed(const struct job *job, bool shared_out)
{
	if (job->outcome != OUTCOME_OUT_OF_MEMORY || job->rerun)
		return (struct need){
			megabytes_used(job->outcome == OUTCOME_TIMEOUT ? job : job + job->rerun,
			               shared_out),
			false
		};
	return (struct need){ job->megabytes ? job->megabytes : job->used_megabytes, true };
}

/* Of the jobs with one user, partition and CPU count, the next that completed as it had asked. */
struct next {
	uint64_t key;
	const struct job *timed, *sized;
};

static struct next *next_for(struct next *table, size_t size, const struct job *job)
{
	/* No job that ran has no CPU, so a key of 0 marks a free slot. */
	uint64_t key =
		((uint64_t)job->user * HISTORY_MAX_PARTITIONS + job->partition) << 25 ^ job->cpus;
	size_t slot = (key * 0x9e3779b97f4a7c15U >> 32) % size;

	while (table[slot].key && table[slot].key != key)
		slot = (slot + 1) % size;
	table[slot].key = key;
	return &table[slot];
}

static const struct job *rerun_of(const struct job *job, const struct next *next)
{
	if (job->outcome == OUTCOME_TIMEOUT && job->default_time && next->timed &&
	    job_seconds_run(next->timed) > job_seconds_run(job))
		return next->timed;
	if (job->outcome == OUTCOME_OUT_OF_MEMORY && job->default_memory && next->sized &&
	    megabytes_used(next->sized, false) > MAX(job->megabytes, job->used_megabytes))
		return next->sized;
	return job;
}

void needs_link_reruns(const struct history *history)
{
	size_t size = history->count + history->count / 2 + 1;
	struct next *table = alloc_array(size, sizeof(*table));

	for (size_t i = history->count; i-- > 0;) {
		struct job *job = &history->jobs[i];

		if (!job->ran || !*history->users.text[job->user])
			continue;
		struct next *next = next_for(table, size, job);

		job->rerun = (uint32_t)(rerun_of(job, next) - job);
		if (job->outcome == OUTCOME_COMPLETED && !job->default_time)
			next->timed = job;
		if (job->outcome == OUTCOME_COMPLETED && !job->default_memory)
			next->sized = job;
	}
	free(table);
}
