#include "tests/mock/node.h"

#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/array.h"
#include "common/file.h"
#include "tests/unit/unit.h"

static const char *const hierarchies[] = { "freezer", "cpuset", "memory",
	                                   "devices", "cpu",    "systemd" };
static pid_t steps[1024];
static size_t step_count;

static void put(const char *hierarchy, const char *path, const char *name, const char *text)
{
	char file[PATH_MAX];

	snprintf(file, sizeof(file), "cgroup/%s%s/%s", hierarchy, path, name);
	unit_write(file, "%s", text);
}

static void make_v2(const struct mock_job *job, const char *path)
{
	char leaf[64];

	put(".", path, "cpuset.cpus.effective", job->cpus);
	put(".", path, "memory.max", "1073741824\n");
	put(".", path, "step_extern/user/cgroup.freeze", job->suspended ? "1\n" : "0\n");
	if (job->release >= R25_05)
		return;
	put(".", path, "step_extern/user/task_special/cgroup.procs", "");
	snprintf(leaf, sizeof(leaf), "step_extern/user/task_%u/cgroup.procs", job->node_index);
	if (!job->without_accounting)
		put(".", path, leaf, "");
}

static void make_v1(const struct mock_job *job, const char *path)
{
	put("cpuset", path, "cpuset.cpus", job->cpus);
	put("memory", path, "memory.limit_in_bytes", "1073741824\n");
	put("freezer", path, "step_extern/freezer.state", job->suspended ? "FROZEN\n" : "THAWED\n");
	for (size_t i = 0; i < 4; i++)
		put(hierarchies[i], path, "step_extern/cgroup.procs", "");
	put("systemd", "/system.slice/slurmd.service", "cgroup.procs", "");
	put("cpu", "", "cgroup.procs", "");
	if (job->without_accounting)
		return;
	put("memory", path, "step_extern/task_0/cgroup.procs", "");
	put("cpu", path, "step_extern/task_0/cgroup.procs", "");
}

static void show_step(const struct mock_job *job, const char *path, pid_t pid)
{
	char file[64];

	snprintf(file, sizeof(file), "proc/%d/cgroup", (int)pid);
	if (job->without_cgroup)
		unit_write(file, "0::/system.slice/slurmd.service\n");
	else if (!job->v1)
		unit_write(file, "1:net_cls:/\n0::%s/step_extern/slurm\n", path);
	else
		unit_write(file,
		           "6:cpu,cpuacct:/\n5:devices:%s/step_extern\n4:memory:%s/step_extern\n"
		           "3:cpuset:%s/step_extern\n2:freezer:%s\n"
		           "1:name=systemd:/system.slice/slurmd.service\n0::/not-mounted\n",
		           path, path, path, path);
}

/* The listener must be made by the step itself, whose pid the kernel then reports. */
static _Noreturn void run_step(const struct mock_job *job, const char *path, int ready)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	snprintf(address.sun_path, sizeof(address.sun_path), "%s/node_a_%u.4294967292", job->spool,
	         job->id);
	if (bind(listener, (struct sockaddr *)&address, sizeof(address)) != 0 ||
	    listen(listener, 8) != 0)
		abort();
	if (job->conduct == CRASHED)
		close(listener);
	close(ready);
	if (job->conduct == STOPPED || job->conduct == CRASHED)
		pause();
	mock_serve(listener, job, path);
}

void mock_start(struct mock_job job)
{
	char path[256], file[PATH_MAX], byte;
	int ready[2];

	job.release = job.release ? job.release : R24_11;
	job.cpus = job.cpus ? job.cpus : "0\n";
	job.spool = job.spool ? job.spool : "spool";
	job.scope = job.scope ? job.scope
	            : job.v1  ? "/slurm_node/uid_1000"
	                      : "/system.slice/slurmstepd.scope";
	snprintf(path, sizeof(path), job.release == R26_05 ? "%s/s441MBB%u" : "%s/job_%u",
	         job.scope, job.id);
	(job.v1 ? make_v1 : make_v2)(&job, path);
	snprintf(file, sizeof(file), "%s/cred_state", job.spool);
	unit_write(file, "\n");

	REQUIRE(step_count < ARRAY_SIZE(steps) && pipe(ready) == 0);
	pid_t pid = fork();

	if (pid == 0)
		run_step(&job, path, ready[1]);
	close(ready[1]);
	REQUIRE(pid > 0 && read(ready[0], &byte, 1) == 0);
	close(ready[0]);
	steps[step_count++] = pid;
	show_step(&job, path, pid);
}

void mock_reset(void)
{
	for (; step_count > 0; step_count--) {
		kill(steps[step_count - 1], SIGKILL);
		waitpid(steps[step_count - 1], NULL, 0);
	}
}

static int empty_procs(const char *path, const struct stat *status, int type, struct FTW *where)
{
	(void)type;
	return status->st_size > 0 && strcmp(path + where->base, "cgroup.procs") == 0
	               ? truncate(path, 0)
	               : 0;
}

void mock_forget_logins(void)
{
	REQUIRE(nftw("cgroup", empty_procs, 16, FTW_PHYS) == 0);
}

static char wanted[16], found[PATH_MAX];

static int match_procs(const char *path, const struct stat *status, int type, struct FTW *where)
{
	char text[16];

	(void)status, (void)type;
	if (strcmp(path + where->base, "cgroup.procs") != 0 ||
	    !file_read_value(".", path, text, sizeof(text)) || strcmp(text, wanted) != 0)
		return 0;
	snprintf(found, sizeof(found), "%.*s", where->base - 1, path);
	return 1;
}

const char *mock_cgroup_of(pid_t pid, const char *folder)
{
	snprintf(wanted, sizeof(wanted), "%d", (int)pid);
	return nftw(folder, match_procs, 16, FTW_PHYS) == 1 ? found + strlen(folder) : "";
}

void mock_show_moves(pid_t pid, bool v1)
{
	char name[64];

	snprintf(name, sizeof(name), "proc/%d/cgroup", (int)pid);
	FILE *file = fopen(name, "we");

	if (!file)
		abort();
	if (!v1)
		fprintf(file, "0::%s\n", mock_cgroup_of(pid, "cgroup"));
	for (size_t i = 0; v1 && i < ARRAY_SIZE(hierarchies); i++) {
		snprintf(name, sizeof(name), "cgroup/%s", hierarchies[i]);
		fprintf(file, "%zu:%s:%s\n", i + 1, hierarchies[i], mock_cgroup_of(pid, name));
	}
	fclose(file);
}
