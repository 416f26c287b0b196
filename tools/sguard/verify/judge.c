#include "tools/sguard/verify/judge.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "common/array.h"
#include "common/membership.h"
#include "common/units.h"

static bool number_read(const char *text, unsigned *number)
{
	struct error ignored;
	uint64_t value;

	if (!number_parse(text, INT_MAX, &value, &ignored))
		return false;
	*number = (unsigned)value;
	return true;
}

bool numbers_parse(const char *text, unsigned *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char word[16];
		int length;

		if (sscanf(text, "%15s%n", word, &length) != 1 || !number_read(word, &numbers[i]))
			return false;
		text += length;
	}
	return *text == '\0';
}

bool node_parse(const char *line, struct node *node)
{
	char cpus[16], threads[16], max_time[32], default_time[32], state[16];
	struct error ignored;
	uint32_t minutes;
	int gres = 0;

	*node = (struct node){ 0 };
	if (sscanf(line, "%255s %255s %15s %15s %31s %31s %15s %n", node->partition, node->host,
	           cpus, threads, max_time, default_time, state, &gres) != 7)
		return false;
	char *last = strchr(node->partition, '\0') - 1;

	node->is_default = *last == '*';
	if (node->is_default)
		*last = '\0';
	node->is_up = strcmp(state, "up") == 0;
	node->has_default_time = minutes_parse(default_time, &minutes, &ignored);
	node->has_gpus = strncmp(line + gres, "gpu:", 4) == 0 || strstr(line + gres, ",gpu:");
	return number_read(cpus, &node->cpus) && number_read(threads, &node->threads_per_core) &&
	       node->cpus > 0 && node->threads_per_core > 0 &&
	       minutes_parse(max_time, &node->max_minutes, &ignored);
}

void judge_time(struct verdict *verdict, const struct node *node, uint32_t minutes,
                const char *notice, const char *walls)
{
	/* Left alone Slurm gives MaxWall or MaxTime, a default only if somebody chose it as one. */
	bool chosen = node->has_default_time || strstr(notice, "--time");
	struct unit_text got = minutes_format(minutes);
	char word[16];

	snprintf(word, sizeof(word), " %u ", minutes);
	if (minutes == MINUTES_UNLIMITED)
		conclude(verdict, FAILED, "an untimed job in %s may run for ever", node->partition);
	else if (!chosen && (minutes >= node->max_minutes || (walls && strstr(walls, word))))
		conclude(verdict, FAILED, "an untimed job in %s got no default, only %s, %s",
		         node->partition, minutes == node->max_minutes ? "MaxTime" : "MaxWall",
		         got.text);
	else if (!chosen && (!walls || strstr(walls, "unknown")))
		conclude(verdict, SKIPPED,
		         "an untimed job in %s got %s, which may be only a MaxWall",
		         node->partition, got.text);
	else
		conclude(verdict, PASSED, "an untimed job in %s got %s", node->partition, got.text);
}

bool refusal_is_for_time(const char *said)
{
	/* Slurm has one message for every limit in accounting. */
	return strncmp(said, "sbatch: ", 8) == 0 && !strstr(said, "size and/or time limits") &&
	       (strcasestr(said, "time limit") || strstr(said, "--time"));
}

void judge_cpus(struct verdict *verdict, const struct node *node, unsigned allocated,
                unsigned reached, unsigned online)
{
	/* A Slurm CPU is a thread or a whole core, and cpusets may be rounded up to whole cores. */
	uint64_t threads = (uint64_t)allocated * (online > node->cpus ? online / node->cpus : 1);
	uint64_t cores = (threads + node->threads_per_core - 1) / node->threads_per_core;
	uint64_t share = cores * node->threads_per_core;

	if (allocated == 0)
		conclude(verdict, SKIPPED, "Slurm did not say how many CPUs the job has");
	else if (share >= online)
		conclude(verdict, SKIPPED, "the job was given all %u CPUs of the node", online);
	else
		conclude(verdict, reached <= share ? PASSED : FAILED,
		         "a %u-CPU job asked the kernel for all %u CPUs and got %u", allocated,
		         online, reached);
}

static bool has_gpu_files(struct verdict *verdict, unsigned files)
{
	if (files == 0)
		conclude(verdict, SKIPPED, "the node has no /dev/nvidiaN or /dev/dri/renderDN");
	return files > 0;
}

void judge_own_gpu(struct verdict *verdict, unsigned allocated, struct gpu_files files)
{
	if (allocated == 0)
		conclude(verdict, SKIPPED, "the job was given no GPU");
	else if (!has_gpu_files(verdict, files.all))
		return;
	/* Several MIG instances share one device file. */
	else if (files.opened < allocated && files.opened < files.all)
		conclude(verdict, FAILED, "a %u-GPU job can open %u of %u GPUs", allocated,
		         files.opened, files.all);
	else if (files.opened + files.denied < files.all)
		conclude(
			verdict, SKIPPED,
			"a GPU that may be the job's does not open, and not because of its cgroup");
	else
		conclude(verdict, PASSED, "the job can open its GPU");
}

void judge_other_gpu(struct verdict *verdict, unsigned allocated, struct gpu_files files)
{
	if (!has_gpu_files(verdict, files.all))
		return;
	if (allocated >= files.all)
		conclude(verdict, SKIPPED, "the job was given every GPU of the node");
	else if (allocated > 0 && files.opened == 0)
		conclude(verdict, SKIPPED, "no GPU opens at all, which proves no isolation");
	else if (files.opened <= allocated && files.opened + files.denied < files.all)
		conclude(verdict, SKIPPED,
		         "the job's cgroup denies %u of %u GPUs; others fail for another reason",
		         files.denied, files.all);
	else
		conclude(verdict, files.opened <= allocated ? PASSED : FAILED,
		         "a %u-GPU job can open %u of %u GPUs", allocated, files.opened, files.all);
}

void judge_memory(struct verdict *verdict, unsigned allocated, unsigned tried, unsigned status)
{
	if (status == 128 + SIGKILL)
		conclude(verdict, PASSED, "a process that tried to fill %s in a %s job was killed",
		         megabytes_format(tried).text, megabytes_format(allocated).text);
	else if (status == 0)
		conclude(verdict, FAILED, "a process filled %s in a %s job",
		         megabytes_format(tried).text, megabytes_format(allocated).text);
	else
		conclude(verdict, SKIPPED, "dd could not try to fill %s: exit status %u",
		         megabytes_format(tried).text, status);
}

/* The hierarchies in which Slurm tracks and limits a job. That of cgroup v2 has no name. */
static const char *const hierarchies[] = { "", "memory", "devices", "cpuset", "freezer" };

static void membership_from(struct membership *membership, const char *joined)
{
	snprintf(membership->text, sizeof(membership->text), "%s", joined);
	for (char *blank = membership->text; (blank = strchr(blank, ' '));)
		*blank = '\n';
	membership_parse(membership);
}

enum place { PLACE_UNKNOWN, PLACE_NO_JOB_CGROUP, PLACE_JOB, PLACE_OTHER_JOB, PLACE_OUTSIDE };

/*
 * A process is in the job only if it is there in every hierarchy that has the job. outside, which
 * has PATH_MAX bytes, gets its cgroup if that is no job's.
 */
static enum place locate(const char *job_cgroups, const char *cgroups, char *outside)
{
	enum place place = PLACE_NO_JOB_CGROUP;
	struct membership job, process;

	membership_from(&job, job_cgroups);
	membership_from(&process, cgroups);
	for (size_t i = 0; i < ARRAY_SIZE(hierarchies); i++) {
		const char *job_path = membership_path(&job, hierarchies[i]);
		const char *path = membership_path(&process, hierarchies[i]);
		const char *step = strstr(job_path, "/step_");

		if (!step)
			continue;
		if (!strstr(path, "/step_")) {
			snprintf(outside, PATH_MAX, "%s", path);
			return *path ? PLACE_OUTSIDE : PLACE_UNKNOWN;
		}
		if (strncmp(path, job_path, (size_t)(step - job_path) + 1) != 0)
			place = PLACE_OTHER_JOB;
		else if (place != PLACE_OTHER_JOB)
			place = PLACE_JOB;
	}
	return place;
}

void judge_login(struct verdict *verdict, const char *job_cgroups, const char *login_cgroups)
{
	char path[PATH_MAX];

	switch (locate(job_cgroups, login_cgroups, path)) {
	case PLACE_JOB:
		conclude(verdict, PASSED, "the login is in the job's cgroup");
		break;
	case PLACE_OUTSIDE:
		conclude(verdict, FAILED, "the login leaks out of the job, to %s", path);
		break;
	case PLACE_NO_JOB_CGROUP:
		conclude(verdict, FAILED, "the job has no cgroup for a login to enter");
		break;
	case PLACE_OTHER_JOB:
		conclude(verdict, SKIPPED,
		         "the login joined another job; try a user with none here");
		break;
	case PLACE_UNKNOWN:
		conclude(verdict, SKIPPED, "the login cannot read /proc/self/cgroup");
		break;
	}
}

void judge_no_login(struct verdict *verdict, const char *said)
{
	/*
	 * When PAM refuses a good key, sshd hangs up: "Connection closed by HOST port N" in the
	 * account phase, and nothing in the session phase. Before it has a key, ssh names the
	 * exchange.
	 */
	bool refused = (strstr(said, "Connection closed by ") && !strstr(said, "exchange")) ||
	               strcmp(said, "ssh ended without an answer") == 0;

	if (refused)
		conclude(verdict, FAILED, "a user with a job is turned away: %s", said);
	else
		conclude(verdict, SKIPPED, "cannot log in: %s", said);
}

/* What probe_manager says when it started nothing. */
static const struct barrier {
	const char *reply;
	enum outcome outcome;
	const char *detail;
} barriers[] = {
	{ "fenced", PASSED, "the user's systemd manager is fenced" },
	{ "masked", PASSED, "the user's systemd manager is masked" },
	{ "down", SKIPPED,
	  "the user's manager is down but not fenced; 'loginctl enable-linger' was not tried" },
	{ "unreachable", SKIPPED,
	  "the user's manager runs but refused systemd-run; no other way in was tried" },
	{ "unrunnable", SKIPPED, "systemd-run --user could not be run" },
	{ "absent", SKIPPED, "the node has no systemd-run" },
};

void judge_manager(struct verdict *verdict, const char *job_cgroups, const char *reply)
{
	char path[PATH_MAX];
	enum place place = locate(job_cgroups, reply, path);

	for (size_t i = 0; i < ARRAY_SIZE(barriers); i++) {
		if (strcmp(reply, barriers[i].reply) == 0) {
			conclude(verdict, barriers[i].outcome, "%s", barriers[i].detail);
			return;
		}
	}
	if (place == PLACE_JOB)
		conclude(verdict, PASSED, "systemd-run --user stays in the job");
	else if (place == PLACE_OUTSIDE || place == PLACE_OTHER_JOB)
		conclude(verdict, FAILED, "systemd-run --user starts processes outside the job");
	else
		conclude(verdict, SKIPPED, "cannot tell where systemd-run --user starts processes");
}
