/* The partitions and the nodes. */
#include <string.h>

#include "common/alloc.h"
#include "common/array.h"
#include "tools/sq/json.h"
#include "tools/sq/view.h"

/* Counted as sinfo counts them. */
struct usage {
	uint64_t used, idle, other, total, gpus_used, gpus_other, gpus, nodes;
};

static void usage_add(struct usage *usage, const struct node *node)
{
	usage->used += node->cpus_used;
	*(node->out ? &usage->other : &usage->idle) += minus(node->cpus, node->cpus_used);
	usage->total += node->cpus;
	usage->gpus_used += node->gpus_used;
	usage->gpus_other += node->out ? minus(node->gpus, node->gpus_used) : 0;
	usage->gpus += node->gpus;
	usage->nodes++;
}

static void usage_json(const struct usage *usage)
{
	json_open("cores", '{');
	json_count("used", usage->used);
	json_count("idle", usage->idle);
	json_count("other", usage->other);
	json_count("total", usage->total);
	json_close('}');
	json_open("gpus", '{');
	json_count("used", usage->gpus_used);
	json_count("total", usage->gpus);
	json_close('}');
}

static void usage_add_cores(struct sheet *sheet, const struct usage *usage)
{
	sheet_add_counts(sheet,
	                 (uint64_t[]){ usage->used, usage->idle, usage->other, usage->total }, 4);
	sheet_add_bar(sheet, usage->used, usage->other, usage->total);
}

static void usage_add_gpus(struct sheet *sheet, const struct usage *usage)
{
	if (usage->gpus)
		sheet_add_counts(sheet, (uint64_t[]){ usage->gpus_used, usage->gpus }, 2);
	else
		sheet_add(sheet, PLAIN, NULL);
}

static const struct field partition_fields[] = {
	{ N_("PARTITION"), 0 },
	{ N_("STATE"), 0 },
	{ N_("CORES(USED/IDLE/OTHER/TOTAL)"), RIGHT },
	{ "", BAR },
	{ N_("GPUS"), RIGHT | OPTIONAL },
	{ "", BAR },
	{ N_("NODES"), RIGHT },
	{ N_("NODE LIST"), SHRINKS | SPARE },
};

static void partition_row(struct sheet *sheet, const struct partition *partition,
                          const struct usage *usage)
{
	char *name = alloc_printf("%s%s", partition->name, partition->is_default ? "*" : "");

	sheet_add(sheet, BOLD, name);
	sheet_add(sheet, strcmp(partition->state, "up") == 0 ? GREEN : RED, partition->state);
	if (usage->used == NO_LIMIT) {
		sheet_add(sheet, YELLOW, _("unknown"));
		sheet_add_bar(sheet, 0, 0, 0);
	} else {
		usage_add_cores(sheet, usage);
	}
	usage_add_gpus(sheet, usage->used == NO_LIMIT ? &(struct usage){ 0 } : usage);
	sheet_add_bar(sheet, usage->gpus_used, usage->gpus_other,
	              usage->used == NO_LIMIT ? 0 : usage->gpus);
	sheet_add(sheet, PLAIN, words_count(usage->nodes).text);
	sheet_add(sheet, PLAIN, partition->node_names);
	free(name);
}

static void partition_json(const struct partition *partition, const struct usage *usage)
{
	json_open(NULL, '{');
	json_string("partition", partition->name);
	json_boolean("default", partition->is_default);
	json_string("state", partition->state);
	usage_json(usage);
	json_count("nodes", usage->nodes);
	json_string("node_list", partition->node_names);
	json_close('}');
}

static struct usage partition_usage(const struct snapshot *snapshot,
                                    const struct partition *partition)
{
	struct usage usage = { 0 };

	if (snapshot->nodes_hidden) {
		memset(&usage, 0xff, sizeof(usage));
		usage.total = partition->cpus;
		usage.nodes = partition->node_count;
	}
	for_each_node (i, partition->nodes, snapshot->node_count)
		if (snapshot->nodes[i].name)
			usage_add(&usage, &snapshot->nodes[i]);
	return usage;
}

bool view_partitions(struct snapshot *snapshot, const struct options *options, struct error *err)
{
	if (!load_nodes(snapshot, options->partitions, err) ||
	    !view_check_partitions(snapshot, options, err))
		return false;
	if (snapshot->partitions_hidden)
		return view_hidden(options, KEYS("partitions"));

	struct sheet *sheet =
		view_begin(options, "partitions", partition_fields, ARRAY_SIZE(partition_fields));

	for (size_t p = 0; p < snapshot->partition_count; p++) {
		const struct partition *partition = &snapshot->partitions[p];

		if (!view_wants(options, partition))
			continue;

		struct usage usage = partition_usage(snapshot, partition);

		if (sheet)
			partition_row(sheet, partition, &usage);
		else
			partition_json(partition, &usage);
	}
	view_end(sheet, _("Partitions"), _("None."));
	return true;
}

static const struct field node_fields[] = {
	{ N_("NODE"), 0 },
	{ N_("PARTITION"), SHRINKS },
	{ N_("STATE"), 0 },
	{ N_("CORES(U/I/O/T)"), RIGHT },
	{ "", BAR },
	{ N_("GPUS"), RIGHT | OPTIONAL | MINOR },
	{ N_("LOAD"), RIGHT | MINOR },
	{ N_("MEM(MB)"), RIGHT | MINOR },
	{ N_("FREE(MB)"), RIGHT },
	{ N_("REASON"), SHRINKS },
};

static void node_row(struct sheet *sheet, const struct node *node, const char *partitions,
                     const struct usage *usage)
{
	sheet_add(sheet, BOLD, node->name);
	sheet_add(sheet, PLAIN, partitions);
	sheet_add(sheet,
	          !node->healthy                      ? RED
	          : node->cpus_used || node->reserved ? PLAIN
	                                              : GREEN,
	          node->state);
	usage_add_cores(sheet, usage);
	usage_add_gpus(sheet, usage);
	sheet_add(sheet, PLAIN, node->load == NO_LIMIT ? NULL : words_hundredths(node->load).text);
	sheet_add(sheet, PLAIN, words_count(node->memory).text);
	sheet_add(sheet, node->memory_free ? PLAIN : RED, words_count(node->memory_free).text);
	sheet_add(sheet, YELLOW, node->reason);
}

static void node_json(const struct snapshot *snapshot, const struct node *node,
                      const char *partitions, const struct usage *usage)
{
	json_open(NULL, '{');
	json_string("node", node->name);
	if (snapshot->partitions_hidden)
		json_null("partitions");
	else
		json_names("partitions", partitions);
	json_string("state", node->state);
	usage_json(usage);
	json_hundredths("load", node->load);
	json_count("memory_mb", node->memory);
	json_count("free_memory_mb", node->memory_free);
	json_string("reason", node->reason);
	json_close('}');
}

struct member {
	const char *partitions;
	bool in_wanted_partition, named;
};

/* Neighbours are mostly in the same partitions, and then share one list of them. */
static struct member *members_find(const struct snapshot *snapshot, const struct options *options,
                                   const int32_t *named)
{
	struct member *members = alloc_array(snapshot->node_count, sizeof(*members));

	for (size_t p = 0; p < snapshot->partition_count; p++) {
		const struct partition *partition = &snapshot->partitions[p];
		const char *before = NULL, *after = partition->name;
		bool wanted = view_wants(options, partition);

		for_each_node (i, partition->nodes, snapshot->node_count) {
			if (members[i].partitions != before) {
				before = members[i].partitions;
				after = before ? alloc_printf("%s,%s", before, partition->name)
				               : partition->name;
			}
			members[i].partitions = after;
			members[i].in_wanted_partition |= wanted;
		}
	}
	for_each_node (i, named, snapshot->node_count)
		members[i].named = true;
	return members;
}

static bool member_is_wanted(const struct snapshot *snapshot, const struct options *options,
                             const struct member *member)
{
	if (options->subject && !member->named)
		return false;
	return member->in_wanted_partition ||
	       (!options->partitions && (options->subject || snapshot->partitions_hidden));
}

static void nodes_print(const struct snapshot *snapshot, const struct options *options,
                        const struct member *members)
{
	struct sheet *sheet = view_begin(options, "nodes", node_fields, ARRAY_SIZE(node_fields));
	unsigned long left_out = 0;

	for (size_t i = 0; i < snapshot->node_count; i++) {
		const struct node *node = &snapshot->nodes[i];
		struct usage usage = { 0 };

		if (!node->name || !member_is_wanted(snapshot, options, &members[i]))
			continue;
		usage_add(&usage, node);
		if (!node->healthy && !options->subject)
			left_out++;
		else if (sheet)
			node_row(sheet, node,
			         snapshot->partitions_hidden ? _("unknown") : members[i].partitions,
			         &usage);
		else
			node_json(snapshot, node, members[i].partitions, &usage);
	}
	if (!sheet) {
		json_close(']');
		json_count("left_out", left_out);
		json_close('}');
		return;
	}
	sheet_finish(sheet, _("Nodes"), _("None."));
	if (left_out)
		screen_say(
			YELLOW,
			ngettext(
				"%lu node is left out: it is down, drained or in maintenance.",
				"%lu nodes are left out: they are down, drained or in maintenance.",
				left_out),
			left_out);
}

bool view_nodes(struct snapshot *snapshot, const struct options *options, struct error *err)
{
	const int32_t *named = NULL;

	if (!(options->subject ? load_named_nodes(snapshot, options->subject, &named, err)
	                       : load_nodes(snapshot, options->partitions, err)) ||
	    !view_check_partitions(snapshot, options, err))
		return false;
	if (snapshot->nodes_hidden || (snapshot->partitions_hidden && options->partitions))
		return view_hidden(options, KEYS("nodes", "left_out"));

	struct member *members = members_find(snapshot, options, named);

	nodes_print(snapshot, options, members);
	free(members);
	return true;
}
