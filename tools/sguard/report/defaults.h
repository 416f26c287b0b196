/* What a policy, and Slurm behind it, give a past job that stated no time or no memory. */
#pragma once

#include "job_submit_backfill/policy.h"
#include "tools/sguard/report/site.h"

/* Zero is no limit: unlimited time, or all the memory of its nodes. */
struct grant {
	uint32_t seconds;
	uint32_t megabytes;
	bool time_chosen; /* it is a default, not the longest that is allowed */
	bool shared_out;  /* the memory is for each CPU or GPU */
};

/* A policy in warn mode changes nothing unless it is on trial. The policy may be NULL. */
struct grant defaults_grant(const struct site *site, const struct policy *policy, bool on_trial,
                            const struct job *job);

/*
 * Accounting does not record whether a limit was stated. A job is marked as having stated none
 * if it has no limit, or exactly the one that it would get today.
 */
void defaults_mark(const struct site *site, const struct policy *current);
