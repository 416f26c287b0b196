/* sguard strays: its options, whose processes count, and its table. */
#include <err.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/array.h"
#include "common/exempt.h"
#include "common/table.h"
#include "common/units.h"
#include "tools/sguard/commands.h"
#include "tools/sguard/option.h"
#include "tools/sguard/strays/walk.h"

struct options {
	const char *user;
	uid_t uid; /* of that user */
	bool all, json, help;
};

static const char usage[] =
	"Usage: sguard strays [OPTION]...\n"
	"Lists users' processes on this machine that are outside any job. It changes nothing.\n\n"
	"  -u, --user NAME  only this user's, even if exempt or a system account\n"
	"  -a, --all        also those of users whom slurm_cgroup.conf exempts\n"
	"      --json       print JSON\n"
	"  -h, --help       print this help\n\n"
	"Exit status: 0 there are none, 1 there are some, 2 it could not look.\n";

enum {
	USER,
	UID,
	PID,
	AGE,
	AGE_SECONDS,
	CPU,
	CPU_SECONDS,
	MEMORY,
	MEMORY_BYTES,
	CGROUP,
	CGROUP_BYTES,
	COMMAND
};

static const struct column columns[] = {
	[USER] = { "user", "USER", SCOLS_JSON_STRING, 0 },
	[UID] = { "uid", NULL, SCOLS_JSON_NUMBER, 0 },
	[PID] = { "pid", "PID", SCOLS_JSON_NUMBER, SCOLS_FL_RIGHT },
	[AGE] = { NULL, "AGE", SCOLS_JSON_STRING, SCOLS_FL_RIGHT },
	[AGE_SECONDS] = { "age_seconds", NULL, SCOLS_JSON_NUMBER, 0 },
	[CPU] = { NULL, "CPU", SCOLS_JSON_STRING, SCOLS_FL_RIGHT },
	[CPU_SECONDS] = { "cpu_seconds", NULL, SCOLS_JSON_NUMBER, 0 },
	[MEMORY] = { NULL, "MEMORY", SCOLS_JSON_STRING, SCOLS_FL_RIGHT },
	[MEMORY_BYTES] = { "memory_bytes", NULL, SCOLS_JSON_NUMBER, 0 },
	[CGROUP] = { "cgroup", "CGROUP", SCOLS_JSON_STRING, 0 },
	[CGROUP_BYTES] = { "cgroup_memory_bytes", NULL, SCOLS_JSON_NUMBER, 0 },
	[COMMAND] = { "command", "COMMAND", SCOLS_JSON_STRING, SCOLS_FL_TRUNC },
};

static bool parse_options(struct options *options, int argc, char **argv, struct error *err)
{
	static const struct option known[] = {
		{ "user", required_argument, NULL, 'u' },
		{ "all", no_argument, NULL, 'a' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};

	for (int option; (option = getopt_long(argc, argv, ":u:ah", known, NULL)) != -1;) {
		if (option == '?' || option == ':')
			return option_fail(option, argv, err);
		options->user = option == 'u' ? optarg : options->user;
		options->all |= option == 'a';
		options->json |= option == 'j';
		options->help |= option == 'h';
	}
	if (optind < argc)
		return fail(err, "unexpected '%s': strays looks only at this machine",
		            argv[optind]);
	if (!options->user)
		return true;
	const struct passwd *user = getpwnam(options->user);

	if (!user)
		return fail(err, "there is no user '%s'", options->user);
	options->uid = user->pw_uid;
	return true;
}

/* Debian's slurm account, systemd's dynamic users and nobody. People may have such uids too. */
static bool is_daemon(const struct passwd *user)
{
	const char *shell = basename(user->pw_shell);

	return user->pw_uid >= 60000 && user->pw_uid <= 65535 &&
	       (strcmp(shell, "nologin") == 0 || strcmp(shell, "false") == 0);
}

/* user is NULL for a uid that has no account. */
static bool is_wanted(const struct options *options, const struct login_settings *settings,
                      const struct passwd *user)
{
	struct error ignored;

	if (options->user)
		return user && user->pw_uid == options->uid;
	return !user ||
	       (!is_daemon(user) && (options->all || !exempt_by(settings, user, &ignored)));
}

static int by_user(const void *a, const void *b)
{
	const struct process *first = &((const struct stray *)a)->process;
	const struct process *second = &((const struct stray *)b)->process;

	if (first->uid != second->uid)
		return first->uid < second->uid ? -1 : 1;
	return first->pid - second->pid;
}

static struct unit_text clock_format(uint64_t seconds)
{
	struct unit_text clock;

	snprintf(clock.text, sizeof(clock.text), "%" PRIu64 ":%02u:%02u", seconds / 3600,
	         (unsigned)(seconds / 60 % 60), (unsigned)(seconds % 60));
	return clock;
}

static void add_row(const struct table *table, const struct stray *stray, const char *user)
{
	const struct process *process = &stray->process;
	struct libscols_line *row = table_add_row(table);
	uint64_t hertz = (uint64_t)sysconf(_SC_CLK_TCK), cpu = process->cpu_ticks / hertz;
	uint64_t bytes = process->resident_pages * (uint64_t)sysconf(_SC_PAGESIZE);
	struct timespec uptime;
	char command[512];

	clock_gettime(CLOCK_BOOTTIME, &uptime);
	uint64_t age = (uint64_t)uptime.tv_sec - process->start_ticks / hertz;

	process_command(process, command, sizeof(command));
	table_set(table, row, USER, "%s", user);
	table_set(table, row, UID, "%u", process->uid);
	table_set(table, row, PID, "%d", process->pid);
	table_set(table, row, AGE, "%s", clock_format(age).text);
	table_set(table, row, AGE_SECONDS, "%" PRIu64, age);
	table_set(table, row, CPU, "%s", clock_format(cpu).text);
	table_set(table, row, CPU_SECONDS, "%" PRIu64, cpu);
	table_set(table, row, MEMORY, "%" PRIu64 "M", (bytes + (1 << 20) - 1) >> 20);
	table_set(table, row, MEMORY_BYTES, "%" PRIu64, bytes);
	table_set(table, row, CGROUP, "%s", stray->cgroup);
	if (stray->cgroup_bytes)
		table_set(table, row, CGROUP_BYTES, "%" PRIu64, stray->cgroup_bytes);
	table_set(table, row, COMMAND, "%s", command);
}

/* Returns how many it listed. Sorted by user, so that each costs one directory lookup. */
static size_t report(const struct options *options, const struct login_settings *settings,
                     struct strays *strays)
{
	struct table table = table_create("strays", columns, ARRAY_SIZE(columns), options->json);
	char name[256] = "";
	size_t listed = 0;
	bool wanted = false;

	if (strays->count)
		qsort(strays->items, strays->count, sizeof(*strays->items), by_user);
	for (size_t i = 0; i < strays->count; i++) {
		uid_t uid = strays->items[i].process.uid;

		if (i == 0 || uid != strays->items[i - 1].process.uid) {
			const struct passwd *user = getpwuid(uid);

			if (user)
				snprintf(name, sizeof(name), "%s", user->pw_name);
			else
				snprintf(name, sizeof(name), "%u", uid);
			wanted = is_wanted(options, settings, user);
		}
		if (wanted)
			add_row(&table, &strays->items[i], name);
		listed += wanted;
	}
	table_finish(&table);
	return listed;
}

int strays_main(int argc, char **argv)
{
	struct login_settings settings = { 0 };
	struct options options = { 0 };
	struct strays strays = { 0 };
	struct error err;
	int status = SGUARD_OK;
	bool ok = parse_options(&options, argc, argv, &err);

	if (ok && options.help) {
		fputs(usage, stdout);
	} else if (ok &&
	           (options.all || exempt_read_settings(&settings, LOGIN_SETTINGS_PATH, &err)) &&
	           strays_find(&strays, options.user ? options.uid : FIRST_USER_UID, &err)) {
		status = report(&options, &settings, &strays) ? SGUARD_FOUND : SGUARD_OK;
	} else {
		warnx("%s", err.text);
		status = SGUARD_FAILED;
	}
	strays_free(&strays);
	login_settings_free(&settings);
	return status;
}
