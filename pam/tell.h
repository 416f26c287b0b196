/* What the user and the log are told: one log line for each decision. */
#pragma once

#include "pam/job.h"
#include "pam/login.h"

/* detail, if not NULL, takes the reason's place in the log. */
void tell_refused(const struct login *login, const char *reason, const char *detail);
void tell_unconfined(const struct login *login, const char *why);
void tell_entered(const struct login *login, const struct jobs *jobs, const struct job *job,
                  struct job_hints hints);
