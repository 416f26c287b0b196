/* From what was observed on the node to a verdict. Nothing here runs a command. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

enum outcome { SKIPPED, PASSED, FAILED };

struct verdict {
	enum outcome outcome;
	struct error detail;
};

#define conclude(verdict, result, ...)                                                             \
	((verdict)->outcome = (result), error_set(&(verdict)->detail, __VA_ARGS__))

/* One node in one of its partitions. */
struct node {
	char partition[256], host[256];
	unsigned cpus, threads_per_core;
	uint32_t max_minutes;
	bool is_default, is_up, has_default_time, has_gpus;
};

/* For sinfo --format; node_parse() reads such a line. */
#define NODE_FORMAT "%P %n %c %Z %l %L %a %G"

bool node_parse(const char *line, struct node *node);

/* Reads exactly count numbers with blanks between them. */
bool numbers_parse(const char *text, unsigned *numbers, size_t count);

/* notice is what sbatch said. walls is from probe_walls, or NULL until there is a job to ask. */
void judge_time(struct verdict *verdict, const struct node *node, uint32_t minutes,
                const char *notice, const char *walls);
/* Whether sbatch's words blame the missing time limit. */
bool refusal_is_for_time(const char *said);
void judge_cpus(struct verdict *verdict, const struct node *node, unsigned allocated,
                unsigned reached, unsigned online);

/* Device files. Those that neither open nor are denied by the device cgroup prove nothing. */
struct gpu_files {
	unsigned opened, denied, all;
};

void judge_own_gpu(struct verdict *verdict, unsigned allocated, struct gpu_files files);
void judge_other_gpu(struct verdict *verdict, unsigned allocated, struct gpu_files files);
/* status is that of a process that tried to fill "tried" megabytes. */
void judge_memory(struct verdict *verdict, unsigned allocated, unsigned tried, unsigned status);

/* The texts are the lines of /proc/PID/cgroup, joined by blanks. */
void judge_login(struct verdict *verdict, const char *job_cgroups, const char *login_cgroups);
/* said is why ssh gave no shell. */
void judge_no_login(struct verdict *verdict, const char *said);
/* reply is from probe_manager. */
void judge_manager(struct verdict *verdict, const char *job_cgroups, const char *reply);
