/* One run of a pool's history through the model, under one policy. */
#pragma once

#include "job_submit_backfill/policy.h"
#include "tools/sguard/report/site.h"

/* A wait lasts from a job's first submission to the start of its last attempt. */
struct score {
	size_t jobs;
	double mean_wait;     /* seconds */
	double mean_slowdown; /* (wait + run) / run, with runs of at least 10 s and results of 1 */
	size_t wide_jobs;
	uint32_t wide_longest_wait, wide_95th_wait;
	size_t ended_for_time, ended_for_memory; /* by a default, not by a limit that they stated */
	size_t ended_unbounded;                  /* those of them whose need is not known */
};

struct replay {
	struct score total;
	struct score *members; /* one for each of the pool's partitions; to be freed */
};

static inline size_t score_ended(const struct score *score)
{
	return score->ended_for_time + score->ended_for_memory;
}

/* The policy and on_trial are as for defaults_grant(). */
struct replay replay_run(const struct site *site, const struct node_pool *pool,
                         const struct policy *policy, bool on_trial);
