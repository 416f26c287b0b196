#include "tools/sguard/check/node_gpus.h"

#include <string.h>

#include "tools/sguard/check/words.h"

char **gres_line_files(struct pool *pool, struct statement *line)
{
	static const char *const keys[] = { "File", "Files", "MultipleFiles", NULL };

	for (const char *const *key = keys; *key && !line->files; key++)
		if (statement_get(line, *key))
			line->files = hosts_expand(pool, statement_get(line, *key));
	return line->files ? line->files : pool_split(pool, NULL, "");
}

uint64_t gres_line_count(struct pool *pool, struct statement *line)
{
	const char *stated = statement_get(line, "Count");
	uint64_t count = 0;

	if (statement_get(line, "MultipleFiles"))
		return 1;
	for (char **file = gres_line_files(pool, line); *file; file++)
		count++;
	return count || (stated && gres_count_parse(stated, &count)) ? count : 1;
}

bool gres_line_detects(const struct statement *line)
{
	const char *method = statement_get(line, "AutoDetect");

	return method && !word_is(method, "off");
}

static void take_line(struct pool *pool, struct node_gpus *gpus, struct statement *line)
{
	if (statement_get(line, "AutoDetect"))
		gpus->autodetect = gres_line_detects(line) ? line : NULL;
	if (word_is(statement_get(line, "Name"), "gpu"))
		*POOL_APPEND(pool, gpus->lines, gpus->line_count) = line;
}

/* The lines without a NodeName, which hold on any node that has this file. */
static struct node_gpus common_lines(struct site *site)
{
	struct node_gpus common = { 0 };

	for (struct statement *line = site->gres.first; line; line = line->next)
		if (statement_is(line, "Name") || statement_is(line, "AutoDetect"))
			take_line(&site->pool, &common, line);
	return common;
}

static struct node_gpus describe(struct pool *pool, const struct node_gpus *common,
                                 struct node *node)
{
	struct node_gpus gpus = { .node = node, .autodetect = common->autodetect };

	if (!gres_list_parse(pool, statement_get(node->record, "Gres"), &gpus.promised))
		gpus.promised.count = 0;
	for (size_t i = 0; i < common->line_count; i++)
		*POOL_APPEND(pool, gpus.lines, gpus.line_count) = common->lines[i];
	for (size_t i = 0; i < node->gres_line_count; i++)
		take_line(pool, &gpus, node->gres_lines[i]);
	return gpus;
}

struct node_gpus node_gpus_of(struct site *site, struct node *node)
{
	struct node_gpus common = common_lines(site);

	return describe(&site->pool, &common, node);
}

static bool has_gpus(const struct statement *record)
{
	const char *gres = statement_get(record, "Gres");

	return gres && strcasestr(gres, "gpu");
}

static bool described_alike(const struct node *a, const struct node *b)
{
	return a->record == b->record && a->gres_line_count == b->gres_line_count &&
	       (!a->gres_line_count ||
	        memcmp(a->gres_lines, b->gres_lines, a->gres_line_count * sizeof(void *)) == 0);
}

static bool speaks_for_all(struct site *site, const struct node_gpus *common)
{
	size_t kinds = 0, named = 0;

	if (list_has(conf_get(&site->slurm, "SlurmctldParameters"), "enable_configless"))
		return site->gres.exists || site->is_controller;
	for (size_t i = 0; i < site->nodes.count; i++)
		named += site->nodes.items[i].gres_line_count > 0;
	/* A file that names only one node may well be that node's own. */
	if (!common->line_count)
		return named > 1;
	CONF_EACH (record, &site->slurm, "NodeName")
		kinds += has_gpus(record);
	return kinds == 1;
}

struct gpu_survey gpu_survey(struct site *site)
{
	struct node_gpus common = common_lines(site);
	bool all = speaks_for_all(site, &common);
	struct gpu_survey survey = { 0 };

	for (size_t i = 0; i < site->nodes.count; i++) {
		struct node *node = &site->nodes.items[i];

		if (node == site->node ||
		    ((node->gres_line_count || (all && has_gpus(node->record))) &&
		     !(i && described_alike(node, node - 1))))
			*POOL_APPEND(&site->pool, survey.nodes, survey.count) =
				describe(&site->pool, &common, node);
	}
	return survey;
}
