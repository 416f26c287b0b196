/* A line of gres.conf for each of this machine's GPUs, and the Gres= that matches them. */
#include <string.h>

#include "tools/sguard/init/render.h"

static const struct statement *line_of(struct pool *pool, const struct node_gpus *gpus,
                                       const struct gpu *gpu)
{
	for (size_t i = 0; i < gpus->line_count; i++)
		for (char **file = gres_line_files(pool, gpus->lines[i]); *file; file++)
			if (strcmp(*file, gpu->file) == 0)
				return gpus->lines[i];
	return NULL;
}

/* Lines that say more than ours would, as for MIG, or that other nodes share, are the admin's. */
static bool may_replace(const struct node_gpus *gpus)
{
	for (size_t i = 0; i < gpus->line_count; i++) {
		const struct statement *line = gpus->lines[i];
		const char *nodes = statement_get(line, "NodeName");

		if (nodes && strcmp(nodes, statement_name(gpus->node->record)) != 0)
			return false;
		for (size_t pair = 0; pair < line->count; pair++)
			if (!list_has("NodeName,Name,Type,File,Files,Count,Cores,CPUs",
			              line->pairs[pair].key))
				return false;
	}
	return !gpus->autodetect;
}

static bool lines_are_right(struct site *site, const struct node_gpus *gpus)
{
	uint64_t listed = 0;

	for (size_t i = 0; i < site->machine.gpu_count; i++) {
		const struct gpu *gpu = &site->machine.gpus[i];
		const struct statement *line = line_of(&site->pool, gpus, gpu);

		if (!line || (gpu->cores && !word_is(statement_get(line, "Cores"), gpu->cores)))
			return false;
	}
	for (size_t i = 0; i < gpus->line_count; i++)
		listed += gres_line_count(&site->pool, gpus->lines[i]);
	return listed == site->machine.gpu_count &&
	       listed == gres_list_total(&gpus->promised, "gpu");
}

/* Users' scripts name the types that the site has chosen, so those come before the driver's. */
static const char *type_of(struct site *site, const struct node_gpus *gpus, const struct gpu *gpu)
{
	const struct statement *line = line_of(&site->pool, gpus, gpu);
	const struct gres_item *only = NULL;
	size_t kinds = 0;

	for (size_t i = 0; i < gpus->promised.count; i++)
		if (word_is(gpus->promised.items[i].name, "gpu")) {
			only = &gpus->promised.items[i];
			kinds++;
		}
	if (kinds == 1 && only->type)
		return only->type;
	if (line)
		return statement_get(line, "Type");
	return kinds == 1 ? NULL : gpu->type;
}

/* Slurm refuses a node on which only some GPUs have a type. */
static const char **types_of(struct site *site, const struct node_gpus *gpus)
{
	size_t count = site->machine.gpu_count;
	const char **types = pool_alloc(&site->pool, count * sizeof(*types));

	for (size_t i = 0; i < count; i++)
		if (!(types[i] = type_of(site, gpus, &site->machine.gpus[i])))
			return pool_alloc(&site->pool, count * sizeof(*types));
	return types;
}

static void render_promise(struct site *site, const char **types)
{
	struct pool *pool = &site->pool;
	const char *gres = "";

	for (size_t i = 0; i < site->machine.gpu_count; i++) {
		size_t alike = 0, first = i;

		for (size_t other = site->machine.gpu_count; other-- > 0;)
			if (!types[i] || word_is(types[other], types[i])) {
				alike++;
				first = other;
			}
		if (first == i)
			gres = pool_printf(pool, "%s,gpu:%s%s%zu", gres, types[i] ? types[i] : "",
			                   types[i] ? ":" : "", alike);
	}
	for (char **item = pool_split(pool, statement_get(site->node->record, "Gres"), ","); *item;
	     item++)
		if (strncasecmp(*item, "gpu:", strlen("gpu:")) != 0 && !word_is(*item, "gpu"))
			gres = pool_printf(pool, "%s,%s", gres, *item);
	statement_set(pool, site->node->record, "Gres", gres + 1);
}

/* Lines that name their nodes are safe in a file that every node gets. */
static bool names_nodes(const struct site *site, const struct node_gpus *gpus)
{
	if (gpus->line_count)
		return statement_is(gpus->lines[0], "NodeName");
	return site->nodes.items[0].record != site->nodes.items[site->nodes.count - 1].record;
}

void render_gpus(struct site *site)
{
	struct node_gpus gpus = node_gpus_of(site, site->node);
	struct statement *line = gpus.line_count ? gpus.lines[0] : NULL;

	if (!site->machine.gpu_count || !may_replace(&gpus) || lines_are_right(site, &gpus))
		return;
	const char **types = types_of(site, &gpus);
	bool named = names_nodes(site, &gpus);

	for (size_t i = 0; i < gpus.line_count; i++)
		statement_remove(gpus.lines[i]);
	for (size_t i = 0; i < site->machine.gpu_count; i++) {
		const struct gpu *gpu = &site->machine.gpus[i];

		line = named ? conf_add(&site->gres, line, "NodeName",
		                        statement_name(site->node->record))
		             : conf_add(&site->gres, line, "Name", "gpu");
		statement_set(&site->pool, line, "Name", "gpu");
		if (types[i])
			statement_set(&site->pool, line, "Type", types[i]);
		statement_set(&site->pool, line, "File", gpu->file);
		if (gpu->cores)
			statement_set(&site->pool, line, "Cores", gpu->cores);
	}
	render_promise(site, types);
}
