/* sguard verify: its options and its report. */
#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/array.h"
#include "common/exempt.h"
#include "common/table.h"
#include "common/units.h"
#include "tools/sguard/commands.h"
#include "tools/sguard/option.h"
#include "tools/sguard/verify/proofs.h"

enum { WAIT_DEFAULT = 60, WAIT_MAX = 86400 };

struct options {
	struct request request;
	const char *user;
	bool json, help;
	char host[HOST_NAME_MAX + 1];
};

static const char usage[] =
	"Usage: sguard verify [OPTION]... [NODE]\n"
	"Runs a small job on NODE, by default this machine, and tries to exceed its limits.\n\n"
	"  -u, --user NAME         the ordinary user to run as; root must name one\n"
	"  -p, --partition NAME    instead of the node's default or first partition\n"
	"  -A, --account NAME      the job's account\n"
	"  -q, --qos NAME          the job's QOS\n"
	"      --reservation NAME  the job's reservation\n"
	"      --wait SECONDS      how long the job may wait to start, from 1 (60)\n"
	"      --json              print JSON\n"
	"  -h, --help              print this help\n\n"
	"Exit status: 0 no proof failed, 1 a proof failed, 2 the job could not run.\n";

static bool parse_wait(const char *text, unsigned *seconds, struct error *err)
{
	uint64_t number;

	if (!number_parse(text, WAIT_MAX, &number, err) || number == 0)
		return fail(err, "--wait takes from 1 to %d seconds, not '%s'", WAIT_MAX, text);
	*seconds = (unsigned)number;
	return true;
}

static bool choose_node(struct options *options, int count, char **names, struct error *err)
{
	if (count > 1 || (count == 1 && (!*names[0] || strpbrk(names[0], ",[]/ \t\n"))))
		return fail(err, "name one node, not a list");
	if (gethostname(options->host, sizeof(options->host)) != 0)
		return fail(err, "cannot read the host name: %m");
	options->host[strcspn(options->host, ".")] = '\0';
	options->request.node = count ? names[0] : options->host;
	return true;
}

static bool parse_options(struct options *options, int argc, char **argv, struct error *err)
{
	static const struct option known[] = {
		{ "user", required_argument, NULL, 'u' },
		{ "partition", required_argument, NULL, 'p' },
		{ "account", required_argument, NULL, 'A' },
		{ "qos", required_argument, NULL, 'q' },
		{ "reservation", required_argument, NULL, 'r' },
		{ "wait", required_argument, NULL, 'w' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};

	for (int option; (option = getopt_long(argc, argv, ":u:p:A:q:h", known, NULL)) != -1;) {
		switch (option) {
		case 'u':
			options->user = optarg;
			break;
		case 'p':
			options->request.partition = optarg;
			break;
		case 'A':
			options->request.account = optarg;
			break;
		case 'q':
			options->request.qos = optarg;
			break;
		case 'r':
			options->request.reservation = optarg;
			break;
		case 'w':
			if (!parse_wait(optarg, &options->request.wait_seconds, err))
				return false;
			break;
		case 'j':
			options->json = true;
			break;
		case 'h':
			options->help = true;
			break;
		default:
			return option_fail(option, argv, err);
		}
	}
	return choose_node(options, argc - optind, argv + optind, err);
}

/* Under sudo the caller would be a poor default: admins are exempt from the login module. */
static bool choose_user(const char *name, const struct passwd **user, struct error *err)
{
	*user = name ? getpwnam(name) : getpwuid(getuid());
	if (!*user)
		return name ? fail(err, "there is no user '%s'", name)
		            : fail(err, "uid %u has no name", getuid());
	if ((*user)->pw_uid == 0)
		return fail(err, "root is never confined; name an ordinary user with --user");
	if (getuid() != 0 && getuid() != (*user)->pw_uid)
		return fail(err, "only root can verify as another user");
	return true;
}

/* Another node's settings cannot be read from here. Broken ones exempt nobody. */
static const char *find_exemption(const struct options *options, const struct passwd *user)
{
	struct login_settings settings = { 0 };
	const char *key = NULL;
	struct error ignored;

	if (strcmp(options->request.node, options->host) == 0 &&
	    exempt_read_settings(&settings, LOGIN_SETTINGS_PATH, &ignored))
		key = exempt_by(&settings, user, &ignored);
	login_settings_free(&settings);
	return key;
}

/* Holds back the signals that would end us; the descriptor is readable while one is pending. */
static int defer_interrupts(sigset_t *held)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

	sigemptyset(held);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		struct sigaction action;

		if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(held, signals[i]);
	}
	sigprocmask(SIG_BLOCK, held, NULL);
	return signalfd(-1, held, SFD_CLOEXEC);
}

/* Returns how many proofs failed. */
static unsigned report(const struct trial *trial, const struct verdict *verdicts, bool json)
{
	enum { NODE, USER, PROOF, RESULT, DETAIL };
	static const struct column columns[] = {
		[NODE] = { "node", NULL, SCOLS_JSON_STRING, 0 },
		[USER] = { "user", NULL, SCOLS_JSON_STRING, 0 },
		[PROOF] = { "proof", "PROOF", SCOLS_JSON_STRING, 0 },
		[RESULT] = { "result", "RESULT", SCOLS_JSON_STRING, 0 },
		[DETAIL] = { "detail", "DETAIL", SCOLS_JSON_STRING, SCOLS_FL_WRAP },
	};
	static const struct {
		const char *word, *color;
	} looks[] = {
		[SKIPPED] = { "skipped", "brown" },
		[PASSED] = { "passed", "green" },
		[FAILED] = { "failed", "red" },
	};
	struct table table = table_create("proofs", columns, ARRAY_SIZE(columns), json);
	const char *node = trial->request.node, *user = trial->runner.user->pw_name;
	unsigned counts[ARRAY_SIZE(looks)] = { 0 };
	struct error summary;

	for (size_t i = 0; i < PROOF_COUNT; i++) {
		struct libscols_line *row = table_add_row(&table);
		enum outcome outcome = verdicts[i].outcome;

		table_set(&table, row, NODE, "%s", node);
		table_set(&table, row, USER, "%s", user);
		table_set(&table, row, PROOF, "%s", proof_names[i]);
		scols_cell_set_color(table_set(&table, row, RESULT, "%s", looks[outcome].word),
		                     looks[outcome].color);
		table_set(&table, row, DETAIL, "%s", verdicts[i].detail.text);
		counts[outcome]++;
	}
	table_finish(&table);
	error_set(&summary, "%s, as %s: %u passed, %u failed, %u skipped.%s", node, user,
	          counts[PASSED], counts[FAILED], counts[SKIPPED],
	          counts[FAILED] ? " 'sguard check' on the node names the cause." : "");
	if (!json)
		printf("\n%s\n", summary.text);
	return counts[FAILED];
}

static int verify(struct trial *trial, bool json)
{
	struct verdict verdicts[PROOF_COUNT];
	struct error err, leftover;
	sigset_t held;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	if (!trial_begin(trial, &err)) {
		warnx("%s", err.text);
		return SGUARD_FAILED;
	}
	trial->runner.interrupt = defer_interrupts(&held);
	bool ran = proofs_run(trial, verdicts, &err);

	if (!trial_clean_up(trial, &leftover))
		warnx("cannot cancel the jobs named %s: %s", trial->name, leftover.text);
	sigprocmask(SIG_UNBLOCK, &held, NULL);

	unsigned failed = report(trial, verdicts, json);

	if (ran)
		return failed ? SGUARD_FOUND : SGUARD_OK;
	fflush(stdout);
	warnx("%s", err.text);
	return SGUARD_FAILED;
}

int verify_main(int argc, char **argv)
{
	struct options options = { .request.wait_seconds = WAIT_DEFAULT };
	struct trial trial = { .runner.interrupt = -1 };
	struct error err;

	if (!parse_options(&options, argc, argv, &err) ||
	    (!options.help && !choose_user(options.user, &trial.runner.user, &err))) {
		warnx("%s", err.text);
		return SGUARD_FAILED;
	}
	if (options.help) {
		fputs(usage, stdout);
		return SGUARD_OK;
	}
	trial.request = options.request;
	trial.request.exemption = find_exemption(&options, trial.runner.user);
	return verify(&trial, options.json);
}
