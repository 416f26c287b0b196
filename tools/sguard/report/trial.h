/* A pool's history under the current policy and some candidates, and which of them is best. */
#pragma once

#include "tools/sguard/report/proposals.h"
#include "tools/sguard/report/replay.h"

/* What it takes to beat the current policy; see trial_beats(). */
enum {
	ENDED_PERCENT = 1,      /* of a partition's jobs that defaults may end */
	GAIN_PERCENT = 5,       /* less slowdown; a smaller change is within the model's noise */
	WIDE_LOSS_PERCENT = 25, /* longer waits for wide jobs, at most */
};

/* The current policy, then the proposals, the best two together and the admin's own. */
enum { CANDIDATES = 1 + PROPOSALS + 2 };

struct candidate {
	const char *name;
	char *lines; /* that amend the current policy; "" for that itself and for the admin's own */
	struct replay replay;
};

struct trial {
	struct candidate candidates[CANDIDATES];
	size_t count;   /* 0 if the pool cannot be replayed */
	size_t best;    /* 0 if no proposal beats the current policy */
	bool own_beats; /* the admin's own beats the current policy */
	bool own_leads; /* and also the best proposal, if there is one */
	bool replaces; /* the best one sets keys that the current policy has for those partitions */
};

struct trial_setup {
	const struct policy *current; /* either may be NULL */
	const struct policy *own;
	void (*on_replay)(const struct node_pool *pool, size_t begun);
};

/* The trial starts zeroed, and is to be released whether or not this succeeds. */
bool trial_run(struct trial *trial, const struct site *site, const struct node_pool *pool,
               const struct trial_setup *setup, struct error *err);
void trial_release(struct trial *trial);

bool trial_beats(const struct replay *candidate, const struct replay *current, size_t members);
