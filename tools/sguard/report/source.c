#include "tools/sguard/report/source.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/alloc.h"
#include "tools/sguard/report/columns.h"
#include "tools/sguard/report/progress.h"

static void tell_malformed(const char *message)
{
	progress_clear();
	warnx("%s", message);
}

static void tell_progress(size_t jobs)
{
	progress_show("Reading: %zu jobs", jobs);
}

static bool read_and_close(struct history *history, FILE *file, const char *name, struct error *err)
{
	const struct history_source source = { file, name, tell_malformed, tell_progress };
	bool ok = history_read(history, &source, err);

	fclose(file);
	return ok;
}

static bool start(const char *const *argv, int output, pid_t *child, struct error *err)
{
	char *const *words;
	posix_spawn_file_actions_t actions;

	/* posix_spawnp() writes to no argument, whatever its type says. */
	memcpy(&words, &argv, sizeof(words));
	if (posix_spawn_file_actions_init(&actions) != 0)
		return fail(err, "%m");
	errno = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	if (!errno)
		errno = posix_spawnp(child, argv[0], &actions, NULL, words, environ);
	bool ok = !errno ||
	          fail(err, "cannot run %s: %m; a history saved as text can be named instead",
	               argv[0]);

	posix_spawn_file_actions_destroy(&actions);
	return ok;
}

static bool read_command(struct history *history, const char *const *argv, const char *name,
                         struct error *err)
{
	int ends[2], status;
	pid_t child = 0;

	if (pipe2(ends, O_CLOEXEC) != 0)
		return fail(err, "cannot make a pipe: %m");
	FILE *file = alloc_check(fdopen(ends[0], "r"));
	bool ok = start(argv, ends[1], &child, err);

	close(ends[1]);
	if (!ok) {
		fclose(file);
		return false;
	}
	ok = read_and_close(history, file, name, err);
	if (waitpid(child, &status, 0) < 0)
		return fail(err, "cannot wait for %s: %m", basename(argv[0]));
	/* SIGPIPE only means that the reading stopped first, for the reason in err. */
	if (status == 0 || (!ok && WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE))
		return ok;
	return fail(err, "%s failed, so there is no history to report on", basename(argv[0]));
}

bool source_read_file(struct history *history, const char *path, struct error *err)
{
	if (fnmatch("*.gz", path, 0) == 0)
		return read_command(history,
		                    (const char *const[]){ "gzip", "-dcf", "--", path, NULL }, path,
		                    err);
	FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");

	if (!file)
		return fail(err, "cannot open %s: %m", path);
	return read_and_close(history, file, file == stdin ? "standard input" : path, err);
}

bool source_read_sacct(struct history *history, const char *since, const char *until,
                       struct error *err)
{
	static const char program[] = SLURM_BINDIR "/sacct", format[] = SACCT_FORMAT;
	const char *const argv[] = {
		program, "--allusers", "--duplicates", "--parsable2", "--noconvert", "--starttime",
		since,   "--endtime",  until,          "--format",    format,        NULL,
	};

	/* Epoch seconds do not jump when summer time begins or ends. */
	if (setenv("SLURM_TIME_FORMAT", "%s", 1) != 0)
		return fail(err, "%m");
	if (isatty(STDERR_FILENO))
		fputs("Asking sacct...\n", stderr);
	return read_command(history, argv, "sacct", err);
}
