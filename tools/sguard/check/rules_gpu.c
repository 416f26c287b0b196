/* GPUs that are miscounted, or open to every job. */
#include <inttypes.h>
#include <string.h>

#include "tools/sguard/check/audit.h"

static bool cluster_has_gpus(struct site *site)
{
	struct gres_list list;

	CONF_EACH (record, &site->slurm, "NodeName")
		if (gres_list_parse(&site->pool, statement_get(record, "Gres"), &list) &&
		    gres_list_total(&list, "gpu"))
			return true;
	return false;
}

static void devices_unconstrained(struct audit *audit, struct site *site)
{
	if (!site_constrains(site, "ConstrainDevices") && cluster_has_gpus(site) &&
	    site_knows_cgroup_conf(site))
		found_setting(
			audit, &site->cgroup, "ConstrainDevices", "yes",
			"Any job can open every GPU of its node, whether or not it was given one.");
}

static void gres_type_undeclared(struct audit *audit, struct site *site)
{
	enum { MAX_TYPES = 64 };
	const char *needed = conf_get(&site->slurm, "GresTypes"), *example = NULL;
	unsigned added = 0;
	struct gres_list list;

	CONF_EACH (record, &site->slurm, "NodeName") {
		if (!gres_list_parse(&site->pool, statement_get(record, "Gres"), &list))
			continue;
		for (size_t i = 0; i < list.count && added < MAX_TYPES; i++)
			if (!list_has(needed, list.items[i].name)) {
				example = list.items[i].name;
				needed = list_with(&site->pool, needed, example);
				added++;
			}
	}
	if (example)
		found_setting(audit, &site->slurm, "GresTypes", needed,
		              "A node offers '%s', but Slurm refuses every job that asks for it.",
		              example);
}

static uint64_t listed(struct pool *pool, const struct node_gpus *gpus, const char *type)
{
	uint64_t count = 0;

	for (size_t i = 0; i < gpus->line_count; i++)
		if (!type || word_is(statement_get(gpus->lines[i], "Type"), type))
			count += gres_line_count(pool, gpus->lines[i]);
	return count;
}

static void compare_counts(struct audit *audit, const struct node_gpus *gpus)
{
	static const char advice[] =
		"Make Gres= and the lines of gres.conf agree in type and number; 'sguard init' writes both.";
	struct pool *pool = &audit->site->pool;
	uint64_t promised = gres_list_total(&gpus->promised, "gpu"),
		 have = listed(pool, gpus, NULL);
	struct statement *record = gpus->node->record;
	const char *kind = "";

	for (size_t i = 0; i < gpus->promised.count && have >= promised; i++) {
		const struct gres_item *item = &gpus->promised.items[i];
		uint64_t of_type = item->type && word_is(item->name, "gpu")
		                           ? listed(pool, gpus, item->type)
		                           : item->count;

		if (of_type < item->count) {
			have = of_type;
			promised = item->count;
			kind = pool_printf(pool, " of type %s", item->type);
		}
	}
	if (have != promised && audit_first(audit, record))
		found(audit, record->place, advice,
		      "slurm.conf gives %s %" PRIu64 " GPUs%s and gres.conf lists %" PRIu64
		      ", so %s.",
		      gpus->node->name, promised, kind, have,
		      have < promised ? "Slurm drains it"
		                      : "the others are never allocated and never hidden");
}

static void gres_count_mismatch(struct audit *audit, struct site *site)
{
	for (size_t n = 0; n < audit->gpus.count; n++) {
		const struct node_gpus *gpus = &audit->gpus.nodes[n];
		/* A file that all nodes share is harmless on those without GPUs. */
		bool bystander =
			!gres_list_total(&gpus->promised, "gpu") && !gpus->node->gres_line_count;

		if (!gpus->autodetect && !bystander)
			compare_counts(audit, gpus);
	}
	for (struct statement *line = site->gres.first; line; line = line->next)
		if (word_is(statement_get(line, "Name"), "gpu") &&
		    statement_number(line, "Count") &&
		    statement_number(line, "Count") != gres_line_count(&site->pool, line))
			found_pair(
				audit, line, "Count",
				pool_printf(&site->pool, "%" PRIu64,
			                    gres_line_count(&site->pool, line)),
				"Count is not the number of device files, so slurmd will not start.");
}

static uint64_t listed_by_file(struct pool *pool, const struct node_gpus *gpus)
{
	uint64_t count = 0;

	for (size_t i = 0; i < gpus->line_count; i++)
		if (*gres_line_files(pool, gpus->lines[i]))
			count += gres_line_count(pool, gpus->lines[i]);
	return count;
}

static void demand_file(struct audit *audit, struct statement *line)
{
	if (word_is(statement_get(line, "Name"), "gpu") &&
	    !*gres_line_files(&audit->site->pool, line) && audit_first(audit, line))
		found(audit, line->place, "Name each device, as in File=/dev/nvidia[0-3].",
		      "Slurm can neither assign nor hide a GPU that has no device file.");
}

static bool may_detect(const struct conf *gres)
{
	for (const struct statement *line = gres->first; line; line = line->next)
		if (gres_line_detects(line))
			return true;
	return false;
}

/* AutoDetect fills in the files, but only if none of the node's GPUs has one. */
static void gres_file_missing(struct audit *audit, struct site *site)
{
	for (size_t n = 0; n < audit->gpus.count; n++) {
		const struct node_gpus *gpus = &audit->gpus.nodes[n];

		if (gpus->autodetect && !listed_by_file(&site->pool, gpus))
			continue;
		for (size_t i = 0; i < gpus->line_count; i++)
			demand_file(audit, gpus->lines[i]);
	}
	/* The survey leaves out dynamic nodes, and those that may have another gres.conf. */
	if (!may_detect(&site->gres))
		for (struct statement *line = site->gres.first; line; line = line->next)
			demand_file(audit, line);
}

/* GPUs that are cut from one card share its file through MultipleFiles. */
static void compare_files(struct audit *audit, const struct node_gpus *gpus)
{
	struct pool *pool = &audit->site->pool;
	struct index files = { 0 };

	for (size_t i = 0; i < gpus->line_count; i++)
		for (char **file = gres_line_files(pool, gpus->lines[i]);
		     *file && !statement_get(gpus->lines[i], "MultipleFiles"); file++)
			index_add(pool, &files, *file, &gpus->lines[i]);
	index_sort(&files);
	for (size_t i = 1; i < files.count; i++) {
		struct statement *line = *(struct statement **)files.entries[i].item;

		if (strcmp(files.entries[i - 1].name, files.entries[i].name) == 0 &&
		    audit_first(audit, line))
			found(audit, line->place, "Give each GPU its own File.",
			      "Two GPUs of %s have the file %s, so slurmd will not start.",
			      gpus->node->name, files.entries[i].name);
	}
}

/* slurmd first drops the GPUs that Gres= has no room for, which is gres-count-mismatch. */
static void gres_file_duplicate(struct audit *audit, struct site *site)
{
	for (size_t n = 0; n < audit->gpus.count; n++) {
		const struct node_gpus *gpus = &audit->gpus.nodes[n];

		if (listed(&site->pool, gpus, NULL) <= gres_list_total(&gpus->promised, "gpu"))
			compare_files(audit, gpus);
	}
}

static void gres_device_absent(struct audit *audit, struct site *site)
{
	if (!site->node || !tree_has(&site->tree, "/dev/null"))
		return;
	struct node_gpus gpus = node_gpus_of(site, site->node);

	for (size_t i = 0; i < gpus.line_count && gres_list_total(&gpus.promised, "gpu"); i++)
		for (char **file = gres_line_files(&site->pool, gpus.lines[i]); *file; file++)
			if (!tree_has(&site->tree, *file) && audit_first(audit, gpus.lines[i]))
				found(audit, gpus.lines[i]->place,
				      "Load the driver before slurmd starts (nvidia-persistenced does), or correct File=.",
				      "%s does not exist, so slurmd will not start.", *file);
}

static void gpu_unmanaged(struct audit *audit, struct site *site)
{
	if (!site->node)
		return;
	struct node_gpus gpus = node_gpus_of(site, site->node);
	uint64_t promised = gres_list_total(&gpus.promised, "gpu");

	if (promised < site->machine.gpu_count &&
	    (gpus.autodetect || !promised || listed(&site->pool, &gpus, NULL) <= promised))
		found(audit, site->node->record->place,
		      "Add them to Gres= and gres.conf; 'sguard init' writes both.",
		      "%s has %zu GPUs and Slurm knows of %" PRIu64
		      ", so every job can use the others.",
		      site->node->name, site->machine.gpu_count, promised);
}

/* Slurm lets nodes without GPUs share a gres.conf that has AutoDetect. */
static const struct statement *autodetect_needed(struct site *site)
{
	if (!site->node || !site->plugin_dirs)
		return NULL;
	struct node_gpus gpus = node_gpus_of(site, site->node);

	return gres_list_total(&gpus.promised, "gpu") ? gpus.autodetect : NULL;
}

static bool all_listed_by_file(struct audit *audit)
{
	for (size_t n = 0; n < audit->gpus.count; n++) {
		const struct node_gpus *gpus = &audit->gpus.nodes[n];

		if (listed_by_file(&audit->site->pool, gpus) <
		    gres_list_total(&gpus->promised, "gpu"))
			return false;
	}
	return audit->gpus.count > 0;
}

static void autodetect_unavailable(struct audit *audit, struct site *site)
{
	const struct statement *here = autodetect_needed(site);
	bool by_hand = all_listed_by_file(audit);

	for (const struct statement *line = site->gres.first; line; line = line->next) {
		const char *method = statement_get(line, "AutoDetect");
		const char *advice =
			"Install that plugin, or list the GPUs by hand; 'sguard init' writes the lines.";
		bool too_new = word_is(method, "nvidia") && !site_is_at_least(site, 24, 11);

		/* Slurm passes over a method that it does not know. */
		if (too_new && by_hand)
			continue;
		if (too_new)
			found(audit, line->place, "Use AutoDetect=nvml, or list the GPUs by hand.",
			      "AutoDetect=nvidia needs Slurm 24.11, so slurmd detects no GPU.");
		else if (line == here && !word_is(method, "full") &&
		         !site_plugin(site, pool_printf(&site->pool, "gpu_%s",
		                                        word_lower(&site->pool, method))))
			found(audit, line->place, advice,
			      "This Slurm has no gpu_%s.so, so slurmd detects no GPU.",
			      word_lower(&site->pool, method));
	}
}

/* Without slurmdbd, naming gres/gpu stops slurmctld. */
static void gpu_not_accounted(struct audit *audit, struct site *site)
{
	static const char key[] = "AccountingStorageTRES";
	const char *tracked = conf_get(&site->slurm, key);

	if (site_uses(site, "AccountingStorageType", "accounting_storage/slurmdbd") &&
	    !list_has(tracked, "gres/gpu") && cluster_has_gpus(site))
		found_setting(
			audit, &site->slurm, key, list_with(&site->pool, tracked, "gres/gpu"),
			"Reports, fair share and limits on gres/gpu do not see the GPUs that jobs use.");
}

const struct rule gpu_rules[] = {
	{ "devices-unconstrained", SEVERITY_ERROR, devices_unconstrained },
	{ "gres-type-undeclared", SEVERITY_ERROR, gres_type_undeclared },
	{ "gres-count-mismatch", SEVERITY_ERROR, gres_count_mismatch },
	{ "gres-file-missing", SEVERITY_ERROR, gres_file_missing },
	{ "gres-file-duplicate", SEVERITY_ERROR, gres_file_duplicate },
	{ "gres-device-absent", SEVERITY_ERROR, gres_device_absent },
	{ "gpu-unmanaged", SEVERITY_WARNING, gpu_unmanaged },
	{ "autodetect-unavailable", SEVERITY_ERROR, autodetect_unavailable },
	{ "gpu-not-accounted", SEVERITY_WARNING, gpu_not_accounted },
	{ 0 },
};
