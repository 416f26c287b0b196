/* Work that may stall, such as reading a home folder on NFS, done in a process of its own. */
#pragma once

#include <sys/types.h>

#include "common/deadline.h"

struct child {
	pid_t pid; /* 0 if none was started */
	int output;
};

/* Runs work(context), which reports on standard output, and ends the child when it returns. */
struct child child_start(void (*work)(const void *context), const void *context);

/* Collects the start of the output, as a string, and ends a child that outlasts the deadline. */
void child_finish(struct child child, char *output, size_t size, deadline_t deadline);
