#include "tools/sguard/strays/places.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/file.h"

static bool is_owned(const char *root, const char *path, size_t length, uid_t owner)
{
	char folder[PATH_MAX];
	struct stat status;

	snprintf(folder, sizeof(folder), "%s%.*s", root, (int)length, path);
	return stat(folder, &status) == 0 && status.st_uid == owner;
}

/* A process that is added during a job's last moments keeps the folder after slurmstepd is gone. */
static bool has_slurmstepd(const char *root, const char *path)
{
	char pattern[PATH_MAX], pid[16];
	bool found = false;
	glob_t leaves;

	snprintf(pattern, sizeof(pattern), "%s%s/step_*/slurm", root, path);
	if (glob(pattern, GLOB_NOSORT | GLOB_NOESCAPE, NULL, &leaves) != 0)
		return false;
	for (size_t i = 0; i < leaves.gl_pathc && !found; i++)
		found = file_read_value(leaves.gl_pathv[i], "cgroup.procs", pid, sizeof(pid)) &&
		        *pid;
	globfree(&leaves);
	return found;
}

size_t place_v1_job_length(const char *path)
{
	const char *user = strstr(path, "/uid_");
	const char *top = user ? memrchr(path, '/', (size_t)(user - path)) : NULL;
	int length = 0;

	/* A slurmd built for several nodes on one machine adds the node's name. */
	if (!top || (strncmp(top, "/slurm/", 7) != 0 && strncmp(top, "/slurm_", 7) != 0))
		return 0;
	sscanf(user, "/uid_%*[0-9]/job_%*[0-9]%n", &length);
	return length ? (size_t)(user - path + length) : 0;
}

bool place_is_job(const char *root, const char *path, uid_t owner)
{
	static const char scope[] = "slurmstepd.scope";
	const char *name = strrchr(path, '/');
	size_t parent = name ? (size_t)(name - path) : 0;

	if (*path && place_v1_job_length(path) == strlen(path))
		return is_owned(root, path, (size_t)(strstr(path, "/uid_") - path), owner);
	/* On cgroup v2 the job's own name is opaque from 26.05. */
	return parent >= strlen(scope) &&
	       strncmp(name - strlen(scope), scope, strlen(scope)) == 0 &&
	       is_owned(root, path, parent, owner) && has_slurmstepd(root, path);
}

bool place_is_user_manager(const char *path)
{
	return fnmatch("/user.slice/user-*.slice/user@*.service", path, FNM_PATHNAME) == 0 ||
	       fnmatch("/user.slice/user-*.slice/user@*.service/init.scope", path, FNM_PATHNAME) ==
	               0;
}
