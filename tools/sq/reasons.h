/* What Slurm's reason codes mean. */
#pragma once

#include "tools/sq/snapshot.h"

enum verdict {
	VERDICT_UNKNOWN,
	VERDICT_NOT_WAITING,
	VERDICT_NO_RESOURCES,
	VERDICT_BLOCKED,
	VERDICT_UNEXAMINED,
	VERDICT_HELD,
	VERDICT_LIMIT,
	VERDICT_IMPOSSIBLE,
};

/* How far the cluster's state can add to what the code says. */
enum inquiry {
	ASK_NOTHING,
	ASK_LIMITS, /* which limit, and what would get under it */
	ASK_ALL,    /* the code is only the scheduler's last impression */
};

struct reason {
	const char *pattern; /* for fnmatch() */
	enum verdict verdict;
	enum inquiry inquiry;
	const char *meaning;         /* untranslated */
	const char *remedy;          /* untranslated words that lead up to the command, or NULL */
	const char *verb, *argument; /* of scontrol */
};

/* Never NULL: a code that is not known has VERDICT_UNKNOWN. */
const struct reason *reason_of(const struct job *job);
