/* What slurm.conf says about a partition's limits and defaults. */
#pragma once

#include "common/units.h"
#include "tools/sguard/check/conf.h"

/* MaxTime or DefaultTime. Unset is MINUTES_UNLIMITED; malformed, which Slurm reports, is 0. */
uint32_t partition_minutes(const struct statement *partition, const char *key);
/* Whether the partition, or the cluster if that is NULL, has a memory default of its own. */
bool partition_sets_memory(const struct conf *slurm, const struct statement *partition);
