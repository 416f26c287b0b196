/* Finding the processes outside jobs, through libcgroup. */
#pragma once

#include "common/error.h"
#include "tools/sguard/strays/process.h"

/* Below this are the system's accounts, on Debian and RHEL alike. */
enum { FIRST_USER_UID = 1000 };

struct stray {
	struct process process;
	char *cgroup;
	uint64_t cgroup_bytes; /* the memory of the whole cgroup, or 0 if it is not counted */
};

struct strays {
	struct stray *items;
	size_t count;
};

/* Call strays_free() whatever the result. */
bool strays_find(struct strays *strays, struct error *err);
void strays_free(struct strays *strays);
