/* What a cgroup is, told from its path. root is the folder where its hierarchy is mounted. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/*
 * Whether path is a running job's own cgroup. Users can name their cgroups as they like, so Slurm's
 * top folder must belong to owner, which is root but for tests.
 */
bool place_is_job(const char *root, const char *path, uid_t owner);

/* The length of the part of a cgroup v1 path that names a job, "/slurm/uid_U/job_N", or 0. */
size_t place_v1_job_length(const char *path);

/* Whether this is where systemd runs a user's manager. */
bool place_is_user_manager(const char *path);
