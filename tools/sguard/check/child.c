#include "tools/sguard/check/child.h"

#include <err.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/sguard/commands.h"

static _Noreturn void run(bool (*ask)(const void *), const void *subject, unsigned seconds, int fd)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGALRM, SIG_DFL);
	alarm(seconds);
	/* libslurm parses with regular expressions, which are several times slower in UTF-8. */
	setlocale(LC_CTYPE, "C");
	bool ok = dup2(fd, STDOUT_FILENO) >= 0 && dup2(fd, STDERR_FILENO) >= 0 && ask(subject);

	fflush(NULL);
	_exit(!ok);
}

bool child_ask(struct pool *pool, bool (*ask)(const void *subject), const void *subject,
               unsigned seconds, char **output)
{
	int fd = memfd_create("answer", MFD_CLOEXEC);
	int status;

	fflush(NULL);
	signal(SIGCHLD, SIG_DFL);
	pid_t pid = fd < 0 ? -1 : fork();

	if (pid == 0)
		run(ask, subject, seconds, fd);
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		err(SGUARD_FAILED, "cannot run a child process");
	off_t size = lseek(fd, 0, SEEK_END);

	if (size < 0 ||
	    pread(fd, *output = pool_alloc(pool, (size_t)size + 1), (size_t)size, 0) < 0)
		err(SGUARD_FAILED, "cannot read a child's answer");
	close(fd);
	return status == 0;
}
