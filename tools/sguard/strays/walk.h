/* Finding the processes outside jobs, through libcgroup. */
#pragma once

#include "common/error.h"
#include "tools/sguard/strays/process.h"

struct stray {
	struct process process;
	char *cgroup;
	uint64_t cgroup_bytes; /* the memory of the whole cgroup, or 0 if it is not counted */
};

struct strays {
	struct stray *items;
	size_t count;
};

/* Passes over uids below least_uid. Call strays_free() whatever the result. */
bool strays_find(struct strays *strays, uid_t least_uid, struct error *err);
void strays_free(struct strays *strays);
