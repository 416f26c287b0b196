/* The nodes of a partition: those that it names, and those of the NodeSets that it names. */
#pragma once

#include "tools/sguard/check/nodes.h"

struct members {
	struct node **nodes; /* each once, in the file's order */
	size_t count;
	struct index undefined; /* not sorted: a name that is no node, and the line that has it */
};

struct members members_of(struct pool *pool, struct nodes *nodes, struct statement *partition);
/* Those of all partitions together. */
struct members members_of_any(const struct conf *slurm, struct nodes *nodes);
