/*
 * The fence around user@.service, whose manager would start a confined user's commands outside
 * the job. When the unit starts, the user-manager program decides whether to run an idle process
 * in its place, and if so records the unit's invocation id in a link that only root can change.
 */
#pragma once

#include <limits.h>

#include "pam/login.h"

struct fence_links {
	char invocation[PATH_MAX]; /* systemd's, while the unit is up */
	char fenced[PATH_MAX];     /* ours */
};

struct fence_links fence_links(const char *run_dir, uid_t uid);

/* Whether the user's manager is either down or the idle stand-in. */
bool fence_holds(const char *run_dir, uid_t uid);

/* Restarts a manager that predates the fence, and fails if the fence does not hold even then. */
bool fence_enforce(const struct login *login, struct error *err);
