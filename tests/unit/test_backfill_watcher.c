#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "job_submit_backfill/watcher.h"
#include "tests/unit/unit.h"

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t log_grew = PTHREAD_COND_INITIALIZER;
static char last_line[1024];

static void remember(bool is_error, const char *text)
{
	pthread_mutex_lock(&log_lock);
	snprintf(last_line, sizeof(last_line), "%s%s", is_error ? "error: " : "", text);
	pthread_cond_signal(&log_grew);
	pthread_mutex_unlock(&log_lock);
}

static void await_line(const char *words)
{
	struct timespec deadline = { .tv_sec = time(NULL) + 60 };

	pthread_mutex_lock(&log_lock);
	while (!strstr(last_line, words) &&
	       !pthread_cond_timedwait(&log_grew, &log_lock, &deadline))
		continue;
	CHECK_HAS(last_line, words);
	last_line[0] = '\0';
	pthread_mutex_unlock(&log_lock);
}

static struct watcher *start(void)
{
	struct watcher *watcher =
		watcher_start(&(struct watcher_options){ "policy", "saved", 2, remember });

	REQUIRE(watcher);
	return watcher;
}

static void edit(const char *path, const char *key, unsigned minutes)
{
	unit_write("new", "PartitionName=a %s=%u MaxInteractiveTime=%u\n", key, minutes, minutes);
	REQUIRE(rename("new", path) == 0);
}

static uint32_t default_time(struct watcher *watcher)
{
	uint32_t minutes = policy_settings(watcher_hold(watcher), "a")->default_time;

	watcher_release(watcher);
	return minutes;
}

TEST(a_policy_is_followed_from_creation_to_removal)
{
	struct watcher *watcher = start();

	await_line("there is no policy");
	edit("policy", "DefaultTime", 5);
	await_line("loaded");
	CHECK_INT(default_time(watcher), 5);
	unlink("policy");
	await_line("there is no policy");
	CHECK_INT(default_time(watcher), 0);
	CHECK(access("saved", F_OK) != 0);
	watcher_stop(watcher);
}

TEST(the_last_good_policy_outlives_a_broken_edit_and_a_restart)
{
	edit("part", "DefaultTime", 5);
	unit_write("policy", "Include part\n");
	struct watcher *watcher = start();

	edit("part", "Broken", 6);
	await_line("error: part:1: unknown key");
	CHECK_INT(default_time(watcher), 5);
	watcher_stop(watcher);

	unlink("part");
	watcher = start();
	await_line("the last good policy stays");
	CHECK_INT(default_time(watcher), 5);
	edit("part", "DefaultTime", 7);
	await_line("loaded");
	CHECK_INT(default_time(watcher), 7);
	watcher_stop(watcher);
}

static atomic_bool reading;
static atomic_uint torn;

static void *read_on(void *watcher)
{
	while (reading) {
		const struct settings *settings = policy_settings(watcher_hold(watcher), "a");

		torn += !settings->default_time ||
		        settings->default_time != settings->max_interactive_time;
		watcher_release(watcher);
		usleep(50);
	}
	return NULL;
}

TEST(readers_always_see_one_whole_policy)
{
	pthread_t readers[4];

	edit("policy", "DefaultTime", 1);
	struct watcher *watcher = start();

	await_line("loaded");
	reading = true;
	for (size_t i = 0; i < 4; i++)
		REQUIRE(pthread_create(&readers[i], NULL, read_on, watcher) == 0);
	for (unsigned minutes = 2; minutes <= 40; minutes++) {
		edit("policy", "DefaultTime", minutes);
		await_line("loaded");
	}
	reading = false;
	for (size_t i = 0; i < 4; i++)
		pthread_join(readers[i], NULL);
	CHECK_INT(torn, 0);
	watcher_stop(watcher);
}
