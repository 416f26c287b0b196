/* Finding the user's jobs by asking every extern step on the node at once. */
#pragma once

#include "pam/job.h"
#include "pam/login.h"
#include "pam/node.h"

enum { SURVEY_MAX_STEPS = 65536 };

/* Fills jobs, whose items the caller frees whatever the result. */
bool survey_run(const struct login *login, const struct node *node, struct jobs *jobs,
                struct error *err);
