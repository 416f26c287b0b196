/* Makes one system call or one allocation of the calling thread fail. */
#pragma once

#include <stdbool.h>

struct fault {
	enum { NO_FAULT, FAIL_SYSCALL, FAIL_ALLOCATION } kind;
	unsigned number; /* counted from 1 */
};

/* Sets *struck, which may be shared with other processes, when the fault happens. */
void fault_arm(struct fault fault, volatile bool *struck);
void fault_disarm(void);
