/* Which job a login asks for. These are only ids: the caller looks them up among the user's own. */
#pragma once

#include "pam/job.h"
#include "pam/login.h"

#define HINTS_FILE ".ssh/slurm-job"

struct job_hints hints_gather(const struct login *login);
