/* sguard report: read the history, work out the site, replay each pool, print. */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/slurm_conf.h"
#include "tools/sguard/commands.h"
#include "tools/sguard/option.h"
#include "tools/sguard/report/defaults.h"
#include "tools/sguard/report/progress.h"
#include "tools/sguard/report/report.h"
#include "tools/sguard/report/source.h"

static const char help[] =
	"Usage: sguard report [OPTION]... [FILE]\n"
	"Shows what past jobs asked for and used, replays them under other defaults in a\n"
	"model of backfill, and prints the policy lines that did best.\n"
	"FILE is saved output of sacct --parsable2, an SWF trace, or - for standard input.\n"
	"Without it, sacct is run and this cluster's slurm.conf and policy are read.\n"
	"\n"
	"  -S, --since TIME    where sacct starts (now-30days)\n"
	"  -E, --until TIME    where sacct ends (now)\n"
	"      --slurm-conf FILE\n"
	"                      the cluster's slurm.conf\n"
	"      --policy FILE   the policy that the jobs ran under (the one beside slurm.conf)\n"
	"      --try FILE      also replay this policy\n"
	"      --json          print JSON\n"
	"  -h, --help          print this\n";

struct options {
	const char *file, *since, *until, *config, *policy, *own;
	bool json, help;
	char beside_config[PATH_MAX];
};

struct inputs {
	struct history history;
	struct site site;
	struct policy *current, *own;
};

static bool parse_options(int argc, char **argv, struct options *options, struct error *err)
{
	static const struct option known[] = {
		{ "since", required_argument, NULL, 'S' },
		{ "until", required_argument, NULL, 'E' },
		{ "slurm-conf", required_argument, NULL, 'c' },
		{ "policy", required_argument, NULL, 'p' },
		{ "try", required_argument, NULL, 't' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};

	for (int option; (option = getopt_long(argc, argv, ":S:E:h", known, NULL)) != -1;) {
		if (option == 'S')
			options->since = optarg;
		else if (option == 'E')
			options->until = optarg;
		else if (option == 'c')
			options->config = optarg;
		else if (option == 'p')
			options->policy = optarg;
		else if (option == 't')
			options->own = optarg;
		else if (option == 'j')
			options->json = true;
		else if (option == 'h')
			options->help = true;
		else
			return option_fail(option, argv, err);
	}
	if (argc - optind > 1)
		return fail(err,
		            "one file at a time; 'cat FILE... | sguard report -' joins sacct's");
	options->file = argv[optind];
	return !options->file || (!options->since && !options->until) ||
	       fail(err, "--since and --until go to sacct, which is not run when a file is named");
}

/* A file may come from another cluster, so this one's settings are used only with its sacct. */
static void find_settings(struct options *options)
{
	if (!options->config && !options->file && access(slurm_conf_for_command(), F_OK) == 0)
		options->config = slurm_conf_for_command();
	if (!options->config || options->policy)
		return;
	const char *slash = strrchr(options->config, '/');

	snprintf(options->beside_config, sizeof(options->beside_config), "%.*s" POLICY_FILE_NAME,
	         slash ? (int)(slash + 1 - options->config) : 0, options->config);
	if (access(options->beside_config, F_OK) == 0 || errno != ENOENT)
		options->policy = options->beside_config;
}

static bool read_policy(const char *path, struct policy **policy, struct error *err)
{
	return !path || (*policy = policy_read(path, NULL, NULL, err));
}

static bool read_history(const struct options *options, struct history *history, struct error *err)
{
	const char *since = options->since ? options->since : "now-30days";
	const char *until = options->until ? options->until : "now";

	if (options->file)
		return source_read_file(history, options->file, err) &&
		       (history->count || fail(err, "the history has no job that could be read"));
	return source_read_sacct(history, since, until, err) &&
	       (history->count || fail(err, "sacct has no jobs from %s to %s", since, until));
}

static void tell_replay(const struct node_pool *pool, size_t begun)
{
	progress_show("Replaying %zu jobs: policy %zu", pool->ran.count, MAX(begun, 1));
}

static bool report_on(const struct inputs *inputs, const struct options *options, struct error *err)
{
	const struct site *site = &inputs->site;
	const struct trial_setup setup = { inputs->current, inputs->own, tell_replay };
	struct trial *trials = alloc_array(site->pool_count, sizeof(*trials));
	bool ok = true;

	defaults_mark(site, inputs->current);
	struct usage *usages = usage_measure(site);
	const struct report report = { options->file ? options->file : "sacct", options->policy,
		                       site, usages, trials };

	for (size_t i = 0; ok && i < site->pool_count; i++)
		ok = trial_run(&trials[i], site, &site->pools[i], &setup, err);
	progress_clear();
	if (ok)
		(options->json ? report_print_json : report_print_text)(&report);
	for (size_t i = 0; i < site->pool_count; i++)
		trial_release(&trials[i]);
	free(trials);
	free(usages);
	return ok;
}

static bool run(struct options *options, struct inputs *inputs, struct error *err)
{
	if (options->help) {
		fputs(help, stdout);
		return true;
	}
	find_settings(options);
	return read_policy(options->policy, &inputs->current, err) &&
	       read_policy(options->own, &inputs->own, err) &&
	       read_history(options, &inputs->history, err) &&
	       site_describe(&inputs->site, &inputs->history, options->config, err) &&
	       report_on(inputs, options, err);
}

int report_main(int argc, char **argv)
{
	struct options options = { 0 };
	struct inputs inputs = { 0 };
	struct error err;
	bool ok = parse_options(argc, argv, &options, &err) && run(&options, &inputs, &err);

	progress_clear();
	if (!ok)
		warnx("%s", err.text);
	site_release(&inputs.site);
	history_release(&inputs.history);
	policy_free(inputs.current);
	policy_free(inputs.own);
	return !ok ? SGUARD_FAILED : inputs.history.malformed ? SGUARD_FOUND : SGUARD_OK;
}
