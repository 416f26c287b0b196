/* Each system call and allocation of a login fails in turn. */
#include <stdio.h>

#include "tests/mock/login.h"

/* Even where users without a job are admitted, a fault must not pass for having none. */
static unsigned sweep(struct fault fault, bool v1)
{
	for (fault.number = 1;; fault.number++) {
		const struct outcome *login =
			LOGIN(.fault = fault, .connection = "127.0.0.1 1 127.0.0.1 22",
		              .settings =
		                      "Timeout=1 NoJob=admit ExemptGroups=wheel ExemptUsers=bob");
		const char *place =
			mock_cgroup_of(login->pid, v1 ? "cgroup/devices" : "cgroup/system.slice");

		if (login->session == PAM_SUCCESS && !CHECK_HAS(place, "/step_extern"))
			printf("\nfault %u: %s", fault.number, login->logged);
		if (!login->fault_struck)
			return fault.number;
	}
}

LOGIN_TEST(no_failed_system_call_admits_an_unconfined_login)
{
	JOB(.id = 7, .display = 1);
	JOB(.id = 8, .release = R26_05);
	CHECK(sweep((struct fault){ .kind = FAIL_SYSCALL }, false) > 100);
	mock_reset();
	JOB(.id = 9, .v1 = true);
	CHECK(sweep((struct fault){ .kind = FAIL_SYSCALL }, true) > 100);
}

#ifndef __SANITIZE_ADDRESS__
LOGIN_TEST(no_failed_allocation_admits_an_unconfined_login)
{
	JOB(.id = 7, .display = 1);
	JOB(.id = 8);
	CHECK(sweep((struct fault){ .kind = FAIL_ALLOCATION }, false) > 30);
}
#endif
