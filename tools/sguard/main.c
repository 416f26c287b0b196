#include <err.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "tools/sguard/commands.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "check", check_main, "find the mistakes in this machine's configuration" },
	{ "init", init_main, "write the configuration that suits this machine" },
	{ "verify", verify_main, "prove with a small job that a node's limits hold" },
#ifdef HAVE_LIBCGROUP
	{ "strays", strays_main, "list users' processes that are outside any job" },
#endif
	{ "report", report_main, "choose defaults from the history of jobs" },
	{ NULL, NULL, NULL },
};

static void usage(FILE *out)
{
	fputs("Usage: sguard COMMAND [OPTION]...\n\n", out);
	for (const struct command *command = commands; command->name; command++)
		fprintf(out, "  %-8s %s\n", command->name, command->summary);
	fputs("\n  -h, --help     print this help\n  -V, --version  print the version\n", out);
	fputs("\n'sguard COMMAND --help' lists a command's options; see also sguard(8).\n", out);
}

static bool asks_version(char **argv)
{
	for (; *argv && strcmp(*argv, "--") != 0; argv++)
		if (strcmp(*argv, "--version") == 0 || strcmp(*argv, "-V") == 0)
			return true;
	return false;
}

static int dispatch(int argc, char **argv)
{
	if (asks_version(argv)) {
		puts("sguard (" PACKAGE_NAME ") " PACKAGE_VERSION);
		return SGUARD_OK;
	}
	for (const struct command *command = commands; command->name; command++)
		if (strcmp(argv[0], command->name) == 0)
			return command->run(argc, argv);

	if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0) {
		usage(stdout);
		return SGUARD_OK;
	}
	warnx("unknown command '%s'; 'sguard --help' lists them", text_sanitize(argv[0]));
	return SGUARD_FAILED;
}

int main(int argc, char **argv)
{
	/* Only the character set: numbers and dates are the same in every locale. */
	setlocale(LC_CTYPE, "");
	if (argc < 2) {
		usage(stderr);
		return SGUARD_FAILED;
	}
	int status = dispatch(argc - 1, argv + 1);

	if (fflush(stdout) != 0 || ferror(stdout)) {
		warn("cannot write the output");
		return SGUARD_FAILED;
	}
	return status;
}
