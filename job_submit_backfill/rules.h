/* The rules: a policy, a cluster and a request go in, and a decision comes out. */
#pragma once

#include "job_submit_backfill/cluster.h"
#include "job_submit_backfill/line.h"
#include "job_submit_backfill/policy.h"
#include "job_submit_backfill/request.h"

enum refusal {
	REFUSAL_NONE,
	REFUSAL_TIME,
	REFUSAL_MEMORY,
	REFUSAL_CPUS,
	REFUSAL_GPUS,
	REFUSAL_SHARING,
};

struct decision {
	enum refusal refusal;
	bool impossible;  /* refused because it can never run, rather than by a site's rule */
	bool warn_only;   /* Mode=warn: tell, but neither refuse nor change */
	bool route_warns; /* the same for the route, whose mode is the site's */
	bool quiet;       /* Notices=no */

	/* What to set. Where these are zero the job keeps its own value, or gets Slurm's. */
	const char *route;
	uint32_t time;
	struct memory memory;
	/* In a heterogeneous job: a later component may give this one another time limit. */
	bool takes_shared_time;
	uint32_t shared_time; /* the new limit of each earlier component that takes it */

	bool memory_withdrawn; /* the earlier components lose the memory default that they got */

	const char *partition; /* the first that the job may run in */
	bool several_partitions;
	const char *help;
	struct line reason; /* of a refusal */
	struct line advice; /* for an accepted job */
};

/* Carries the time limit from one component of a heterogeneous job to the next. Starts zeroed. */
struct het {
	uint32_t components, takers;
	uint32_t given;
	uint32_t stated, wanted, cap;
	bool by_policy;
	bool memory_given, memory_mixed;
	bool memory_needed; /* without a default, a component would be over MaxMemPerGPU */
};

/*
 * Decides on one request. The policy may be NULL, and so may het. The decision points into the
 * policy and the cluster.
 */
void rules_decide(const struct policy *policy, const struct cluster *cluster,
                  const struct request *request, struct het *het, struct decision *decision);

/* The sentence that tells of a refusal or a change, for the user and the log. False if neither. */
bool decision_describe(const struct decision *decision, struct line *line);
