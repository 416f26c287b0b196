/* What the nodes of one partition have to offer one job, and whether a request fits there. */
#pragma once

#include "tools/sq/plan.h"

struct gap {
	const struct node *node;
	const struct hold *hold;
	uint64_t total[RESOURCE_COUNT], free[RESOURCE_COUNT];
	bool empty, required;
};

struct room {
	const struct partition *partition;
	struct gap *gaps;
	size_t count;
	size_t required; /* nodes that the job names, whether among the gaps or not */
	uint64_t *tally; /* scratch: nodes by the number of tasks that they can take */
	uint64_t most_cpus;
};

/* What room_fits() takes into account. With none of them, the question is one of hardware alone. */
enum {
	BUSY_GPUS = 1 << GPUS,
	NODES_OUT = 1 << NODES,
	BUSY_CPUS = 1 << CPUS,
	BUSY_MEMORY = 1 << MEMORY,
	HOLDS = 1 << MINUTES,
	CAPS = 1 << RESOURCE_COUNT,
	CAPS_USED = CAPS << 1,
	BUSY = BUSY_GPUS | NODES_OUT | BUSY_CPUS | BUSY_MEMORY,
	EVERYTHING = BUSY | HOLDS | CAPS | CAPS_USED,
};

/* Leaves out the nodes that the request rules out by name or by feature. */
struct room room_create(const struct snapshot *snapshot, const struct partition *partition,
                        const struct hold *holds, const struct request *request, uid_t uid);
void room_destroy(struct room *room);

/* How many of the request's tasks one node can take. */
uint64_t gap_capacity(const struct room *room, const struct gap *gap, const struct request *request,
                      unsigned regard);
bool room_fits(const struct room *room, const struct request *request, unsigned regard);

/* The least that a request comes to over all its nodes. */
uint64_t request_total(const struct request *request, enum resource resource);
