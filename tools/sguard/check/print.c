#include "tools/sguard/check/print.h"

#include <stdio.h>
#include <string.h>

#include "common/array.h"
#include "common/table.h"
#include "common/text.h"

/* One mistake on each of 5,000 lines must not bury the others. */
enum { SHOWN_PER_RULE = 10 };

enum { SEVERITY, NAME, PATH, LINE, CONSEQUENCE_TEXT, WRITE, ADVICE };

static const struct column columns[] = {
	[SEVERITY] = { "severity", "SEVERITY", SCOLS_JSON_STRING, 0 },
	[NAME] = { "name", "NAME", SCOLS_JSON_STRING, 0 },
	[PATH] = { "file", NULL, SCOLS_JSON_STRING, 0 },
	[LINE] = { "line", NULL, SCOLS_JSON_NUMBER, 0 },
	[CONSEQUENCE_TEXT] = { "consequence", NULL, SCOLS_JSON_STRING, 0 },
	[WRITE] = { "write", NULL, SCOLS_JSON_STRING, 0 },
	[ADVICE] = { "advice", NULL, SCOLS_JSON_STRING, 0 },
};

static const char *severity_name(enum severity severity)
{
	return severity == SEVERITY_ERROR ? "error" : "warning";
}

static const char *safe(struct pool *pool, const char *text)
{
	return text_sanitize(pool_strdup(pool, text));
}

static void print_finding(FILE *out, struct pool *pool, const struct finding *finding)
{
	const char *color = finding->severity == SEVERITY_ERROR ? "\033[1;31m" : "\033[1;33m";
	bool colored = out == stdout && table_wants_color();

	fputs(safe(pool, finding->place.file), out);
	if (finding->place.line)
		fprintf(out, ":%u", finding->place.line);
	fprintf(out, ": %s%s%s: %s\n    %s\n", colored ? color : "",
	        severity_name(finding->severity), colored ? "\033[0m" : "", finding->name,
	        safe(pool, finding->consequence));
	fprintf(out, "    %s%s\n", finding->line ? "Write: " : "",
	        safe(pool, finding->line ? finding->line : finding->advice));
}

static void print_findings(FILE *out, const struct audit *audit)
{
	size_t run = 0;

	for (size_t i = 0; i < audit->count; i++) {
		const struct finding *finding = &audit->findings[i];

		if (++run <= SHOWN_PER_RULE)
			print_finding(out, &audit->site->pool, finding);
		if (i + 1 < audit->count && finding[1].name == finding->name)
			continue;
		if (run > SHOWN_PER_RULE)
			fprintf(out,
			        "... and %zu more of %s; 'sguard check --json' lists them all\n",
			        run - SHOWN_PER_RULE, finding->name);
		run = 0;
	}
}

static struct audit errors_of(const struct audit *audit)
{
	struct audit errors = { .site = audit->site };

	for (size_t i = 0; i < audit->count; i++)
		if (audit->findings[i].severity == SEVERITY_ERROR)
			*POOL_APPEND(&audit->site->pool, errors.findings, errors.count) =
				audit->findings[i];
	return errors;
}

void print_errors(FILE *out, const struct audit *audit, const char *heading)
{
	struct audit errors = errors_of(audit);

	if (errors.count)
		fputs(heading, out);
	print_findings(out, &errors);
}

void print_text(const struct audit *audit)
{
	struct site *site = audit->site;
	size_t errors = errors_of(audit).count;

	print_findings(stdout, audit);
	if (audit->count)
		putchar('\n');
	for (size_t i = 0; i < site->gap_count; i++)
		printf("Not checked (%s): %s\n", site->gaps[i].name,
		       safe(&site->pool, site->gaps[i].reason));
	printf("%zu error%s and %zu warning%s for Slurm %s\n", errors, errors == 1 ? "" : "s",
	       audit->count - errors, audit->count - errors == 1 ? "" : "s",
	       site_version_text(site, site->version));
}

static struct libscols_line *add_row(const struct table *table, const char *severity,
                                     const char *name)
{
	struct libscols_line *row = table_add_row(table);

	table_set(table, row, SEVERITY, "%s", severity);
	table_set(table, row, NAME, "%s", name);
	return row;
}

void print_json(const struct audit *audit)
{
	struct table table = table_create("findings", columns, ARRAY_SIZE(columns), true);

	for (size_t i = 0; i < audit->count; i++) {
		const struct finding *finding = &audit->findings[i];
		struct libscols_line *row =
			add_row(&table, severity_name(finding->severity), finding->name);

		table_set(&table, row, PATH, "%s", finding->place.file);
		if (finding->place.line)
			table_set(&table, row, LINE, "%u", finding->place.line);
		table_set(&table, row, CONSEQUENCE_TEXT, "%s", finding->consequence);
		table_set(&table, row, finding->line ? WRITE : ADVICE, "%s",
		          finding->line ? finding->line : finding->advice);
	}
	for (size_t i = 0; i < audit->site->gap_count; i++)
		table_set(&table, add_row(&table, "skipped", audit->site->gaps[i].name),
		          CONSEQUENCE_TEXT, "%s", audit->site->gaps[i].reason);
	table_finish(&table);
}

void print_rules(bool json)
{
	struct table table = table_create("checks", columns, NAME + 1, json);

	for (const struct rule *const *rules = rule_tables; *rules; rules++)
		for (const struct rule *rule = *rules; rule->name; rule++)
			add_row(&table, severity_name(rule->severity), rule->name);
	table_finish(&table);
}
