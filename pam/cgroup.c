#include "pam/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"

/* cgroup v1 shows "no limit" as a number near 2^63. */
#define UNLIMITED_BYTES (UINT64_C(1) << 62)

/* Where a login belongs, below the job's folder. */
static const char *step_name(const struct job_cgroup *cgroup)
{
	return cgroup->v1 ? "/step_extern" : "/step_extern/user";
}

/* Writes the folder of the cgroup PATH + BELOW in a hierarchy to dir, which has PATH_MAX bytes. */
static bool locate(const struct job_cgroup *cgroup, const char *hierarchy, const char *path,
                   const char *below, char *dir)
{
	const char *mount = cgroup->v1 ? *hierarchy ? hierarchy : "unified" : ".";

	errno = ENAMETOOLONG;
	return snprintf(dir, PATH_MAX, "%s/%s%s%s", cgroup->settings->cgroup_dir, mount, path,
	                below) < PATH_MAX;
}

/* If path is prefix or lies below it, returns the rest of it. */
static const char *below(const char *path, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(path, prefix, length) == 0 && (!path[length] || path[length] == '/')
	               ? path + length
	               : NULL;
}

static bool keep_job_path(struct job_cgroup *cgroup, const char *path, const char *end)
{
	return snprintf(cgroup->job, sizeof(cgroup->job), "%.*s", (int)(end - path), path) <
	       (int)sizeof(cgroup->job);
}

/* On v2 slurmstepd is in JOB/step_extern/slurm, whatever the job's folder is called. */
static bool find_v2(struct job_cgroup *cgroup)
{
	static const char leaf[] = "/step_extern/slurm";
	const char *path = membership_path(&cgroup->stepd, ""), *end = strstr(path, leaf);

	if (!end || strcmp(end, leaf) != 0)
		return false;
	cgroup->stepd.lines[0] = (struct hierarchy){ "", path };
	cgroup->stepd.count = 1;
	return keep_job_path(cgroup, path, end);
}

/* On v1 proctrack/cgroup, which ends a job's processes, keeps it in the freezer's uid_U/JOB. */
static bool find_v1(struct job_cgroup *cgroup)
{
	const char *path = membership_path(&cgroup->stepd, "freezer");
	const char *user = strstr(path, "/uid_"), *job = user ? strchr(user + 1, '/') : NULL;

	cgroup->v1 = true;
	return job && keep_job_path(cgroup, path, strchrnul(job + 1, '/'));
}

static bool read_value(const struct job_cgroup *cgroup, const char *hierarchy, const char *step,
                       const char *name, char value[PATH_MAX])
{
	char dir[PATH_MAX];

	return locate(cgroup, hierarchy, cgroup->job, step, dir) &&
	       file_read_value(dir, name, value, PATH_MAX);
}

/* Counts a list such as 0-3,8. */
static unsigned count_cpus(char *list)
{
	unsigned long count = 0;

	for (char *range; (range = strsep(&list, ",")) && *range;) {
		unsigned long first = strtoul(range, &range, 10);

		count += *range == '-' ? strtoul(range + 1, NULL, 10) - first + 1 : 1;
	}
	return (unsigned)count;
}

void cgroup_inspect(struct job_cgroup *cgroup, const struct login_settings *settings, pid_t stepd,
                    struct job *job)
{
	char value[PATH_MAX];

	cgroup->settings = settings;
	cgroup->v1 = false;
	if (!membership_read(&cgroup->stepd, settings, stepd)) {
		job->state = errno == ENOENT || errno == ESRCH ? JOB_ENDING : JOB_UNCONFINED;
		return;
	}
	job->state = JOB_UNCONFINED;
	if (!find_v2(cgroup) && !find_v1(cgroup))
		return;
	bool v1 = cgroup->v1;

	/* A suspended step still says that it is running, and would freeze whoever entered. */
	if (!read_value(cgroup, "freezer", step_name(cgroup),
	                v1 ? "freezer.state" : "cgroup.freeze", value))
		return;
	job->state = strcmp(value, v1 ? "THAWED" : "0") == 0 ? JOB_RUNNING : JOB_SUSPENDED;

	if (read_value(cgroup, "cpuset", "", v1 ? "cpuset.cpus" : "cpuset.cpus.effective", value))
		job->cpus = count_cpus(value);
	if (read_value(cgroup, "memory", "", v1 ? "memory.limit_in_bytes" : "memory.max", value)) {
		uint64_t bytes = strtoull(value, NULL, 10);

		job->megabytes = bytes < UNLIMITED_BYTES ? bytes >> 20 : 0;
	}
}

static bool move_to(const struct job_cgroup *cgroup, const char *hierarchy, const char *path,
                    const char *leaf)
{
	char dir[PATH_MAX], file[PATH_MAX], pid[16];
	int length = snprintf(pid, sizeof(pid), "%d", (int)getpid());

	if (!locate(cgroup, hierarchy, path, leaf, dir) || !file_join(file, dir, "cgroup.procs"))
		return false;
	int fd = open(file, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return false;
	bool moved = write(fd, pid, (size_t)length) == length;
	int cause = errno;

	close(fd);
	errno = cause;
	return moved;
}

/* Only jobacct_gather/cgroup makes the numbered leaf, and it counts only what is in there. */
static bool move_to_step(const struct job_cgroup *cgroup, const char *hierarchy,
                         uint32_t node_index)
{
	char leaf[64];

	snprintf(leaf, sizeof(leaf), "%s/task_%u", step_name(cgroup), node_index);
	return move_to(cgroup, hierarchy, cgroup->job, leaf) ||
	       (errno == ENOENT &&
	        move_to(cgroup, hierarchy, cgroup->job,
	                cgroup->v1 ? "/step_extern" : "/step_extern/user/task_special"));
}

/* Whether Slurm keeps the job in this hierarchy. In doubt it does, so that a login is refused. */
static bool holds_job(const struct job_cgroup *cgroup, const struct hierarchy *line)
{
	char dir[PATH_MAX];

	return below(line->path, cgroup->job) ||
	       !locate(cgroup, line->name, cgroup->job, step_name(cgroup), dir) ||
	       access(dir, F_OK) == 0 || errno != ENOENT;
}

bool cgroup_enter(const struct job_cgroup *cgroup, uint32_t node_index, bool adopted,
                  struct error *err)
{
	for (size_t i = 0; i < cgroup->stepd.count; i++) {
		const struct hierarchy *line = &cgroup->stepd.lines[i];

		/*
		 * In v1's other hierarchies the login follows slurmstepd, as the job's own
		 * processes do. Left in its session, systemd would pull it out of the job at a
		 * reload.
		 */
		bool ok = holds_job(cgroup, line)
		                  ? adopted || move_to_step(cgroup, line->name, node_index)
		                  : move_to(cgroup, line->name, line->path, "") || errno == ENOENT;

		if (!ok)
			return fail(err, "cannot move into %s: %m", cgroup->job);
	}
	return true;
}

bool cgroup_confirm(const struct job_cgroup *cgroup, struct error *err)
{
	struct membership self;

	if (!membership_read(&self, cgroup->settings, getpid()))
		return fail(err, "cannot confirm the move: %m");
	for (size_t i = 0; i < cgroup->stepd.count; i++) {
		const struct hierarchy *line = &cgroup->stepd.lines[i];
		const char *path = membership_path(&self, line->name);
		const char *in_job = below(path, cgroup->job);

		if (holds_job(cgroup, line) && !(in_job && below(in_job, step_name(cgroup))))
			return fail(err, "the kernel left the login in '%s'", path);
	}
	return true;
}

void cgroup_leave(const struct job_cgroup *cgroup, const struct membership *before)
{
	for (size_t i = 0; i < cgroup->stepd.count; i++) {
		const char *name = cgroup->stepd.lines[i].name;

		/* systemd may have removed the session's scope as soon as it was empty. */
		if (!move_to(cgroup, name, membership_path(before, name), ""))
			move_to(cgroup, name, "", "");
	}
}
