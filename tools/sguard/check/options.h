/* The options that check and init share. */
#pragma once

#include "tools/sguard/check/site.h"
#include "tools/sguard/option.h"

/* clang-format off */
#define SITE_OPTIONS \
	{ "root", required_argument, NULL, 'r' }, \
	{ "slurm-conf", required_argument, NULL, 'f' }, \
	{ "node", required_argument, NULL, 'N' }, \
	{ "slurm-version", required_argument, NULL, 'v' }, \
	{ "json", no_argument, NULL, 'j' }, \
	{ "help", no_argument, NULL, 'h' }

#define SITE_OPTIONS_HELP \
	"  --root DIR             read a copy of a machine's files under DIR\n" \
	"  --slurm-conf FILE      this slurm.conf, and the other files beside it\n" \
	"  --node NAME            this machine's NodeName, if it is not the host name\n" \
	"  --slurm-version X.Y    assume this release instead of the installed one\n" \
	"  --json                 print JSON\n" \
	"  -h, --help             print this help\n"
/* clang-format on */

/* Passes over an option that is not about the site. */
static inline void site_option(struct site_options *options, int option, const char *value)
{
	if (option == 'r')
		options->root = value;
	else if (option == 'f')
		options->slurm_conf = value;
	else if (option == 'N')
		options->node = value;
	else if (option == 'v')
		options->slurm_version = value;
}
