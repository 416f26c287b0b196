/* A history that a test builds job by job, and the report's view of it. */
#pragma once

#include "tests/unit/unit.h"
#include "tools/sguard/report/trial.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

#define NODES "NodeName=n[1-2] CPUs=4 RealMemory=16000\n"

extern struct history history;
extern struct site site;
extern struct trial trial;

void begin(void);
void add_for(const char *user, const char *partition, struct job job);
/* For the user al, in the partition p. */
void add(struct job job);
/* Fills site and trial. Either text may be NULL. */
void run(const char *slurm_conf, const char *policy_text);
struct score score_under(const char *policy_text);
