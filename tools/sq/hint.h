/* What in a user's waiting jobs keeps backfill from starting them early. */
#pragma once

#include "tools/sq/snapshot.h"

enum hint_kind {
	HINT_FAR_ABOVE_USE, /* of finished jobs with the same name */
	HINT_NO_LIMIT,
	HINT_PARTITION_MAXIMUM, /* which is also what Slurm gives a job that states no limit */
	HINT_KIND_COUNT,
};

struct hint {
	const struct job *job; /* the first to which it applies, or NULL */
	uint64_t job_count;
	time_t used; /* the longest run, for HINT_FAR_ABOVE_USE */
};

/* The snapshot holds one user's jobs, with those that ended a few minutes ago. */
void hints_find(const struct snapshot *snapshot, struct job_list pending,
                struct hint hints[HINT_KIND_COUNT]);
