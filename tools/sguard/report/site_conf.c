/* The history's partitions as slurm.conf declares them, and which of them share nodes. */
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/report/alloc.h"
#include "tools/sguard/report/conf.h"
#include "tools/sguard/report/site.h"

#define NONE SIZE_MAX

struct joining {
	size_t *owner;  /* by node: the first partition that has it, or NONE */
	size_t *leader; /* by partition: one that it shares nodes with, or itself */
};

static size_t leader_of(const struct joining *joining, size_t partition)
{
	while (joining->leader[partition] != partition)
		partition = joining->leader[partition];
	return partition;
}

static void claim(struct joining *joining, uint32_t node, size_t partition)
{
	if (joining->owner[node] == NONE)
		joining->owner[node] = partition;
	size_t one = leader_of(joining, joining->owner[node]),
	       other = leader_of(joining, partition);

	joining->leader[MAX(one, other)] = MIN(one, other);
}

static struct partition settings_of(const struct conf *conf, const struct conf_group *line)
{
	const struct partition *cluster = &conf->cluster.slurm;
	struct partition partition = line->slurm;

	if (!partition.default_memory.unit)
		partition.default_memory = cluster->default_memory;
	if (!partition.default_memory_per_gpu)
		partition.default_memory_per_gpu = cluster->default_memory_per_gpu;
	if (!partition.max_memory.unit)
		partition.max_memory = cluster->max_memory;
	partition.memory_untracked |= cluster->memory_untracked;
	return partition;
}

/* One that is gone from slurm.conf, or has no nodes left, is described from its jobs instead. */
static bool declare(struct site *site, size_t number, const struct conf *conf,
                    struct joining *joining, struct error *err)
{
	struct site_partition *partition = &site->partitions[number];
	const char *name = partition->slurm.name;
	uint32_t line;

	if (!names_find(&conf->partition_names, name, &line))
		return true;
	struct partition slurm = settings_of(conf, &conf->partitions[line]);
	bool *member = alloc_zeroed(conf->node_names.count, sizeof(*member));
	bool ok = conf_mark_nodes(conf, conf->partitions[line].nodes, member, err);

	for (uint32_t node = 0; node < conf->node_names.count; node++) {
		if (!member[node])
			continue;
		struct node_kind kind = conf_node_kind(conf, node);

		if (!hardware_add(&slurm.hardware, &kind))
			alloc_check(NULL);
		claim(joining, node, number);
	}
	free(member);
	slurm.name = name;
	partition->declared = slurm.hardware.nodes > 0;
	if (partition->declared)
		partition->slurm = slurm;
	return ok;
}

static void form_pools(struct site *site, const struct conf *conf, const struct joining *joining)
{
	for (size_t i = 0; i < site->partition_count; i++) {
		size_t leader = leader_of(joining, i);

		if (site->partitions[i].declared)
			site->partitions[i].pool =
				leader == i ? site_add_pool(site, (struct resources){ 0 },
			                                    SIZE_DECLARED)
					    : site->partitions[leader].pool;
	}
	for (uint32_t node = 0; node < conf->node_names.count; node++) {
		if (joining->owner[node] == NONE)
			continue;
		struct node_pool *pool = &site->pools[site->partitions[joining->owner[node]].pool];
		struct node_kind kind = conf_node_kind(conf, node);
		uint32_t gpus = gres_count_gpus(kind.gres, &(struct gres){ .kind = GRES_GPU });

		pool->size =
			resources_add(pool->size, (struct resources){ MAX(kind.cpus, 1),
		                                                      (int64_t)kind.memory, gpus });
	}
}

bool site_read_conf(struct site *site, const char *path, struct error *err)
{
	struct conf conf = { 0 };
	bool ok = conf_read(&conf, path, err);
	struct joining joining = { alloc_resize(NULL, conf.node_names.count, sizeof(size_t)),
		                   alloc_resize(NULL, site->partition_count, sizeof(size_t)) };

	for (size_t node = 0; node < conf.node_names.count; node++)
		joining.owner[node] = NONE;
	for (size_t i = 0; i < site->partition_count; i++)
		joining.leader[i] = i;
	for (size_t i = 0; ok && i < site->partition_count; i++)
		ok = declare(site, i, &conf, &joining, err) || fail(err, "%s: %s", path, err->text);
	if (ok)
		form_pools(site, &conf, &joining);
	free(joining.owner);
	free(joining.leader);
	conf_release(&conf);
	return ok;
}
