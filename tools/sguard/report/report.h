/* Everything that the report says, and the two ways to print it. */
#pragma once

#include "tools/sguard/report/trial.h"
#include "tools/sguard/report/usage.h"

struct report {
	const char *source;
	const char *policy_path; /* NULL if there is no current policy */
	const struct site *site;
	const struct usage *usages; /* of each partition */
	const struct trial *trials; /* of each pool */
};

/* As sacct spells them, in lower case. */
extern const char *const outcome_names[OUTCOME_COUNT];

void report_print_text(const struct report *report);
void report_print_json(const struct report *report);

/* The parts of the text. */
void report_print_usage(const struct site_partition *partition, const struct usage *usage);
void report_print_trial(const struct node_pool *pool, const struct trial *trial);
