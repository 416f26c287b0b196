#include "tools/sguard/report/defaults.h"

#include <sys/param.h>

#include "job_submit_backfill/rules.h"
#include "tools/sguard/report/needs.h"

static void grant_memory(struct grant *grant, struct memory memory, const struct job *job)
{
	uint64_t units = memory.unit == MEMORY_PER_CPU    ? job->cpus
	                 : memory.unit == MEMORY_PER_GPU  ? job->gpus
	                 : memory.unit == MEMORY_PER_NODE ? job->nodes
	                                                  : 0;

	grant->megabytes = (uint32_t)MIN(MIN(memory.size, INT32_MAX) * units, INT32_MAX);
	grant->shared_out = grant->megabytes && memory.unit != MEMORY_PER_NODE;
}

static struct grant slurm_grant(const struct partition *partition, const struct job *job)
{
	uint32_t minutes = partition->default_time ? partition->default_time : partition->max_time;
	struct memory memory = partition->default_memory;
	struct grant grant = { .seconds = minutes <= HISTORY_MAX_SECONDS / 60 ? minutes * 60 : 0,
		               .time_chosen = partition->default_time };

	if (job->gpus && partition->default_memory_per_gpu)
		memory = (struct memory){ MEMORY_PER_GPU, partition->default_memory_per_gpu };
	grant_memory(&grant, memory, job);
	return grant;
}

static struct grant policy_grant(const struct site *site, const struct policy *policy,
                                 bool on_trial, const struct job *job)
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
	grant.time_chosen |= decision.time > 0;
	if (decision.memory.unit)
		grant_memory(&grant, decision.memory, job);
	return grant;
}

struct grant defaults_grant(const struct site *site, const struct policy *policy, bool on_trial,
                            const struct job *job)
{
	struct grant grant = policy_grant(site, policy, on_trial, job);

	if (job->at_wall)
		grant.seconds = grant.time_chosen ? MIN(grant.seconds, job->limit) : job->limit;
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
		struct site_partition *partition = &site->partitions[job->partition];

		if (!job->ran)
			continue;
		struct grant grant = policy_grant(site, current, false, job);

		job->at_wall = job->at_wall && !grant.time_chosen;
		partition->wall_jobs += job->at_wall;
		/* Where Slurm itself would have set a limit, someone asked for none. */
		bool freed = job->unlimited && slurm_grant(&partition->slurm, job).seconds;

		/* A trace counts seconds, and Slurm minutes. */
		job->default_time =
			job->limit ? job->at_wall || roundup(job->limit, 60) == grant.seconds
				   : !freed;
		job->default_memory =
			!job->megabytes ||
			(grant.megabytes ? job->megabytes == grant.megabytes
		                         : has_all_memory(&partition->slurm.hardware, job));
		/* Its steps lived within their parts of this. */
		if (job->default_memory && job->megabytes && grant.shared_out)
			job->step_megabytes = MIN(job->step_megabytes, job->megabytes);
	}
	needs_link_reruns(site->history);
}
