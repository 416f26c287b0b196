/* Lines that Slurm will not read, or no longer heeds. */
#include <string.h>

#include "common/array.h"
#include "tools/sguard/check/audit.h"
#include "tools/sguard/check/gres_text.h"

/* Only a running slurmd reads gres.conf, so libslurm cannot be asked. These have not changed. */
#define GRES_KEYS                                                                                  \
	"NodeName,AutoDetect,Count,CPUs,Cores,File,Files,Flags,Link,Links,MultipleFiles,Name,Type"
#define KMEM_KEYS "ConstrainKmemSpace,AllowedKmemSpace,MaxKmemPercent,MinKmemSpace"
#define REMOVE "Remove the line."

static bool is_removed(const struct site *site, const char *key)
{
	return list_has("CgroupReleaseAgentDir,TaskAffinity", key) ||
	       (list_has(KMEM_KEYS, key) && site_is_at_least(site, 23, 11));
}

static bool is_defunct(const struct site *site, const char *key)
{
	return word_is(key, "CgroupAutomount") && site_is_at_least(site, 23, 11);
}

static struct place place_of(const struct complaint *complaint)
{
	return complaint->statement ? complaint->statement->place
	                            : (struct place){ complaint->conf->path, 0 };
}

/* Whether key-removed says it better. */
static bool is_about_removed(const struct site *site, const struct complaint *complaint)
{
	return complaint->conf == &site->cgroup && complaint->statement &&
	       is_removed(site, complaint->statement->pairs->key);
}

static void line_unreadable(struct audit *audit, struct site *site)
{
	const struct conf *confs[] = { &site->slurm, &site->cgroup, &site->gres };

	for (size_t i = 0; i < ARRAY_SIZE(confs); i++)
		for (const struct statement *line = confs[i]->first; line; line = line->next)
			if (line->problem && !site_denied(site, "include", line->problem))
				found(audit, line->place, "Correct or remove the line.",
				      "Slurm will not start: %s.", line->problem);
}

static void report_unknown(struct audit *audit, struct place place, const char *key)
{
	found(audit, place, "Correct its spelling, or remove it.",
	      "Slurm %s will not start: it has no key %s here.",
	      site_version_text(audit->site, audit->site->version), key);
}

static void key_unknown(struct audit *audit, struct site *site)
{
	for (size_t i = 0; i < site->complaints.count; i++) {
		const struct complaint *complaint = &site->complaints.items[i];

		if (complaint->unknown_key && !is_about_removed(site, complaint))
			report_unknown(audit, place_of(complaint), complaint->unknown_key);
	}
	for (const struct statement *line = site->gres.first; line; line = line->next)
		for (size_t i = 0; i < line->count; i++)
			if (!list_has(i ? &GRES_KEYS[strlen("NodeName,")]
			                : "NodeName,Name,AutoDetect",
			              line->pairs[i].key))
				report_unknown(audit, line->place, line->pairs[i].key);
}

static void retire(struct audit *audit, bool (*is_retired)(const struct site *, const char *),
                   const char *effect)
{
	for (struct statement *line = audit->site->cgroup.first; line; line = line->next) {
		if (!line->count || !is_retired(audit->site, line->pairs->key))
			continue;
		found(audit, line->place, REMOVE, "Slurm has dropped %s, and slurmd %s.",
		      line->pairs->key, effect);
		if (audit->mend)
			statement_remove(line);
	}
}

static void key_removed(struct audit *audit, struct site *site)
{
	(void)site;
	retire(audit, is_removed, "will not start");
}

static void key_defunct(struct audit *audit, struct site *site)
{
	(void)site;
	retire(audit, is_defunct, "logs an error for it");
}

static void gres_rejected(struct audit *audit, struct site *site)
{
	struct gres_list list;
	uint64_t count;

	CONF_EACH (node, &site->slurm, "NodeName")
		if (!gres_list_parse(&site->pool, statement_get(node, "Gres"), &list))
			found(audit, node->place,
			      "Write Gres=NAME[:TYPE]:COUNT, with commas between several.",
			      "Slurm cannot read Gres=%s.", statement_get(node, "Gres"));
	for (const struct statement *line = site->gres.first; line; line = line->next)
		if (statement_get(line, "Count") &&
		    !gres_count_parse(statement_get(line, "Count"), &count))
			found(audit, line->place, "Write a whole number.",
			      "slurmd will not start: it cannot read Count=%s.",
			      statement_get(line, "Count"));
}

static void value_rejected(struct audit *audit, struct site *site)
{
	for (size_t i = 0; i < site->complaints.count; i++) {
		const struct complaint *complaint = &site->complaints.items[i];

		if (complaint->fatal && !complaint->unknown_key &&
		    !is_about_removed(site, complaint))
			found(audit, place_of(complaint), "Correct it as Slurm's manual says.",
			      "Slurm will not start, and says: %s", complaint->text);
	}
	gres_rejected(audit, site);
}

static void value_ignored(struct audit *audit, struct site *site)
{
	for (size_t i = 0; i < site->complaints.count; i++) {
		const struct complaint *complaint = &site->complaints.items[i];

		if (!complaint->fatal && !complaint->unknown_key)
			found(audit, place_of(complaint), "Correct or remove the line.",
			      "Slurm starts, but logs an error: %s", complaint->text);
	}
}

static void node_duplicate(struct audit *audit, struct site *site)
{
	const struct index *names = &site->nodes.by_name;

	for (size_t i = 1; i < names->count; i++) {
		const struct node *earlier = names->entries[i - 1].item,
				  *node = names->entries[i].item;

		if (strcmp(earlier->name, node->name) == 0 && audit_first(audit, node->record))
			found(audit, node->record->place, "Define each node once.",
			      "%s is already defined at %s:%u, so neither slurmctld nor slurmd will start.",
			      node->name, earlier->record->place.file, earlier->record->place.line);
	}
}

static void node_undefined(struct audit *audit, struct site *site)
{
	if (conf_is_partial(&site->slurm))
		return;
	for (size_t i = 0; i < site->undefined.count; i++) {
		struct statement *line = site->undefined.entries[i].item;

		if (audit_first(audit, line))
			found(audit, line->place, "Correct Nodes=, or add a NodeName line.",
			      "%s names '%s', which is no node, so slurmctld will not start.",
			      statement_name(line), site->undefined.entries[i].name);
	}
}

const struct rule syntax_rules[] = {
	{ "line-unreadable", SEVERITY_ERROR, line_unreadable },
	{ "key-unknown", SEVERITY_ERROR, key_unknown },
	{ "key-removed", SEVERITY_ERROR, key_removed },
	{ "key-defunct", SEVERITY_WARNING, key_defunct },
	{ "value-rejected", SEVERITY_ERROR, value_rejected },
	{ "value-ignored", SEVERITY_WARNING, value_ignored },
	{ "node-duplicate", SEVERITY_ERROR, node_duplicate },
	{ "node-undefined", SEVERITY_ERROR, node_undefined },
	{ 0 },
};
