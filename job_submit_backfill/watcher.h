/*
 * Keeps the policy current. A thread of its own reads files and looks up users, so that no
 * submission ever waits for a disk or a directory server.
 */
#pragma once

#include "job_submit_backfill/policy.h"

struct watcher;

struct watcher_options {
	const char *path;
	const char *saved_path; /* the last good policy, for a restart while the file is broken */
	unsigned period_ms;
	void (*log)(bool is_error, const char *text);
};

/* Loads the policy before it returns. NULL only if memory runs out. */
struct watcher *watcher_start(const struct watcher_options *options);
void watcher_stop(struct watcher *watcher);

/* The policy, or NULL if there is none. One thread holds it, until watcher_release(). */
const struct policy *watcher_hold(struct watcher *watcher);
void watcher_release(struct watcher *watcher);
