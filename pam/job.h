/* The user's jobs on this node, and the choice among them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

/* In the order in which a refusal prefers to name them. */
enum job_state { JOB_RUNNING, JOB_UNCONFINED, JOB_SUSPENDED, JOB_STARTING, JOB_ENDING };

struct job {
	uint32_t id;
	enum job_state state;
	unsigned cpus;      /* 0 if unknown */
	uint64_t megabytes; /* 0 if unlimited or unknown */
	int64_t started;    /* in nanoseconds */
	char socket[108];   /* the size of sun_path */
};

struct jobs {
	struct job *items;
	size_t count;
	size_t unanswered; /* steps whose owner is unknown */
};

/* Job ids that the login points to, or 0. */
struct job_hints {
	uint32_t caller; /* the job that opened the connection */
	uint32_t named;  /* in ~/.ssh/slurm-job */
};

size_t jobs_running(const struct jobs *jobs);

/* Whether it is certain that the user has no job here, bar those that are ending. */
bool jobs_none(const struct jobs *jobs);

/* Returns the running job to enter, or NULL. */
struct job *jobs_choose(const struct jobs *jobs, struct job_hints hints, bool newest);

/* Says why there is no job to enter. */
void jobs_explain(const struct jobs *jobs, const char *node, struct error *reason);
