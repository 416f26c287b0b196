/* A small cluster for the tests of the rules. */
#pragma once

#include "job_submit_backfill/rules.h"
#include "tests/unit/unit.h"

enum { DEBUG, GPU, LARGE, MAIN, MIXED, PARTITIONS };

extern struct partition partitions[PARTITIONS];
extern struct cluster cluster;
extern struct limits limits; /* what accounting says, in every partition */

/*
 * Starts afresh with this policy. Nodes have 8 CPUs and 16000 MiB, except that "large" has 64000,
 * "mixed" also a node with 4000, and "gpu" two a100 each. "debug" allows 30 minutes.
 */
void site_reset(const char *policy_text);

/* The result lasts until the next call. */
const struct decision *decide_on(struct request request);
const struct decision *decide_on_component(struct request request, struct het *het);
const char *described(const struct decision *decision);

#define DECIDE(...) decide_on((struct request){ __VA_ARGS__ })
