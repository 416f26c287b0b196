#include "job_submit_backfill/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "job_submit_backfill/stamps.h"

enum { USER_RETRY_PERIODS = 60, STOP_SECONDS = 5 };

struct watcher {
	char path[PATH_MAX], saved_path[PATH_MAX];
	unsigned period_ms;
	void (*log)(bool is_error, const char *text);

	pthread_mutex_t lock;
	struct policy *policy; /* written by the thread alone, under the lock */

	pthread_t thread;
	int stop_fd; /* -1 without a thread */
	struct stamps stamps;
	bool users_unknown;
};

static __attribute__((format(printf, 3, 4))) void say(const struct watcher *watcher, bool is_error,
                                                      const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	watcher->log(is_error, text);
}

static void install(struct watcher *watcher, struct policy *policy, bool complain)
{
	struct policy *old = watcher->policy;
	struct error err;

	watcher->users_unknown = policy && !policy_resolve_users(policy, &err);
	if (watcher->users_unknown && complain)
		say(watcher, true, "%s: %s; the rest applies", watcher->path, err.text);
	pthread_mutex_lock(&watcher->lock);
	watcher->policy = policy;
	pthread_mutex_unlock(&watcher->lock);
	policy_free(old);
}

/* From 23.11 even "scontrol reconfigure" starts a new slurmctld, which remembers nothing. */
static void save(const struct watcher *watcher)
{
	char temporary[PATH_MAX + 8];
	int fd;

	snprintf(temporary, sizeof(temporary), "%s.XXXXXX", watcher->saved_path);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0 || dprintf(fd, "%s", watcher->policy->text) < 0 ||
	    rename(temporary, watcher->saved_path) != 0) {
		say(watcher, true, "cannot save the policy as %s: %m", watcher->saved_path);
		if (fd >= 0)
			unlink(temporary);
	}
	if (fd >= 0)
		close(fd);
}

static void note_file(const char *path, void *stamps)
{
	stamps_add(stamps, path);
}

static void load(struct watcher *watcher)
{
	struct error err, ignored;

	stamps_clear(&watcher->stamps);
	struct policy *policy = policy_read(watcher->path, note_file, &watcher->stamps, &err);

	if (policy) {
		install(watcher, policy, true);
		save(watcher);
		say(watcher, false, "loaded %s", watcher->path);
	} else if (errno == ENOENT) {
		install(watcher, NULL, true);
		unlink(watcher->saved_path);
		say(watcher, false, "there is no %s, so no policy applies", watcher->path);
	} else {
		if (!watcher->policy)
			install(watcher, policy_read(watcher->saved_path, NULL, NULL, &ignored),
			        true);
		say(watcher, true, "%s; %s", err.text,
		    watcher->policy ? "the last good policy stays" : "no policy applies");
	}
}

/* The directory server may have been down, or the account not made yet. */
static void retry_users(struct watcher *watcher)
{
	struct error err;
	struct policy *again = policy_parse(watcher->policy->text, watcher->path, &err);

	if (again)
		install(watcher, again, false);
}

static void *watch(void *argument)
{
	struct watcher *watcher = argument;
	struct pollfd stop = { .fd = watcher->stop_fd, .events = POLLIN };
	bool edited = false;

	for (unsigned round = 1; poll(&stop, 1, (int)watcher->period_ms) <= 0; round++) {
		/* A file that is still being written is not read: half a policy can be valid. */
		if (stamps_changed(&watcher->stamps)) {
			edited = true;
		} else if (edited) {
			load(watcher);
			edited = false;
		} else if (watcher->users_unknown && round % USER_RETRY_PERIODS == 0) {
			retry_users(watcher);
		}
	}
	return NULL;
}

/* The thread blocks every signal: they are the controller's. */
static bool thread_start(struct watcher *watcher)
{
	sigset_t all, before;

	watcher->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (watcher->stop_fd < 0)
		return false;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	int failure = pthread_create(&watcher->thread, NULL, watch, watcher);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (failure) {
		close(watcher->stop_fd);
		watcher->stop_fd = -1;
		errno = failure;
	}
	return !failure;
}

struct watcher *watcher_start(const struct watcher_options *options)
{
	struct watcher *watcher = calloc(1, sizeof(*watcher));

	if (!watcher)
		return NULL;
	snprintf(watcher->path, sizeof(watcher->path), "%s", options->path);
	snprintf(watcher->saved_path, sizeof(watcher->saved_path), "%s", options->saved_path);
	watcher->period_ms = options->period_ms;
	watcher->log = options->log;
	pthread_mutex_init(&watcher->lock, NULL);
	load(watcher);
	if (!thread_start(watcher))
		say(watcher, true, "edits to %s will need a restart: %m", watcher->path);
	return watcher;
}

void watcher_stop(struct watcher *watcher)
{
	struct timespec deadline;

	if (!watcher)
		return;
	if (watcher->stop_fd >= 0) {
		eventfd_write(watcher->stop_fd, 1);
		clock_gettime(CLOCK_REALTIME, &deadline);
		deadline.tv_sec += STOP_SECONDS;
		/* A thread stuck on a dead file server keeps its memory, and its code (-z
		 * nodelete). */
		if (pthread_timedjoin_np(watcher->thread, NULL, &deadline) != 0)
			return;
		close(watcher->stop_fd);
	}
	policy_free(watcher->policy);
	stamps_clear(&watcher->stamps);
	pthread_mutex_destroy(&watcher->lock);
	free(watcher);
}

const struct policy *watcher_hold(struct watcher *watcher)
{
	pthread_mutex_lock(&watcher->lock);
	return watcher->policy;
}

void watcher_release(struct watcher *watcher)
{
	pthread_mutex_unlock(&watcher->lock);
}
