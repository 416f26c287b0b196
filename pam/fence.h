/*
 * The fence around user@.service, whose manager would start a confined user's commands outside
 * the job. slurm-guard-fence@.service keeps that unit from starting; the module checks that it has.
 */
#pragma once

#include "pam/login.h"

/* Whether the user's manager is down. */
bool fence_holds(const char *run_dir, uid_t uid);

/* Restarts a manager that predates the fence, and fails if the fence does not hold even then. */
bool fence_enforce(const struct login *login, struct error *err);
