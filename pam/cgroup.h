/* A job's cgroups, found from where its slurmstepd is. No folder is ever created. */
#pragma once

#include "pam/job.h"
#include "common/membership.h"

struct job_cgroup {
	const struct login_settings *settings;
	struct membership stepd; /* on cgroup v2, only that hierarchy */
	char job[PATH_MAX];      /* the same in each hierarchy that Slurm uses */
	bool v1;
};

/* Finds the cgroups of a step that says it is running, and sets the job's state and limits. */
void cgroup_inspect(struct job_cgroup *cgroup, const struct login_settings *settings, pid_t stepd,
                    struct job *job);

/* Moves this process into the extern step, in each hierarchy where slurmstepd has not done so. */
bool cgroup_enter(const struct job_cgroup *cgroup, uint32_t node_index, bool adopted,
                  struct error *err);

/* Checks with the kernel that this process is in the extern step. */
bool cgroup_confirm(const struct job_cgroup *cgroup, struct error *err);

/* Goes back, so that a refused login does not keep Slurm from removing the job's cgroups. */
void cgroup_leave(const struct job_cgroup *cgroup, const struct membership *before);
