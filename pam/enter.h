/* Putting this process into a job. */
#pragma once

#include "pam/job.h"
#include "pam/login.h"
#include "pam/node.h"

/*
 * On failure the process is outside the job. If the job has stopped running, its state says so
 * and another may be tried.
 */
bool enter_job(struct login *login, const struct node *node, struct job *job, struct error *err);
