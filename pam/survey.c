#include "pam/survey.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "common/array.h"
#include "pam/cgroup.h"
#include "pam/stepd.h"

/* Half of the usual limit on open files. */
enum { MAX_OPEN = 512, RETRY_MS = 20 };

struct probe {
	struct job job;
	struct stepd stepd;
	deadline_t not_before;
	bool settled, answered, ours;
};

struct survey {
	const struct login *login;
	struct probe *probes;
	size_t count;
	bool found; /* a job that can be entered */
};

static bool add_probe(struct survey *survey, const char *folder, const char *name, uint32_t id)
{
	struct probe *probes = array_grow(survey->probes, survey->count, sizeof(*probes));

	if (!probes)
		return false;
	survey->probes = probes;
	struct probe *probe = &probes[survey->count++];

	probe->job.id = id;
	probe->stepd.fd = -1;
	if (survey->count > SURVEY_MAX_STEPS)
		errno = E2BIG;
	else if (snprintf(probe->job.socket, sizeof(probe->job.socket), "%s/%s", folder, name) >=
	         (int)sizeof(probe->job.socket))
		errno = ENAMETOOLONG;
	else
		return true;
	return false;
}

static bool list_sockets(struct survey *survey, const char *folder, struct error *err)
{
	DIR *dir = opendir(folder);
	const struct dirent *entry;
	bool ok = dir != NULL;
	uint32_t id;

	while (ok && (errno = 0, entry = readdir(dir)))
		ok = !stepd_socket_job(entry->d_name, &id) ||
		     add_probe(survey, folder, entry->d_name, id);
	if (!ok || errno != 0)
		ok = fail(err, "cannot list the jobs in %s: %m", folder);
	if (dir)
		closedir(dir);
	return ok;
}

static void describe(const struct survey *survey, struct probe *probe)
{
	struct job *job = &probe->job;
	struct stat status;

	if (stepd_state(&probe->stepd) != STEPD_RUNNING) {
		job->state =
			stepd_state(&probe->stepd) == STEPD_STARTING ? JOB_STARTING : JOB_ENDING;
		return;
	}
	struct job_cgroup cgroup;

	cgroup_inspect(&cgroup, &survey->login->settings, probe->stepd.pid, job);
	if (stat(job->socket, &status) == 0)
		job->started = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
}

static void listen_to(struct survey *survey, struct probe *probe)
{
	bool heard = stepd_hear(&probe->stepd, 0);

	if (!heard && errno == ETIMEDOUT)
		return;
	stepd_close(&probe->stepd);
	probe->settled = true;
	if (!heard)
		return;
	probe->answered = true;
	probe->ours = probe->stepd.hello.owner == survey->login->user->pw_uid;
	if (!probe->ours)
		return;
	describe(survey, probe);
	survey->found |= probe->job.state == JOB_RUNNING;
	probe->settled = probe->job.state != JOB_STARTING;
	probe->not_before = deadline_in(RETRY_MS);
}

static void call(struct probe *probe, deadline_t now)
{
	if (probe->stepd.fd >= 0 || probe->not_before > now ||
	    stepd_open(&probe->stepd, probe->job.socket))
		return;
	/* A step whose queue of connections is full is busy or stopped, and gets another try. */
	probe->settled = errno != EAGAIN;
	probe->not_before = now + RETRY_MS;
	if (errno == ESRCH) {
		probe->answered = true;
		probe->ours = false;
	}
}

/* Calls the steps that are due and hears those that reply. Returns false once all are settled. */
static bool run_round(struct survey *survey, deadline_t deadline, bool *heard)
{
	struct pollfd watches[MAX_OPEN];
	struct probe *watched[MAX_OPEN];
	deadline_t now = deadline_in(0);
	bool waiting = false;
	size_t count = 0;

	for (size_t i = 0; i < survey->count && count < MAX_OPEN; i++) {
		struct probe *probe = &survey->probes[i];

		if (!probe->settled)
			call(probe, now);
		waiting |= !probe->settled;
		if (probe->stepd.fd >= 0) {
			watches[count] = (struct pollfd){ .fd = probe->stepd.fd, .events = POLLIN };
			watched[count++] = probe;
		}
	}
	*heard = waiting && poll(watches, count, MIN(deadline_left(deadline), RETRY_MS)) > 0;
	for (size_t i = 0; *heard && i < count; i++)
		if (watches[i].revents)
			listen_to(survey, watched[i]);
	return waiting;
}

static size_t count_settled(const struct survey *survey)
{
	size_t settled = 0;

	for (size_t i = 0; i < survey->count; i++)
		settled += survey->probes[i].settled;
	return settled;
}

static void ask_all(struct survey *survey)
{
	deadline_t end = login_deadline(survey->login, SHARE_SURVEY), deadline = end;
	size_t settled = 0;
	bool heard;

	while (run_round(survey, deadline, &heard) && deadline_left(deadline) > 0) {
		if (!heard || !survey->found || count_settled(survey) == settled)
			continue;
		settled = count_settled(survey);
		deadline = MIN(end, login_deadline(survey->login, SHARE_GRACE));
	}
}

static int by_id(const void *a, const void *b)
{
	uint32_t left = ((const struct job *)a)->id, right = ((const struct job *)b)->id;

	return (left > right) - (left < right);
}

static bool collect(const struct survey *survey, struct jobs *jobs, struct error *err)
{
	for (size_t i = 0; i < survey->count; i++) {
		const struct probe *probe = &survey->probes[i];

		jobs->unanswered += !probe->answered;
		if (!probe->ours)
			continue;
		struct job *items = array_grow(jobs->items, jobs->count, sizeof(*items));

		if (!items)
			return fail(err, "cannot list your jobs: %m");
		jobs->items = items;
		items[jobs->count++] = probe->job;
	}
	if (jobs->items)
		qsort(jobs->items, jobs->count, sizeof(*jobs->items), by_id);
	return true;
}

bool survey_run(const struct login *login, const struct node *node, struct jobs *jobs,
                struct error *err)
{
	struct survey survey = { .login = login };
	glob_t folders;
	bool ok = true;

	*jobs = (struct jobs){ 0 };
	if (!node_find_spools(node, &folders, err))
		return false;
	for (size_t i = 0; ok && i < folders.gl_pathc; i++)
		ok = list_sockets(&survey, folders.gl_pathv[i], err);
	globfree(&folders);

	if (ok)
		ask_all(&survey);
	for (size_t i = 0; i < survey.count; i++)
		stepd_close(&survey.probes[i].stepd);
	ok = ok && collect(&survey, jobs, err);
	free(survey.probes);
	return ok;
}
