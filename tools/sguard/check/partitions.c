#include "tools/sguard/check/partitions.h"

#include "tools/sguard/check/words.h"

static void members_add(struct members *members, const struct statement *record)
{
	const char *list = statement_get(record, "Nodes");

	members->all |= list_has(list, "ALL");
	if (list && !members->all)
		slurm_hostlist_push(members->names, list);
}

struct members partition_members(const struct conf *slurm, const struct statement *partition)
{
	struct members members = { .names = slurm_hostlist_create("") };

	if (partition)
		members_add(&members, partition);
	else
		CONF_EACH (each, slurm, "PartitionName")
			members_add(&members, each);
	CONF_EACH (set, slurm, "NodeSet") {
		const char *feature = statement_get(set, "Feature");

		if (slurm_hostlist_find(members.names, statement_name(set)) < 0)
			continue;
		members_add(&members, set);
		if (feature)
			members.features = list_with(slurm->pool, members.features, feature);
	}
	return members;
}

bool members_have(const struct members *members, struct pool *pool, const struct node *node)
{
	const char *features = statement_get(node->record, "Feature");

	if (members->all || slurm_hostlist_find(members->names, node->name) >= 0)
		return true;
	if (!features)
		features = statement_get(node->record, "Features");
	for (char **feature = pool_split(pool, features, ","); *feature; feature++)
		if (list_has(members->features, *feature))
			return true;
	return false;
}

void members_free(struct members *members)
{
	slurm_hostlist_destroy(members->names);
}

uint32_t partition_minutes(const struct statement *partition, const char *key)
{
	const char *text = statement_get(partition, key);
	uint32_t minutes = 0;
	struct error err;

	if (!text || word_is(text, "-1"))
		return MINUTES_UNLIMITED;
	return minutes_parse(text, &minutes, &err) ? minutes : 0;
}

/* A maximum is no default: the job still asks for the whole node. */
bool partition_sets_memory(const struct conf *slurm, const struct statement *partition)
{
	static const char *const keys[] = { "DefMemPerCPU", "DefMemPerNode", NULL };

	for (const char *const *key = keys; *key; key++) {
		const struct statement *line = partition ? partition : conf_find(slurm, *key);

		if (line && statement_number(line, *key))
			return true;
	}
	return false;
}
