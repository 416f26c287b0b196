#include "pam/surroundings.h"

#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SYS_open_tree
#include <linux/mount.h>
#endif
#include <security/pam_appl.h>

__attribute__((format(printf, 3, 4))) static bool
set_variable(const struct login *login, struct error *err, const char *format, ...)
{
	char assignment[PATH_MAX + 32];
	va_list args;

	va_start(args, format);
	vsnprintf(assignment, sizeof(assignment), format, args);
	va_end(args);
	return pam_putenv(login->pamh, assignment) == PAM_SUCCESS ||
	       fail(err, "cannot set %s", assignment);
}

static bool take_x11(const struct login *login, struct stepd *stepd, struct error *err)
{
	char authority[PATH_MAX];
	int32_t display;

	if (!stepd_x11(stepd, &display, authority, login->deadline))
		return fail(err, "cannot learn its X11 display: %m");
	return (!display || set_variable(login, err, "DISPLAY=localhost:%d.0", display)) &&
	       (!*authority || set_variable(login, err, "XAUTHORITY=%s", authority));
}

static bool lower_limit(unsigned resource, rlim_t bytes)
{
	struct rlimit limit;

	return getrlimit(resource, &limit) == 0 &&
	       (!bytes || limit.rlim_max <= bytes ||
	        setrlimit(resource, &(struct rlimit){ bytes, bytes }) == 0);
}

/* As set_user_limits() does in Slurm's src/slurmd/slurmstepd/ulimits.c. */
static bool take_limits(const struct login *login, const struct node *node, struct stepd *stepd,
                        struct error *err)
{
	uint64_t megabytes;

	return (stepd_memory_to_limit(stepd, &megabytes, login->deadline) &&
	        lower_limit(RLIMIT_RSS, megabytes << 20) &&
	        lower_limit(RLIMIT_AS, (megabytes << 20) * node->virtual_percent / 100)) ||
	       fail(err, "cannot apply ulimit_pam_adopt: %m");
}

/* Kernels before 5.2, and their headers, cannot carry a mount from one namespace to another. */
static int detach(const char *path)
{
#ifdef SYS_open_tree
	return (int)syscall(SYS_open_tree, AT_FDCWD, path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);
#else
	return open(path, O_PATH | O_CLOEXEC);
#endif
}

/* Makes a detached mount appear at path, unless it is there already. */
static bool attach(int tree, const char *path)
{
	struct stat wanted, found;

	/* The namespace has the bare mount point, as it shares /run itself with the host. */
	if (fstat(tree, &wanted) != 0 || stat(path, &found) != 0)
		return false;
	bool there = wanted.st_dev == found.st_dev && wanted.st_ino == found.st_ino;

#ifdef SYS_move_mount
	there = there ||
	        syscall(SYS_move_mount, tree, "", AT_FDCWD, path, MOVE_MOUNT_F_EMPTY_PATH) == 0;
#endif
	return there;
}

/*
 * logind mounts /run/user/UID after the job has made its mount namespace, so it is taken along.
 * The path must not come from XDG_RUNTIME_DIR: pam_env may have let the user set that.
 */
static bool join(const struct login *login, const int *namespaces, size_t count, struct error *err)
{
	const char *variable = pam_getenv(login->pamh, "XDG_RUNTIME_DIR");
	char runtime[PATH_MAX];
	bool ok = true;

	snprintf(runtime, sizeof(runtime), "%s/user/%u", login->settings.run_dir,
	         login->user->pw_uid);
	bool wanted = variable && strcmp(variable, runtime) == 0;
	int tree = wanted ? detach(runtime) : -1;

	for (size_t i = 0; ok && i < count; i++)
		ok = setns(namespaces[i], 0) == 0 || fail(err, "cannot join its namespaces: %m");
	if (ok && wanted && !attach(tree, runtime))
		ok = set_variable(login, err, "XDG_RUNTIME_DIR"); /* no value: removes it */
	if (tree >= 0)
		close(tree);
	return ok;
}

static bool take_namespaces(const struct login *login, struct stepd *stepd, struct error *err)
{
	int namespaces[STEPD_MAX_NAMESPACES];
	size_t count;
	bool ok = stepd_namespaces(stepd, namespaces, &count, login->deadline) ||
	          fail(err, "cannot learn its namespaces: %m");

	ok = ok && (count == 0 || join(login, namespaces, count, err));
	while (count > 0)
		close(namespaces[--count]);
	return ok;
}

bool surroundings_take(const struct login *login, const struct node *node, struct stepd *stepd,
                       const struct job *job, struct error *err)
{
	/* Only the id: GPU numbers would be wrong here, and SLURM_MEM_* would leak into sbatch. */
	return set_variable(login, err, "SLURM_JOB_ID=%u", job->id) &&
	       (!login->settings.forward_x11 || take_x11(login, stepd, err)) &&
	       (!node->limit_memory || take_limits(login, node, stepd, err)) &&
	       (!login->settings.join_namespaces || take_namespaces(login, stepd, err));
}
