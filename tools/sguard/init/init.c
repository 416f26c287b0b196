#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/array.h"
#include "common/table.h"
#include "common/text.h"
#include "tools/sguard/check/child.h"
#include "tools/sguard/check/options.h"
#include "tools/sguard/check/print.h"
#include "tools/sguard/commands.h"
#include "tools/sguard/init/render.h"
#include "tools/sguard/init/templates.h"

enum { DIFF_SECONDS = 60 };
enum { STATUS, LIVE, WRITTEN };

static const struct column columns[] = {
	[STATUS] = { "status", "STATUS", SCOLS_JSON_STRING, 0 },
	[LIVE] = { "file", "FILE", SCOLS_JSON_STRING, 0 },
	[WRITTEN] = { "written", NULL, SCOLS_JSON_STRING, 0 },
};

static const char usage[] =
	"Usage: sguard init [OPTION]... DIR\n"
	"Writes this machine's Slurm and PAM files, as they should be, under the new folder DIR, and\n"
	"shows how they differ from the live ones, which it never changes.\n\n" SITE_OPTIONS_HELP;

static const char *status_of(const struct draft *draft, const struct draft_file *file)
{
	const char *live = tree_read(draft->tree, file->path);

	if (!live)
		return "new";
	return strcmp(live, file->text) == 0 ? "same" : "changed";
}

static bool run_diff(const void *paths)
{
	const char *const *path = paths;

	execlp("diff", "diff", "-ut", "--label", path[0], "--label", path[1], "--", path[0],
	       path[1], (char *)NULL);
	warn("cannot run diff");
	return false;
}

static void show_diff(const struct draft *draft, const struct draft_file *file, const char *written)
{
	const char *paths[] = { tree_locate(draft->tree, file->path), written };
	char *output;

	child_ask(draft->tree->pool, run_diff, paths, DIFF_SECONDS, &output);
	while (output)
		puts(text_sanitize(strsep(&output, "\n")));
}

static void show(const struct draft *draft, const char *dir, bool json)
{
	struct table table = table_create("files", columns, ARRAY_SIZE(columns), json);
	struct pool *pool = draft->tree->pool;

	for (const struct draft_file *file = draft->files; file < draft->files + draft->count;
	     file++) {
		const char *status = status_of(draft, file),
			   *written = pool_printf(pool, "%s%s", dir, file->path);
		struct libscols_line *row = table_add_row(&table);

		table_set(&table, row, STATUS, "%s", status);
		table_set(&table, row, LIVE, "%s", file->path);
		table_set(&table, row, WRITTEN, "%s", written);
		if (!json && strcmp(status, "changed") == 0)
			show_diff(draft, file, written);
	}
	table_finish(&table);
	if (!json)
		printf("\nThe files are under %s; nothing else was changed. Once they are in place, run 'sguard check'.\n",
		       text_sanitize(pool_strdup(pool, dir)));
}

/* By now the site is, in memory, what it will be with the files in place. */
static void show_remaining(struct site *site, const struct draft *draft, FILE *out)
{
	struct audit audit = { .site = site };

	for (size_t i = 0; i < draft->omission_count; i++)
		fprintf(out, "Left out: %s.\n", draft->omissions[i]);
	site_ask_parser(site);
	audit_run(&audit);
	print_errors(out, &audit, "\nThese errors remain:\n");
}

static bool init(const struct site_options *options, const char *dir, bool json, struct error *err)
{
	static const struct site_templates templates = { template_slurm, template_cgroup_v1,
		                                         template_cgroup };
	struct site site;
	struct draft draft = { .tree = &site.tree };
	bool ok = site_read(&site, options, &templates, err) &&
	          render(&site, options->node, &draft, err) && draft_write(&draft, dir, err);

	if (ok) {
		show(&draft, dir, json);
		show_remaining(&site, &draft, json ? stderr : stdout);
	}
	site_free(&site);
	return ok;
}

static bool run(int argc, char **argv, struct error *err)
{
	static const struct option known[] = { SITE_OPTIONS, { 0 } };
	struct site_options options = { 0 };
	bool json = false;

	for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
		if (option == '?' || option == ':')
			return option_fail(option, argv, err);
		if (option == 'h') {
			fputs(usage, stdout);
			return true;
		}
		site_option(&options, option, optarg);
		json |= option == 'j';
	}
	if (optind != argc - 1 || !*argv[optind])
		return fail(err, "init takes one folder to write in; see --help");
	return init(&options, argv[optind], json, err);
}

int init_main(int argc, char **argv)
{
	struct error err;

	if (run(argc, argv, &err))
		return SGUARD_OK;
	warnx("%s", text_sanitize(err.text));
	return SGUARD_FAILED;
}
