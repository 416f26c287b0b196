/* Defaults worth trying in a partition, from what its jobs that stated none turned out to need. */
#pragma once

#include "tools/sguard/report/site.h"

enum { TIME_PROPOSALS = 3, PROPOSALS = TIME_PROPOSALS + 2 };

struct proposal_kind {
	const char *name;
	unsigned percent; /* of those jobs that it has room for; 0 for the nodes' own share */
};

/* Those for time come first. */
extern const struct proposal_kind proposal_kinds[PROPOSALS];

/* A setting such as "DefaultTime=04:00:00" for each kind, or "" where there is none. */
struct proposals {
	char setting[PROPOSALS][48];
};

struct proposals proposals_for(const struct site_partition *partition);
