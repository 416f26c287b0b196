/* The history's partitions as slurm.conf declares them, and which of them share nodes. */
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/text.h"
#include "tools/sguard/check/nodes.h"
#include "tools/sguard/check/partitions.h"
#include "tools/sguard/check/words.h"
#include "tools/sguard/report/site.h"

#define NONE SIZE_MAX

struct joining {
	struct conf conf;
	struct nodes nodes;
	bool *member;   /* by node: of the partition at hand */
	size_t *owner;  /* by node: the first partition that has it, or NONE */
	size_t *leader; /* by partition: one that it shares nodes with, or itself */
};

static size_t leader_of(const struct joining *joining, size_t partition)
{
	while (joining->leader[partition] != partition)
		partition = joining->leader[partition];
	return partition;
}

static void claim(struct joining *joining, size_t node, size_t partition)
{
	if (joining->owner[node] == NONE)
		joining->owner[node] = partition;
	size_t one = leader_of(joining, joining->owner[node]),
	       other = leader_of(joining, partition);

	joining->leader[MAX(one, other)] = MIN(one, other);
}

/* A key of the partition, or of the whole cluster if that is NULL. */
static uint64_t size_of(const struct conf *conf, const struct statement *partition, const char *key)
{
	const struct statement *line = partition ? partition : conf_find(conf, key);

	return line ? statement_number(line, key) : 0;
}

static struct memory memory_of(const struct conf *conf, const struct statement *partition,
                               const char *cpu_key, const char *node_key)
{
	uint64_t per_cpu = size_of(conf, partition, cpu_key);
	uint64_t per_node = size_of(conf, partition, node_key);

	if (per_cpu)
		return (struct memory){ MEMORY_PER_CPU, per_cpu };
	if (per_node || !partition)
		return (struct memory){ per_node ? MEMORY_PER_NODE : MEMORY_UNSET, per_node };
	return memory_of(conf, NULL, cpu_key, node_key);
}

static bool lacks_memory(const char *select_parameters)
{
	return select_parameters && !strcasestr(select_parameters, "Memory");
}

static struct partition settings_of(const struct conf *conf, const struct statement *line)
{
	uint32_t max_time = partition_minutes(line, "MaxTime");
	uint32_t default_time = partition_minutes(line, "DefaultTime");
	uint64_t per_gpu = size_of(conf, line, "DefMemPerGPU");
	struct partition partition = {
		.max_time = max_time == MINUTES_UNLIMITED ? 0 : max_time,
		.default_time = default_time == MINUTES_UNLIMITED ? 0 : default_time,
		.bans_untimed =
			!default_time && !word_is(statement_get(line, "DefaultTime"), "NONE"),
		.default_memory = memory_of(conf, line, "DefMemPerCPU", "DefMemPerNode"),
		.default_memory_per_gpu = per_gpu ? per_gpu : size_of(conf, NULL, "DefMemPerGPU"),
		.max_memory = memory_of(conf, line, "MaxMemPerCPU", "MaxMemPerNode"),
		.whole_nodes = word_is(statement_get(line, "OverSubscribe"), "EXCLUSIVE"),
		.memory_untracked = lacks_memory(conf_get(conf, "SelectTypeParameters")) ||
		                    lacks_memory(statement_get(line, "SelectTypeParameters")),
	};

	if (!partition.default_memory.unit)
		partition.default_memory = partition.max_memory;
	return partition;
}

/* Accounting has the CPUs that a job was given, so none is left to round up to a core. */
static struct node_kind kind_of(const struct node *node)
{
	uint64_t memory = MIN(MAX(statement_number(node->record, "RealMemory"), 1), INT32_MAX);

	return (struct node_kind){
		.count = 1,
		.cpus = (uint32_t)MIN(node_geometry(node->record).cpus, UINT16_MAX),
		.threads = 1,
		.grain = 1,
		.memory = memory - MIN(statement_number(node->record, "MemSpecLimit"), memory),
		.gres = statement_get(node->record, "Gres"),
	};
}

static const struct statement *record_named(const struct conf *conf, const char *kind,
                                            const char *name)
{
	CONF_EACH (record, conf, kind)
		if (strcmp(statement_name(record), name) == 0)
			return record;
	return NULL;
}

static bool has_feature(const struct node *node, const char *feature)
{
	return text_list_has(statement_get(node->record, "Features"), feature) ||
	       text_list_has(statement_get(node->record, "Feature"), feature);
}

/* Marks the nodes of a partition's or a NodeSet's line. */
static void mark_members(struct joining *joining, const struct statement *line)
{
	const struct nodes *nodes = &joining->nodes;
	const char *list = statement_get(line, "Nodes"), *feature = statement_get(line, "Feature");
	bool all = word_is(list, "ALL");

	for (size_t i = 0; (all || feature) && i < nodes->count; i++)
		joining->member[i] |= all || has_feature(&nodes->items[i], feature);
	for (char **name = list ? hosts_expand(joining->conf.pool, list) : NULL; name && *name;
	     name++) {
		const struct node *node = nodes_find(nodes, *name);
		const struct statement *set =
			node ? NULL : record_named(&joining->conf, "NodeSet", *name);

		if (node)
			joining->member[node - nodes->items] = true;
		else if (set && !statement_is(line, "NodeSet"))
			mark_members(joining, set);
	}
}

/* One that is gone from slurm.conf, or has no nodes left, is described from its jobs instead. */
static void declare(struct site *site, size_t number, struct joining *joining)
{
	struct site_partition *partition = &site->partitions[number];
	const struct statement *line =
		record_named(&joining->conf, "PartitionName", partition->slurm.name);

	if (!line)
		return;
	struct partition slurm = settings_of(&joining->conf, line);

	mark_members(joining, line);
	for (size_t i = 0; i < joining->nodes.count; i++) {
		if (!joining->member[i])
			continue;
		struct node_kind kind = kind_of(&joining->nodes.items[i]);

		if (!hardware_add(&slurm.hardware, &kind))
			alloc_require(false);
		claim(joining, i, number);
		joining->member[i] = false;
	}
	slurm.name = partition->slurm.name;
	partition->declared = slurm.hardware.nodes > 0;
	if (partition->declared)
		partition->slurm = slurm;
}

static void form_pools(struct site *site, const struct joining *joining)
{
	for (size_t i = 0; i < site->partition_count; i++) {
		size_t leader = leader_of(joining, i);

		if (leader != i)
			site->partitions[i].pool = site->partitions[leader].pool;
		else if (site->partitions[i].declared)
			site->partitions[i].pool =
				site_add_pool(site, (struct resources){ 0 }, SIZE_DECLARED);
	}
	for (size_t i = 0; i < joining->nodes.count; i++) {
		if (joining->owner[i] == NONE)
			continue;
		struct node_pool *pool = &site->pools[site->partitions[joining->owner[i]].pool];
		struct node_kind kind = kind_of(&joining->nodes.items[i]);
		uint32_t gpus = gres_count_gpus(kind.gres, &(struct gres){ .kind = GRES_GPU });

		pool->size = resources_add(
			pool->size, (struct resources){ kind.cpus, (int64_t)kind.memory, gpus });
	}
}

static bool load(struct joining *joining, struct pool *memory, const char *path, struct error *err)
{
	if (!conf_load(&joining->conf, &(struct tree){ memory, "" }, path, NULL, CONF_SLURMS, err))
		return false;
	if (!joining->conf.exists)
		return fail(err, "there is no file %s", path);
	if (!nodes_read(&joining->nodes, &joining->conf, &(struct conf){ .pool = memory }, err))
		return false;
	for (const struct statement *line = joining->conf.first; line; line = line->next)
		if (line->problem)
			return fail(err, "%s:%u: %s", line->place.file, line->place.line,
			            line->problem);
	return true;
}

bool site_read_conf(struct site *site, const char *path, struct error *err)
{
	struct joining joining = { 0 };
	struct pool memory = { 0 };
	bool ok = load(&joining, &memory, path, err);

	if (ok) {
		joining.member = pool_alloc(&memory, joining.nodes.count * sizeof(bool));
		joining.owner = pool_alloc(&memory, joining.nodes.count * sizeof(size_t));
		joining.leader = pool_alloc(&memory, site->partition_count * sizeof(size_t));
		for (size_t i = 0; i < joining.nodes.count; i++)
			joining.owner[i] = NONE;
		for (size_t i = 0; i < site->partition_count; i++) {
			joining.leader[i] = i;
			declare(site, i, &joining);
		}
		form_pools(site, &joining);
	}
	pool_destroy(&memory);
	return ok;
}
