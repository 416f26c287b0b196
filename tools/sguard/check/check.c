#include <err.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "tools/sguard/check/options.h"
#include "tools/sguard/check/print.h"
#include "tools/sguard/commands.h"

struct request {
	struct site_options site;
	const char *ignored;
	bool json, errors_only, list, help;
};

static const char usage[] =
	"Usage: sguard check [OPTION]...\n"
	"Finds the mistakes that let jobs and logins past their limits, or keep backfill idle.\n\n"
	"  --ignore NAME,...      leave out these findings\n"
	"  --errors-only          leave out warnings\n"
	"  --list                 print the name of every finding\n" SITE_OPTIONS_HELP
	"\nExits with 0 if nothing is found, 1 if something is, and 2 if it cannot check.\n";

static bool is_rule(const char *name)
{
	for (const struct rule *const *rules = rule_tables; *rules; rules++)
		for (const struct rule *rule = *rules; rule->name; rule++)
			if (word_is(rule->name, name))
				return true;
	return false;
}

static bool ignore(struct pool *pool, struct request *request, const char *names, struct error *err)
{
	for (char **name = pool_split(pool, names, ", "); *name; name++) {
		if (!is_rule(*name))
			return fail(err, "no finding is named '%s'; --list prints the names",
			            *name);
		request->ignored = list_with(pool, request->ignored, *name);
	}
	return true;
}

static bool parse(struct pool *pool, struct request *request, int argc, char **argv,
                  struct error *err)
{
	static const struct option options[] = {
		{ "ignore", required_argument, NULL, 'i' },
		{ "errors-only", no_argument, NULL, 'e' },
		{ "list", no_argument, NULL, 'l' },
		SITE_OPTIONS,
		{ 0 },
	};

	for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
		if (option == '?' || option == ':')
			return option_fail(option, argv, err);
		if (option == 'i' && !ignore(pool, request, optarg, err))
			return false;
		site_option(&request->site, option, optarg);
		request->errors_only |= option == 'e';
		request->list |= option == 'l';
		request->json |= option == 'j';
		request->help |= option == 'h';
	}
	return optind == argc ||
	       fail(err, "check takes no argument; for '%s', use --slurm-conf or --root",
	            argv[optind]);
}

static void drop_unwanted(struct audit *audit, const struct request *request)
{
	size_t kept = 0;

	for (size_t i = 0; i < audit->count; i++)
		if (!list_has(request->ignored, audit->findings[i].name) &&
		    (!request->errors_only || audit->findings[i].severity == SEVERITY_ERROR))
			audit->findings[kept++] = audit->findings[i];
	audit->count = kept;
}

static int check(const struct request *request, struct error *err)
{
	struct site site;
	struct audit audit = { .site = &site };
	int status = SGUARD_FAILED;

	if (site_read(&site, &request->site, NULL, err)) {
		site_ask(&site);
		audit_run(&audit);
		drop_unwanted(&audit, request);
		(request->json ? print_json : print_text)(&audit);
		status = audit.count ? SGUARD_FOUND : SGUARD_OK;
	}
	site_free(&site);
	return status;
}

int check_main(int argc, char **argv)
{
	struct request request = { 0 };
	struct pool pool = { 0 };
	int status = SGUARD_OK;
	struct error err;

	if (!parse(&pool, &request, argc, argv, &err))
		status = SGUARD_FAILED;
	else if (request.help)
		fputs(usage, stdout);
	else if (request.list)
		print_rules(request.json);
	else
		status = check(&request, &err);
	if (status == SGUARD_FAILED)
		warnx("%s", text_sanitize(err.text));
	pool_destroy(&pool);
	return status;
}
