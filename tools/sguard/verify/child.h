/* Commands run as the user under test, whose output is read with a deadline. */
#pragma once

#include <pwd.h>
#include <stddef.h>
#include <sys/types.h>

#include "common/error.h"

/* Starts the lines meant for us. Others come from login scripts, Slurm's notices and errors. */
#define REPLY_MARK "@sguard "

enum { REPLY_MAX = 8192 };

enum hearing { HEARD_REPLY, HEARD_END, HEARD_NOTHING };

struct runner {
	const struct passwd *user;
	int interrupt; /* a descriptor that ends every wait once it is readable, or -1 */
};

struct child {
	const char *name;
	pid_t pid; /* 0 before the start and after the stop */
	int input, output, interrupt;
	char reply[REPLY_MAX]; /* the latest marked line, without the mark */
	char chatter[320];     /* the end of the other lines */
	char unread[REPLY_MAX];
	size_t unread_length;
};

bool child_start(struct child *child, const struct runner *runner, const char *const argv[],
                 struct error *err);

/* A child that is gone shows at the next child_hear(). */
void child_tell(struct child *child, const char *text);

/* Waits for the next marked line. */
enum hearing child_hear(struct child *child, unsigned seconds);

/* Why a reply did not come, in the child's own words if it had any. Returns false. */
bool child_explain(const struct child *child, enum hearing heard, struct error *err);

/* Closes the input, allows that long for the end and kills what is left. True on exit status 0. */
bool child_stop(struct child *child, unsigned seconds);
