#include "tools/sguard/verify/child.h"

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/array.h"
#include "common/deadline.h"

/* SBATCH_* and the like would change the job, and root's variables are not the user's to see. */
static bool clean_environment(const struct passwd *user)
{
	static const struct {
		const char *name;
		bool personal;
	} kept[] = {
		{ "PATH", false },         { "LD_LIBRARY_PATH", false },
		{ "SLURM_CONF", false },   { "SLURM_CONF_SERVER", false },
		{ "SSH_AUTH_SOCK", true }, { "KRB5CCNAME", true },
	};
	const char *values[ARRAY_SIZE(kept)];

	for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
		values[i] =
			kept[i].personal && getuid() != user->pw_uid ? NULL : getenv(kept[i].name);
	environ = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
		if (values[i] && setenv(kept[i].name, values[i], 1) != 0)
			return false;
	return setenv("HOME", user->pw_dir, 1) == 0 && setenv("USER", user->pw_name, 1) == 0 &&
	       setenv("LOGNAME", user->pw_name, 1) == 0;
}

/* The user's ssh configuration can run commands, which must not inherit what root had open. */
static bool seal_descriptors(void)
{
	DIR *dir = opendir("/proc/self/fd");

	if (!dir)
		return false;
	for (const struct dirent *entry; (entry = readdir(dir));) {
		long fd = strtol(entry->d_name, NULL, 10);

		if (fd > STDERR_FILENO)
			fcntl((int)fd, F_SETFD, FD_CLOEXEC);
	}
	return closedir(dir) == 0;
}

static bool become(const struct passwd *user)
{
	return getuid() == user->pw_uid || (initgroups(user->pw_name, user->pw_gid) == 0 &&
	                                    setgid(user->pw_gid) == 0 && setuid(user->pw_uid) == 0);
}

/* Its own session keeps the child off our terminal. If we are killed, srun gives up its job. */
static _Noreturn void execute(const struct passwd *user, const char *const argv[], int input,
                              int output)
{
	union {
		const char *const *given;
		char *const *wanted;
	} arguments = { argv };
	sigset_t none;

	sigemptyset(&none);
	if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(output, STDERR_FILENO) >= 0 && setsid() >= 0 && chdir("/") == 0 &&
	    seal_descriptors() && clean_environment(user) && become(user) &&
	    prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && signal(SIGPIPE, SIG_DFL) != SIG_ERR &&
	    sigprocmask(SIG_SETMASK, &none, NULL) == 0)
		execvp(argv[0], arguments.wanted);
	dprintf(output, "cannot run %s as %s: %m\n", argv[0], user->pw_name);
	_exit(127);
}

bool child_start(struct child *child, const struct runner *runner, const char *const argv[],
                 struct error *err)
{
	int input[2] = { -1, -1 }, output[2] = { -1, -1 };
	pid_t pid = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 ? fork() : -1;

	if (pid == 0)
		execute(runner->user, argv, input[0], output[1]);
	*child = (struct child){ .name = argv[0], .input = input[1], .output = output[0] };
	child->interrupt = runner->interrupt;
	if (pid > 0) {
		child->pid = pid;
	} else {
		error_set(err, "cannot start %s: %m", argv[0]);
		close(input[1]);
		close(output[0]);
	}
	close(input[0]);
	close(output[1]);
	return pid > 0;
}

void child_tell(struct child *child, const char *text)
{
	dprintf(child->input, "%s", text);
}

static void remember(struct child *child, const char *line)
{
	char joined[sizeof(child->chatter) + REPLY_MAX + 1];
	int length = snprintf(joined, sizeof(joined), "%s%s%s", child->chatter,
	                      *child->chatter ? " " : "", line);
	size_t kept = strnlen(joined, sizeof(child->chatter) - 1);

	memcpy(child->chatter, joined + length - kept, kept + 1);
}

/* Takes lines off the buffer up to the first reply. One that fills the buffer counts as whole. */
static bool take_reply(struct child *child, bool ended)
{
	while (child->unread_length > 0) {
		char *end = memchr(child->unread, '\n', child->unread_length);
		char line[REPLY_MAX];

		if (!end && !ended && child->unread_length < sizeof(child->unread) - 1)
			break;
		size_t length = end ? (size_t)(end - child->unread) + 1 : child->unread_length;

		memcpy(line, child->unread, length);
		line[length] = '\0';
		line[strcspn(line, "\r\n")] = '\0';
		child->unread_length -= length;
		memmove(child->unread, child->unread + length, child->unread_length);

		/* A login script may have left its last line unfinished. */
		const char *mark = strstr(line, REPLY_MARK);

		if (mark) {
			snprintf(child->reply, sizeof(child->reply), "%s",
			         mark + strlen(REPLY_MARK));
			return true;
		}
		if (*line)
			remember(child, line);
	}
	return false;
}

static enum hearing hear_until(struct child *child, deadline_t deadline)
{
	struct pollfd fds[] = { { child->output, POLLIN, 0 }, { child->interrupt, POLLIN, 0 } };
	bool ended = false;

	while (!take_reply(child, ended)) {
		int left = deadline_left(deadline);

		if (ended)
			return HEARD_END;
		if (left <= 0 || poll(fds, ARRAY_SIZE(fds), left) <= 0 || fds[1].revents)
			return HEARD_NOTHING;
		ssize_t count = read(child->output, child->unread + child->unread_length,
		                     sizeof(child->unread) - 1 - child->unread_length);

		ended = count <= 0;
		child->unread_length += ended ? 0 : (size_t)count;
	}
	return HEARD_REPLY;
}

enum hearing child_hear(struct child *child, unsigned seconds)
{
	return hear_until(child, deadline_in(INT64_C(1000) * seconds));
}

bool child_explain(const struct child *child, enum hearing heard, struct error *err)
{
	if (heard == HEARD_NOTHING)
		return fail(err, "%s did not answer in time%s%s", child->name,
		            *child->chatter ? ": " : "", child->chatter);
	if (*child->chatter)
		return fail(err, "%s", child->chatter);
	return fail(err, "%s ended without an answer", child->name);
}

bool child_stop(struct child *child, unsigned seconds)
{
	deadline_t deadline = deadline_in(INT64_C(1000) * seconds);
	enum hearing heard;
	siginfo_t end = { 0 };

	if (child->pid == 0)
		return false;
	close(child->input);
	do
		heard = hear_until(child, deadline);
	while (heard == HEARD_REPLY);
	/* The output closes a moment before the exit. */
	while (heard == HEARD_END && deadline_left(deadline) > 0 &&
	       waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
	       !end.si_pid)
		poll(NULL, 0, 1);
	kill(child->pid, SIGKILL);
	kill(-child->pid, SIGKILL);
	waitid(P_PID, (id_t)child->pid, &end, WEXITED);
	close(child->output);
	child->pid = 0;
	return end.si_code == CLD_EXITED && end.si_status == 0;
}
