/* What a partition's jobs asked for and what they used. */
#pragma once

#include "tools/sguard/report/site.h"

enum { USAGE_BINS = 10, USAGE_USERS = 10 };

/* The run time, in seconds, at which each bin of the histogram begins. */
extern const uint32_t usage_bin_starts[USAGE_BINS];

struct usage_bin {
	size_t jobs, timed_out;
	double cpu_hours;
};

struct percentile {
	uint32_t seconds;
	bool at_least; /* a job that timed out lies at or below it */
};

/* Use against request, over the jobs for which both are known. */
struct fit {
	size_t jobs;
	double median;          /* of each job's share */
	double used, requested; /* CPU-hours, or gigabyte-hours */
};

struct usage_user {
	const char *name;
	size_t jobs;
	double used, blocked; /* CPU-hours run, and those that its limits claimed beyond that */
};

struct usage {
	double cpu_hours, gpu_hours;
	struct usage_bin bins[USAGE_BINS];
	struct percentile median, ninetieth, longest;
	struct fit time, memory;
	size_t default_time, no_time; /* the first does not include the second */
	size_t default_memory, no_memory;
	struct usage_user users[USAGE_USERS]; /* those that block most, in that order */
	size_t user_count;
};

/* Returns one for each of the site's partitions, to be freed. */
struct usage *usage_measure(const struct site *site);
