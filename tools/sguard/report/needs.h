/* The time and memory that a past job needed, as far as the history tells. */
#pragma once

#include "tools/sguard/report/history.h"

struct need {
	uint32_t least;
	bool unbounded; /* it was ended at that, and nothing says how much more would have done */
};

static inline bool need_exceeds(struct need need, uint32_t given)
{
	return need.unbounded || need.least > given;
}

/* Finds the reruns of the jobs that a default ended, once defaults_mark() has told which. */
void needs_link_reruns(const struct history *history);

uint32_t job_seconds_run(const struct job *job);
struct need job_seconds_needed(const struct job *job);
/* Where memory is shared out by CPU or GPU, a step that takes only some gets only their part. */
struct need job_megabytes_needed(const struct job *job, bool shared_out);
