/* The cgroups that a process is in, one for each hierarchy: /proc/PID/cgroup. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "common/login_settings.h"

struct membership {
	struct hierarchy {
		const char *name; /* its first controller, or "" for cgroup v2 */
		const char *path;
	} lines[32];
	size_t count;
	char text[2 * PATH_MAX];
};

bool membership_read(struct membership *membership, const struct login_settings *settings,
                     pid_t pid);

/* Splits membership->text, for lines that were read elsewhere. */
void membership_parse(struct membership *membership);

/* Returns the process's cgroup in that hierarchy, or "". */
const char *membership_path(const struct membership *membership, const char *name);
