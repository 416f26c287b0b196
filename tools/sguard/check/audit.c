#include "tools/sguard/check/audit.h"

#include <stdlib.h>
#include <string.h>

const struct rule *const rule_tables[] = {
	syntax_rules, plugin_rules, limit_rules,    node_rules, gpu_rules, cores_rules,
	pam_rules,    escape_rules, schedule_rules, kit_rules,  NULL,
};

void audit_run(struct audit *audit)
{
	for (struct statement *line = audit->site->slurm.first; line; line = line->next)
		line->reported_by = NULL;
	for (struct statement *line = audit->site->gres.first; line; line = line->next)
		line->reported_by = NULL;
	audit->gpus = gpu_survey(audit->site);
	for (const struct rule *const *table = rule_tables; *table; table++) {
		for (audit->rule = *table; audit->rule->name; audit->rule++) {
			audit->severity = audit->rule->severity;
			audit->rule->look(audit, audit->site);
		}
	}
}

bool audit_first(struct audit *audit, struct statement *statement)
{
	bool first = statement->reported_by != audit->rule;

	statement->reported_by = audit->rule;
	return first;
}

__attribute__((format(printf, 3, 0))) static struct finding *
add(struct audit *audit, struct place place, const char *format, va_list args)
{
	struct pool *pool = &audit->site->pool;
	struct finding *finding = POOL_APPEND(pool, audit->findings, audit->count);

	finding->name = audit->rule->name;
	finding->severity = audit->severity;
	finding->place = place;
	finding->consequence = pool_vprintf(pool, format, args);
	return finding;
}

void found(struct audit *audit, struct place place, const char *advice, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(audit, place, format, args)->advice = advice;
	va_end(args);
}

void found_line(struct audit *audit, struct place place, const char *line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(audit, place, format, args)->line = line;
	va_end(args);
}

void found_setting(struct audit *audit, struct conf *conf, const char *key, const char *value,
                   const char *format, ...)
{
	const char *line = pool_printf(conf->pool, "%s=%s", key, value);
	va_list args;

	va_start(args, format);
	add(audit, conf_place(conf, key), format, args)->line = line;
	va_end(args);
	if (audit->mend)
		conf_set(conf, key, value);
}

void found_pair(struct audit *audit, struct statement *record, const char *key, const char *value,
                const char *format, ...)
{
	struct pool *pool = &audit->site->pool;
	struct statement mended = *record;
	va_list args;

	statement_set(pool, &mended, key, value);
	va_start(args, format);
	add(audit, record->place, format, args)->line = statement_text(pool, &mended);
	va_end(args);
	if (audit->mend)
		*record = mended;
}

void found_message(struct audit *audit, const char *path, const char *message,
                   const char *consequence)
{
	struct site *site = audit->site;
	struct place place = { path, 0 };

	message = tree_path(&site->tree, message);
	for (const char *colon = message; *message == '/' && (colon = strchr(colon + 1, ':'));) {
		char *end;
		unsigned long line = strtoul(colon + 1, &end, 10);

		if (line && strncmp(end, ": ", 2) == 0) {
			place.file = pool_strndup(&site->pool, message, (size_t)(colon - message));
			place.line = (unsigned)line;
			message = end + 2;
			break;
		}
	}
	found(audit, place, "Correct the line.", "%s: %s.", consequence, message);
}
