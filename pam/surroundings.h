/* What a login takes from its job besides the cgroup: variables, X11, ulimits and namespaces. */
#pragma once

#include "pam/job.h"
#include "pam/login.h"
#include "pam/node.h"
#include "pam/stepd.h"

bool surroundings_take(const struct login *login, const struct node *node, struct stepd *stepd,
                       const struct job *job, struct error *err);
