/* The history's partitions as slurm.conf declares them, and which of them share nodes. */
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "tools/sguard/check/members.h"
#include "tools/sguard/check/partitions.h"
#include "tools/sguard/check/words.h"
#include "tools/sguard/report/site.h"

#define NONE SIZE_MAX

struct joining {
	struct conf conf;
	struct nodes nodes;
	struct index partitions;
	struct partition cluster; /* what holds where a partition says nothing */
	size_t *owner;            /* by node: the first partition that has it, or NONE */
	size_t *leader;           /* by partition: one that it shares nodes with, or itself */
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

static uint64_t size_of(const struct conf *conf, const char *key)
{
	const struct statement *line = conf_find(conf, key);

	return line ? statement_number(line, key) : 0;
}

static struct memory memory_of(uint64_t per_cpu, uint64_t per_node, struct memory otherwise)
{
	if (per_cpu)
		return (struct memory){ MEMORY_PER_CPU, per_cpu };
	return per_node ? (struct memory){ MEMORY_PER_NODE, per_node } : otherwise;
}

static bool lacks_memory(const char *select_parameters)
{
	return select_parameters && !strcasestr(select_parameters, "Memory");
}

static struct partition cluster_settings(const struct conf *conf)
{
	const struct memory unset = { MEMORY_UNSET, 0 };

	return (struct partition){
		.default_memory = memory_of(size_of(conf, "DefMemPerCPU"),
		                            size_of(conf, "DefMemPerNode"), unset),
		.default_memory_per_gpu = size_of(conf, "DefMemPerGPU"),
		.max_memory = memory_of(size_of(conf, "MaxMemPerCPU"),
		                        size_of(conf, "MaxMemPerNode"), unset),
		.memory_untracked = lacks_memory(conf_get(conf, "SelectTypeParameters")),
	};
}

static struct partition settings_of(const struct partition *cluster, const struct statement *line)
{
	uint32_t max_time = partition_minutes(line, "MaxTime");
	uint32_t default_time = partition_minutes(line, "DefaultTime");
	uint64_t per_gpu = statement_number(line, "DefMemPerGPU");
	struct partition partition = {
		.max_time = max_time == MINUTES_UNLIMITED ? 0 : max_time,
		.default_time = default_time == MINUTES_UNLIMITED ? 0 : default_time,
		.bans_untimed =
			!default_time && !word_is(statement_get(line, "DefaultTime"), "NONE"),
		.default_memory =
			memory_of(statement_number(line, "DefMemPerCPU"),
		                  statement_number(line, "DefMemPerNode"), cluster->default_memory),
		.default_memory_per_gpu = per_gpu ? per_gpu : cluster->default_memory_per_gpu,
		.max_memory =
			memory_of(statement_number(line, "MaxMemPerCPU"),
		                  statement_number(line, "MaxMemPerNode"), cluster->max_memory),
		.whole_nodes = word_is(statement_get(line, "OverSubscribe"), "EXCLUSIVE"),
		.memory_untracked = cluster->memory_untracked ||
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

/* One that is gone from slurm.conf, or has no nodes left, is described from its jobs instead. */
static void declare(struct site *site, size_t number, struct joining *joining)
{
	struct site_partition *partition = &site->partitions[number];
	struct statement *line = index_get(&joining->partitions, partition->slurm.name);

	if (!line)
		return;
	struct partition slurm = settings_of(&joining->cluster, line);
	struct pool scratch = { 0 };
	struct members members = members_of(&scratch, &joining->nodes, line);

	for (size_t i = 0; i < members.count; i++) {
		struct node_kind kind = kind_of(members.nodes[i]);

		if (!hardware_add(&slurm.hardware, &kind))
			alloc_require(false);
		claim(joining, (size_t)(members.nodes[i] - joining->nodes.items), number);
	}
	pool_destroy(&scratch);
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
		CONF_EACH (line, &joining.conf, "PartitionName")
			index_add(&memory, &joining.partitions, statement_name(line), line);
		index_sort(&joining.partitions);
		joining.cluster = cluster_settings(&joining.conf);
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
