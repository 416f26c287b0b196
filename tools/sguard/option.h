/* For a getopt_long() whose option string starts with a colon. */
#pragma once

#include <getopt.h>
#include <string.h>

#include "common/error.h"

/* Says what was wrong with the option for which getopt_long() returned '?' or ':'. */
static inline bool option_fail(int option, char **argv, struct error *err)
{
	const char *word = argv[optind - 1];

	if (option == ':')
		return fail(err, "%s needs a value", word);
	if (optopt && strncmp(word, "--", 2) != 0)
		return fail(err, "unknown option '-%c'; see --help", optopt);
	return fail(err, "unknown option '%s'; see --help", word);
}
