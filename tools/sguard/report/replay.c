#include "tools/sguard/report/replay.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "tools/sguard/report/defaults.h"
#include "tools/sguard/report/easy.h"
#include "tools/sguard/report/needs.h"
#include "tools/sguard/report/sample.h"

/* Slurm's backfill plans an unlimited job as a year. */
enum { UNLIMITED_SECONDS = 365 * 86400, SLOWDOWN_BOUND = 10 };

struct tally {
	struct score score; /* its means are sums until tally_close() */
	struct sample wide_waits;
};

/* The job as it ran, with a limit under which it can end. */
static struct attempt as_recorded(const struct job *job, const struct partition *partition)
{
	uint32_t run = job_seconds_run(job), limit = job->limit;

	if (!limit && partition->max_time && partition->max_time < UNLIMITED_SECONDS / 60)
		limit = partition->max_time * 60;
	return (struct attempt){ { job->cpus, job->megabytes, job->gpus,
		                   MAX(limit ? limit : UNLIMITED_SECONDS, run) },
		                 run };
}

static void fit(struct ask *size, const struct node_pool *pool, bool memory_counts)
{
	size->cpus = (uint32_t)MIN(size->cpus, pool->size.cpus);
	size->gpus = (uint32_t)MIN(size->gpus, pool->size.gpus);
	size->megabytes = memory_counts ? (uint32_t)MIN(size->megabytes, pool->size.megabytes) : 0;
}

/*
 * A job that a default ends comes back at once, asking for what it really ran with. When its
 * memory peaked is not recorded, so one that lacks memory loses its whole run. A job that ended
 * no sooner than it really did is not sent again: if it was, that is in the history. One that
 * timed out runs on under a longer default, to its end if that is known and else to the limit.
 */
static struct easy_job plan(const struct job *job, struct attempt recorded, struct grant grant,
                            struct score *score)
{
	struct easy_job planned = { .submit = job->submit, .first = recorded };
	struct need time = job_seconds_needed(job);
	struct need memory = job_megabytes_needed(job, grant.shared_out);
	bool lacks_time = false, lacks_memory = false;

	if (job->default_time) {
		if (grant.seconds)
			planned.first.ask.limit = grant.seconds;
		uint32_t run = time.unbounded && job->limit ? UINT32_MAX : time.least;

		planned.first.run = MIN(run, planned.first.ask.limit);
		lacks_time = need_exceeds(time, planned.first.ask.limit);
	}
	if (job->default_memory) {
		if (grant.megabytes)
			planned.first.ask.megabytes = grant.megabytes;
		lacks_memory = planned.first.ask.megabytes &&
		               need_exceeds(memory, planned.first.ask.megabytes);
	}
	score->ended_for_time += lacks_time;
	score->ended_for_memory += lacks_memory && !lacks_time;
	score->ended_unbounded += lacks_time ? time.unbounded : lacks_memory && memory.unbounded;
	bool ended_sooner = job->outcome != OUTCOME_OUT_OF_MEMORY ||
	                    planned.first.ask.megabytes < job->megabytes;

	if (planned.first.run < recorded.run || (lacks_memory && ended_sooner)) {
		planned.retry = recorded;
		planned.retry.ask.megabytes = job->megabytes ? job->megabytes : memory.least;
	}
	return planned;
}

static void tally_add(struct tally *tally, const struct job *job, int64_t start, bool wide)
{
	double wait = (double)(start - job->submit), run = job_seconds_run(job);

	tally->score.jobs++;
	tally->score.mean_wait += wait;
	tally->score.mean_slowdown += MAX((wait + run) / MAX(run, SLOWDOWN_BOUND), 1);
	if (wide)
		sample_add(&tally->wide_waits, (uint64_t)wait);
}

static struct score tally_close(struct tally *tally)
{
	struct score score = tally->score;

	score.mean_wait /= (double)MAX(score.jobs, 1);
	score.mean_slowdown /= (double)MAX(score.jobs, 1);
	score.wide_jobs = tally->wide_waits.count;
	score.wide_longest_wait = sample_percentile(&tally->wide_waits, 100);
	score.wide_95th_wait = sample_percentile(&tally->wide_waits, 95);
	sample_release(&tally->wide_waits);
	return score;
}

static struct replay sum_up(const struct site *site, const struct node_pool *pool,
                            const struct easy_job *jobs, struct tally *members)
{
	struct replay replay = { .members = alloc_array(pool->member_count, sizeof(struct score)) };
	struct tally total = { 0 };

	for (size_t i = 0; i < pool->ran.count; i++) {
		const struct job *job = pool->ran.jobs[i];

		tally_add(&members[site->partitions[job->partition].member], job, jobs[i].start,
		          job->cpus >= pool->wide_cpus);
		tally_add(&total, job, jobs[i].start, job->cpus >= pool->wide_cpus);
	}
	for (size_t i = 0; i < pool->member_count; i++) {
		replay.members[i] = tally_close(&members[i]);
		total.score.ended_for_time += replay.members[i].ended_for_time;
		total.score.ended_for_memory += replay.members[i].ended_for_memory;
		total.score.ended_unbounded += replay.members[i].ended_unbounded;
	}
	replay.total = tally_close(&total);
	return replay;
}

struct replay replay_run(const struct site *site, const struct node_pool *pool,
                         const struct policy *policy, bool on_trial)
{
	struct easy_job *jobs = alloc_resize(NULL, pool->ran.count, sizeof(*jobs));
	struct tally *members = alloc_array(pool->member_count, sizeof(*members));

	for (size_t i = 0; i < pool->ran.count; i++) {
		const struct job *job = pool->ran.jobs[i];
		const struct site_partition *partition = &site->partitions[job->partition];
		struct grant grant = { 0 };

		__builtin_prefetch(pool->ran.jobs[MIN(i + 16, pool->ran.count - 1)]);
		if (job->default_time || job->default_memory)
			grant = defaults_grant(site, policy, on_trial, job);
		jobs[i] = plan(job, as_recorded(job, &partition->slurm), grant,
		               &members[partition->member].score);
		fit(&jobs[i].first.ask, pool, !partition->slurm.memory_untracked);
		fit(&jobs[i].retry.ask, pool, !partition->slurm.memory_untracked);
	}
	easy_schedule(jobs, pool->ran.count, pool->size);
	struct replay replay = sum_up(site, pool, jobs, members);

	free(members);
	free(jobs);
	return replay;
}
