/* Moments on the monotonic clock, in milliseconds. */
#pragma once

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef int64_t deadline_t;

static inline deadline_t deadline_in(int64_t milliseconds)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000 + milliseconds;
}

static inline int deadline_left(deadline_t deadline)
{
	int64_t left = deadline - deadline_in(0);

	return left > 0 ? (int)left : 0;
}

/* Waits until fd can be read. errno is ETIMEDOUT if the deadline comes first. */
static inline bool deadline_await(int fd, deadline_t deadline)
{
	struct pollfd watch = { .fd = fd, .events = POLLIN };
	int ready;

	do
		ready = poll(&watch, 1, deadline_left(deadline));
	while (ready < 0 && errno == EINTR);
	if (ready == 0)
		errno = ETIMEDOUT;
	return ready > 0;
}
