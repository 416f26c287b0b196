/* One login through real libpam and the built module, in a process of its own. */
#pragma once

#include <limits.h>
#include <sys/resource.h>

#include <security/pam_appl.h>

#include "tests/mock/faults.h"
#include "tests/mock/node.h"
#include "tests/unit/unit.h"

enum { NOT_RUN = -1 };

/* Zeroes give a login by alice with both phases and no settings but the mock's folders. */
struct attempt {
	const char *user, *settings, *connection, *argument;
	bool skip_account, silent;
	struct fault fault;
};

struct outcome {
	int account, session;
	pid_t pid;
	char told[2048], logged[2048], environment[2048]; /* a line for each item */
	char cgroup[PATH_MAX]; /* on cgroup v2, where the login was put, or "" */
	rlim_t resident_limit, virtual_limit;
	int descriptors_leaked;
	bool fault_struck;
};

/* The result lasts until the next call. */
const struct outcome *mock_login(struct attempt attempt);

#define LOGIN(...) mock_login((struct attempt){ __VA_ARGS__ })
#define JOB(...) mock_start((struct mock_job){ __VA_ARGS__ })
#define LOGIN_TEST(name)                                                                           \
	static void name##_body(void);                                                             \
	TEST(name)                                                                                 \
	{                                                                                          \
		mock_reset();                                                                      \
		name##_body();                                                                     \
	}                                                                                          \
	static void name##_body(void)
