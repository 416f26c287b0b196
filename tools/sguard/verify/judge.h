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

/* notice is what sbatch said. */
void judge_time(struct verdict *verdict, const struct node *node, uint32_t minutes,
                const char *notice);
void judge_cpus(struct verdict *verdict, const struct node *node, unsigned allocated,
                unsigned reached, unsigned online);
void judge_own_gpu(struct verdict *verdict, unsigned allocated, unsigned opened, unsigned files);
void judge_other_gpu(struct verdict *verdict, unsigned allocated, unsigned opened, unsigned files);
/* status is that of a process that tried to fill "tried" megabytes. */
void judge_memory(struct verdict *verdict, unsigned allocated, unsigned tried, unsigned status);

/* The texts are the lines of /proc/PID/cgroup, joined by blanks. */
void judge_login(struct verdict *verdict, const char *job_cgroups, const char *login_cgroups);
/* said is why ssh gave no shell. */
void judge_no_login(struct verdict *verdict, const char *said);
/* reply is from probe_manager. */
void judge_manager(struct verdict *verdict, const char *job_cgroups, const char *reply);
