/*
 * EASY backfilling. Jobs start in order of arrival. When the oldest does not fit, it is promised
 * the first moment at which the running jobs' limits make room, and a younger job may start only
 * if it does not delay that moment.
 */
#pragma once

#include "tools/sguard/report/queue.h"

struct attempt {
	struct ask ask; /* at least one CPU, and within the pool */
	uint32_t run;   /* seconds: at least 1, and within the limit */
};

struct easy_job {
	int64_t submit;
	struct attempt first;
	struct attempt retry; /* submitted when the first ends, unless its run is 0 */
	int64_t start;        /* the result: when the last attempt began */
};

/* The jobs are in order of submission, and the pool has at most INT32_MAX CPUs. */
void easy_schedule(struct easy_job *jobs, size_t count, struct resources pool);
