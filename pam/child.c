#include "pam/child.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

struct child child_start(void (*work)(const void *context), const void *context)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return (struct child){ 0 };
	pid_t pid = fork();

	if (pid == 0) {
		/* By way of a copy, as the pipe may itself be one of the standard descriptors. */
		int output = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

		if (dup2(output, STDOUT_FILENO) >= 0 &&
		    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO) >= 0)
			work(context);
		_exit(0);
	}
	close(ends[1]);
	if (pid > 0)
		return (struct child){ pid, ends[0] };
	close(ends[0]);
	return (struct child){ 0 };
}

void child_finish(struct child child, char *output, size_t size, deadline_t deadline)
{
	size_t length = 0;
	ssize_t count = -1;

	while (child.pid && length < size - 1 && deadline_await(child.output, deadline) &&
	       (count = read(child.output, output + length, size - 1 - length)) > 0)
		length += (size_t)count;
	output[length] = '\0';
	if (!child.pid)
		return;
	close(child.output);
	if (count != 0)
		kill(child.pid, SIGKILL);
	/* One that is stuck in the kernel does not die at once, and is left for init to reap. */
	waitpid(child.pid, NULL, count == 0 ? 0 : WNOHANG);
}
