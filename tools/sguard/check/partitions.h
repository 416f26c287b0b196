/* What slurm.conf says about a partition's nodes, limits and defaults. */
#pragma once

#include "common/units.h"
#include "tools/sguard/check/nodes.h"

struct members {
	bool all;
	hostlist names;
	const char *features; /* a node with any of these belongs, through a NodeSet */
};

/* The nodes of a partition, or of all partitions if that is NULL. Call members_free(). */
struct members partition_members(const struct conf *slurm, const struct statement *partition);
bool members_have(const struct members *members, struct pool *pool, const struct node *node);
void members_free(struct members *members);

/* MaxTime or DefaultTime. Unset is MINUTES_UNLIMITED; malformed, which Slurm reports, is 0. */
uint32_t partition_minutes(const struct statement *partition, const char *key);
/* Whether the partition, or the cluster if that is NULL, has a memory default of its own. */
bool partition_sets_memory(const struct conf *slurm, const struct statement *partition);
