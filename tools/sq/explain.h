/* A diagnosis in plain words. */
#pragma once

#include "tools/sq/why.h"

/* Lines for a shell, or NULL. */
struct commands {
	char *to_start, *to_queue;
};

void explain(const struct snapshot *snapshot, const struct job *job,
             const struct diagnosis *diagnosis, const struct commands *commands);
