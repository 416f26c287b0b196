#include "tests/mock/faults.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/filter.h>
#include <linux/seccomp.h>

#include "common/array.h"

static struct fault armed;
static atomic_uint countdown;
static atomic_int listener = -1;
static volatile bool *report;

static bool strikes(unsigned kind)
{
	if (armed.kind != kind || countdown == 0 || --countdown > 0)
		return false;
	*report = true;
	return true;
}

/* Calls that have no way to fail, and those behind malloc(), which has its own faults. */
static bool can_fail(int call)
{
	static const int sure[] = { SYS_exit,     SYS_exit_group,    SYS_getpid,        SYS_gettid,
		                    SYS_getuid,   SYS_geteuid,       SYS_rt_sigreturn,  SYS_futex,
		                    SYS_brk,      SYS_mmap,          SYS_munmap,        SYS_madvise,
		                    SYS_mprotect, SYS_clock_gettime, SYS_rt_sigprocmask };

	for (size_t i = 0; i < ARRAY_SIZE(sure); i++)
		if (call == sure[i])
			return false;
	return true;
}

static void *supervise(void *unused)
{
	while (listener < 0)
		usleep(100);
	for (;;) {
		struct seccomp_notif call = { 0 };
		struct seccomp_notif_resp verdict = { .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE };

		if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
			continue;
		if (can_fail(call.data.nr) && strikes(FAIL_SYSCALL))
			verdict = (struct seccomp_notif_resp){ .error = -EIO };
		verdict.id = call.id;
		ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &verdict);
	}
	return unused;
}

/* Every system call of this thread and its children then waits for another thread's verdict. */
static void intercept_syscalls(void)
{
	struct sock_filter notify = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
	pthread_t thread;

	if (pthread_create(&thread, NULL, supervise, NULL) != 0 ||
	    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
		abort();
	listener =
		(int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
	                     &(struct sock_fprog){ 1, &notify });
	if (listener < 0)
		abort();
}

void fault_arm(struct fault fault, volatile bool *struck)
{
	armed = fault;
	report = struck;
	if (fault.kind == FAIL_SYSCALL)
		intercept_syscalls();
	countdown = fault.number;
}

void fault_disarm(void)
{
	countdown = 0;
}

/* AddressSanitizer has an allocator of its own. */
#ifndef __SANITIZE_ADDRESS__
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-*)
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size),
	*__libc_realloc(void *old, size_t size);

static bool out_of_memory(void)
{
	return strikes(FAIL_ALLOCATION) && (errno = ENOMEM);
}

__attribute__((visibility("default"))) void *malloc(size_t size)
{
	return out_of_memory() ? NULL : __libc_malloc(size);
}

__attribute__((visibility("default"))) void *calloc(size_t count, size_t size)
{
	return out_of_memory() ? NULL : __libc_calloc(count, size);
}

__attribute__((visibility("default"))) void *realloc(void *old, size_t size)
{
	return out_of_memory() ? NULL : __libc_realloc(old, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-*)
#endif
