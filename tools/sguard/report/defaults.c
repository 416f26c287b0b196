#include "tools/sguard/report/defaults.h"

#include "job_submit_backfill/rules.h"
#include <sys/param.h>

#include "common/alloc.h"

static uint32_t megabytes_of(struct memory memory, const struct job *job)
{
	uint64_t units = memory.unit == MEMORY_PER_CPU    ? job->cpus
	                 : memory.unit == MEMORY_PER_GPU  ? job->gpus
	                 : memory.unit == MEMORY_PER_NODE ? job->nodes
	                                                  : 0;

	return (uint32_t)MIN(MIN(memory.size, INT32_MAX) * units, INT32_MAX);
}

static struct grant slurm_grant(const struct partition *partition, const struct job *job)
{
	uint32_t minutes = partition->default_time ? partition->default_time : partition->max_time;
	struct memory memory = partition->default_memory;

	if (job->gpus && partition->default_memory_per_gpu)
		memory = (struct memory){ MEMORY_PER_GPU, partition->default_memory_per_gpu };
	return (struct grant){ minutes <= HISTORY_MAX_SECONDS / 60 ? minutes * 60 : 0,
		               megabytes_of(memory, job) };
}

struct grant defaults_grant(const struct site *site, const struct policy *policy, bool on_trial,
                            const struct job *job)
{
	struct partition *partition = &site->partitions[job->partition].slurm;
	struct grant grant = slurm_grant(partition, job);
	struct decision decision;

	if (!policy)
		return grant;
	const struct cluster cluster = { .partitions = partition, .partition_count = 1 };
	const struct request request = {
		.partitions = partition->name,
		.user = site->history->users.text[job->user],
		.cpus = job->cpus,
		.min_nodes = job->nodes,
		.max_nodes = job->nodes,
		.gpus[GPUS_PER_JOB] = job->gpus,
	};

	rules_decide(policy, &cluster, &request, NULL, &decision);
	if (decision.warn_only && !on_trial)
		return grant;
	if (decision.time)
		grant.seconds = MIN(decision.time, HISTORY_MAX_SECONDS / 60) * 60;
	if (decision.memory.unit)
		grant.megabytes = megabytes_of(decision.memory, job);
	return grant;
}

static bool has_all_memory(const struct hardware *hardware, const struct job *job)
{
	uint64_t on_each = job->megabytes / job->nodes;

	for (size_t i = 0; i < hardware->kind_count; i++)
		if (on_each == hardware->kinds[i].memory)
			return true;
	return on_each >= hardware->max_memory;
}

void defaults_mark(const struct site *site, const struct policy *current)
{
	for (size_t i = 0; i < site->history->count; i++) {
		struct job *job = &site->history->jobs[i];
		const struct partition *partition = &site->partitions[job->partition].slurm;

		if (!job->ran)
			continue;
		struct grant grant = defaults_grant(site, current, false, job);

		/* A trace counts seconds, and Slurm minutes. */
		job->default_time = !job->limit || roundup(job->limit, 60) == grant.seconds;
		job->default_memory = !job->megabytes ||
		                      (grant.megabytes ? job->megabytes == grant.megabytes
		                                       : has_all_memory(&partition->hardware, job));
	}
}

/* Slurm looks for overdue jobs twice a minute, so the record may run past the limit. */
uint32_t job_seconds_run(const struct job *job)
{
	uint32_t limit = job->limit;

	if (!limit && job->outcome == OUTCOME_TIMEOUT)
		limit = job->run - job->run % 60;
	return MAX(limit ? MIN(job->run, limit) : job->run, 1);
}

uint32_t job_seconds_needed(const struct job *job)
{
	return job_seconds_run(job) + (job->outcome == OUTCOME_TIMEOUT);
}

uint32_t job_megabytes_needed(const struct job *job)
{
	if (job->outcome == OUTCOME_OUT_OF_MEMORY)
		return (job->megabytes ? job->megabytes : job->used_megabytes) + 1;
	return job->megabytes ? MIN(job->used_megabytes, job->megabytes) : job->used_megabytes;
}
