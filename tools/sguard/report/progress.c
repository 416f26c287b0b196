#include "tools/sguard/report/progress.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* A terminal gets one line that changes; a log gets a new one now and then. */
enum { QUIET_MS = 500, TERMINAL_MS = 100, LOG_MS = 2000 };

static int64_t due;
static bool line_is_open;

void progress_clear(void)
{
	if (line_is_open)
		fputs("\r\033[K", stderr);
	line_is_open = false;
}

void progress_show(const char *format, ...)
{
	struct timespec clock;
	va_list args;

	clock_gettime(CLOCK_MONOTONIC, &clock);
	int64_t now = (int64_t)clock.tv_sec * 1000 + clock.tv_nsec / 1000000;

	if (!due)
		due = now + QUIET_MS;
	if (now < due)
		return;
	progress_clear();
	line_is_open = isatty(STDERR_FILENO);
	due = now + (line_is_open ? TERMINAL_MS : LOG_MS);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputs(line_is_open ? "..." : "...\n", stderr);
}
