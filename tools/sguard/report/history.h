/* A site's past jobs, read from sacct's output or a trace in the Standard Workload Format. */
#pragma once

#include <stdio.h>

#include "common/error.h"
#include "tools/sguard/report/names.h"
#include "tools/sguard/report/resources.h"

enum {
	HISTORY_MAX_JOBS = 20000000,
	HISTORY_MAX_PARTITIONS = 10000,
	HISTORY_MAX_MALFORMED = 1000,
	HISTORY_MAX_SECONDS = 10 * 365 * 86400, /* of a run or a limit */
};

#define TIME_UNKNOWN INT64_MIN

/* The partition of jobs whose records name none. In a policy it means every partition. */
#define PARTITION_UNNAMED "DEFAULT"

enum outcome {
	OUTCOME_COMPLETED,
	OUTCOME_FAILED,
	OUTCOME_CANCELLED,
	OUTCOME_TIMEOUT,
	OUTCOME_OUT_OF_MEMORY,
	OUTCOME_OTHER,
	OUTCOME_UNFINISHED,
	OUTCOME_COUNT,
};

struct job {
	int64_t submit; /* when it could first have started */
	int64_t start;  /* or TIME_UNKNOWN */
	uint32_t run;   /* seconds */
	uint32_t limit; /* seconds; 0 if none is recorded */
	uint32_t cpus;
	uint32_t gpus;
	uint32_t nodes;
	uint32_t megabytes;      /* given, on all nodes together; 0 if not recorded */
	uint32_t used_megabytes; /* the peak of its fullest node, times its nodes; 0 likewise */
	uint32_t step_megabytes; /* the most that a step used for each CPU, times the job's CPUs */
	uint32_t rerun; /* so many jobs later it got more than the default that ended it; or 0 */
	uint32_t user;
	uint16_t partition;
	uint16_t qos;
	uint8_t outcome;
	bool ran : 1;            /* it held CPUs and has ended */
	bool unlimited : 1;      /* Slurm recorded that it had no limit */
	bool at_wall : 1;        /* its limit seems to be a MaxWall; see site_guess_walls() */
	bool default_time : 1;   /* it stated no limit; see defaults_mark() */
	bool default_memory : 1; /* it stated no memory */
};

static inline struct resources job_resources(const struct job *job)
{
	return (struct resources){ job->cpus, job->megabytes, job->gpus };
}

struct history {
	struct job *jobs; /* in order of submission */
	size_t count;
	size_t steps;
	size_t malformed;
	struct names users; /* "" is an unknown user */
	struct names partitions;
	struct names qos;
	bool swf;
	uint32_t machine_cpus;  /* from a trace's header; 0 if not stated */
	uint32_t machine_nodes; /* likewise, and 0 if a job has more CPUs than that */
	uint32_t machine_seconds;
};

struct history_source {
	FILE *file;
	const char *name;
	/* Each malformed row is left out, and told here as "NAME:LINE: cause". */
	void (*on_malformed)(const char *message);
	/* If set, called every few thousand lines. */
	void (*on_progress)(size_t jobs);
};

/* Fills a zeroed history, which is to be released whether or not this succeeds. */
bool history_read(struct history *history, const struct history_source *source, struct error *err);
void history_release(struct history *history);

/* For the readers of each format. */
bool history_add(struct history *history, const struct job *job, const char *user,
                 const char *partition, struct error *err);
