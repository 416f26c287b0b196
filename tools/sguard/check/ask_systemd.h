/* Questions about units, whose files and drop-ins only systemd can add up. */
#pragma once

#include "tools/sguard/check/tree.h"

enum unit_answer { UNIT_UNKNOWN, UNIT_NO, UNIT_YES };

struct units {
	enum unit_answer slurmd_delegates; /* unknown if slurmd.service is not loaded */
	enum unit_answer cron_runs, at_runs;
};

/* Asks through the tree's system bus. Returns false, with nothing known, if it is silent. */
bool ask_systemd(const struct tree *tree, struct units *units);
