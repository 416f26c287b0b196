#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "tools/sq/view.h"

#define EXIT_USAGE 2

enum { OPTION_FIT = 256, OPTION_WHY, OPTION_JSON };

static const struct option long_options[] = {
	{ "partition", required_argument, NULL, 'p' },
	{ "nodes", optional_argument, NULL, 'w' },
	{ "user", optional_argument, NULL, 'u' },
	{ "all", no_argument, NULL, 'a' },
	{ "fit", no_argument, NULL, OPTION_FIT },
	{ "why", required_argument, NULL, OPTION_WHY },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static void usage_print(void)
{
	const struct {
		const char *arguments, *meaning;
	} examples[] = {
		{ "-wp gpu", _("the nodes of partition gpu") },
		{ "-w 'node[1-2]'", _("two nodes, even if they are down") },
		{ "-u alice --json", _("the jobs of alice, for a script") },
		{ "--fit -p gpu", _("what would start in partition gpu now") },
		{ "--why 1234", _("why job 1234 waits") },
	};

	printf(_("Usage: %s [VIEW] [-p PARTITION] [--json]\n"), program_invocation_short_name);
	fputs(_("See a Slurm cluster, why a job waits, and what would start now.\n"
	        "\n"
	        "Views (without one, the partitions):\n"
	        "  -w, --nodes [NODES]   healthy nodes, or these whatever their state\n"
	        "  -u, --user [USER]     your running and pending jobs, or this user's\n"
	        "  -a, --all             everyone's pending jobs, the head of the queue first\n"
	        "      --fit             the largest jobs that would start now\n"
	        "      --why JOBID       why a job waits, and the smallest change to start it\n"
	        "\n"
	        "Options:\n"
	        "  -p, --partition LIST  only these partitions, separated by commas\n"
	        "      --json            print JSON\n"
	        "  -h, --help            print this help\n"
	        "  -V, --version         print the version\n"
	        "\n"
	        "Examples:\n"),
	      stdout);
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
		printf("  %s %-18s %s\n", program_invocation_short_name, examples[i].arguments,
		       examples[i].meaning);
}

static bool view_choose(view_fn **view, view_fn *chosen, struct options *options, struct error *err)
{
	if (*view != view_partitions)
		return fail(err, _("choose only one of -w, -u, -a, --fit and --why"));
	*view = chosen;
	options->subject = optarg;
	return true;
}

/* What is joined to -u or -w is its value, as in -ualice, unless it is the p of -wp gpu. */
static bool joined_p_take(char **argv, struct options *options, struct error *err)
{
	if (!optarg || strcmp(argv[optind - 1] + 2, "p") != 0)
		return true;
	optarg = NULL;
	options->partitions = argv[optind++];
	return options->partitions || fail(err, _("%s needs a value"), "-p");
}

static bool option_refuse(int option, char **argv, struct error *err)
{
	const char letter[] = { '-', (char)optopt, '\0' };

	if (option == ':')
		return fail(err, _("%s needs a value"), argv[optind - 1]);
	/* For a long option, optopt is 0, or its own code if it was given a value in vain. */
	return fail(err, _("unknown option '%s'; see --help"),
	            optopt >= OPTION_FIT || strchr("ahV", optopt) ? argv[optind - 1] : letter);
}

/* Leaves *view NULL if the option itself did all there was to do. */
static bool option_take(int option, char **argv, view_fn **view, struct options *options,
                        struct error *err)
{
	switch (option) {
	case 'p':
		options->partitions = optarg;
		return true;
	case OPTION_JSON:
		options->json = true;
		return true;
	case 'w':
	case 'u':
		return joined_p_take(argv, options, err) &&
		       view_choose(view, option == 'w' ? view_nodes : view_user, options, err);
	case 'a':
		return view_choose(view, view_queue, options, err);
	case OPTION_FIT:
		return view_choose(view, view_fit, options, err);
	case OPTION_WHY:
		return view_choose(view, view_why, options, err);
	case 'h':
		usage_print();
		*view = NULL;
		return true;
	case 'V':
		printf("slurm-sq (%s) %s\n", PACKAGE_NAME, PACKAGE_VERSION);
		*view = NULL;
		return true;
	default:
		return option_refuse(option, argv, err);
	}
}

static bool options_parse(int argc, char **argv, view_fn **view, struct options *options,
                          struct error *err)
{
	for (int option;
	     (option = getopt_long(argc, argv, ":p:w::u::ahV", long_options, NULL)) != -1;) {
		if (!option_take(option, argv, view, options, err))
			return false;
		if (!*view)
			return true;
	}
	if (optind < argc && !options->subject && (*view == view_nodes || *view == view_user))
		options->subject = argv[optind++];
	if (optind < argc)
		return fail(err, _("unexpected argument '%s'; see --help"), argv[optind]);
	return !(*view == view_why && options->partitions) || fail(err, _("--why takes no -p"));
}

static int complain(const struct error *err, int status)
{
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, err->text);
	return status;
}

/* ssh brings along the names of locales that a cluster often lacks. */
static bool locale_names_utf8(void)
{
	static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *name = getenv(variables[i]);

		if (name && *name)
			return strcasestr(name, "utf");
	}
	return false;
}

static void locale_set(void)
{
	/* Not LC_NUMERIC: libslurm parses numbers with a point. */
	if (!setlocale(LC_CTYPE, "") && locale_names_utf8())
		setlocale(LC_CTYPE, "C.UTF-8");
	/* Output is checked as UTF-8, so in GBK and the like it stays in English. */
	if (screen_has_unicode())
		setlocale(LC_MESSAGES, "");
	bindtextdomain("slurm-sq", LOCALEDIR);
	textdomain("slurm-sq");
}

int main(int argc, char **argv)
{
	view_fn *view = view_partitions;
	struct options options = { 0 };
	struct snapshot snapshot;
	struct error err;
	static char buffer[1 << 16];

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	locale_set();
	if (!options_parse(argc, argv, &view, &options, &err))
		return complain(&err, EXIT_USAGE);
	if (view && !(load_begin(&snapshot, &err) && view(&snapshot, &options, &err)))
		return complain(&err, EXIT_FAILURE);
	if (fflush(stdout) == 0 && !ferror(stdout))
		return EXIT_SUCCESS;
	error_set(&err, _("cannot write the output: %s"), strerror(errno));
	return complain(&err, EXIT_FAILURE);
}
