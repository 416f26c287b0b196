/* Why a job waits, and what would start it. */
#pragma once

#include "tools/sq/change.h"
#include "tools/sq/reasons.h"

#define MAX_BLOCKERS 5

/* The first thing in a job's way. Each is tested only once those before it are clear. */
enum obstacle {
	OBSTACLE_UNKNOWN,
	OBSTACLE_HARDWARE,
	OBSTACLE_CAP,
	OBSTACLE_CAP_USED,
	OBSTACLE_NODES_OUT,
	OBSTACLE_BUSY,
	OBSTACLE_HOLDS,
	OBSTACLE_NONE,
};

struct diagnosis {
	const struct reason *reason;
	enum verdict verdict;
	enum obstacle obstacle;
	const struct partition *partition; /* in which the job gets furthest */
	unsigned short_of;                 /* BUSY_ bits, each enough by itself to stop the job */
	const struct job *blockers[MAX_BLOCKERS]; /* soonest first */
	size_t blocker_count;
	const struct reservation *reservation; /* in the way */
	struct queue_ahead ahead;
	struct change to_start; /* starts it now */
	struct change to_queue; /* lets it wait its turn, if as it is it never could start */
};

struct diagnosis why_diagnose(const struct snapshot *snapshot, const struct job *job);
