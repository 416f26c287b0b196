#include "tools/sguard/check/members.h"

#include <stdlib.h>
#include <string.h>

#include "tools/sguard/check/words.h"

struct walk {
	struct pool *pool;
	struct nodes *nodes;
	struct members members;
};

static void take_node(struct walk *walk, struct node *node)
{
	if (!node->taken)
		*POOL_APPEND(walk->pool, walk->members.nodes, walk->members.count) = node;
	node->taken = true;
}

static void take_feature(struct walk *walk, const char *feature)
{
	struct index having = index_find(&walk->nodes->by_feature, feature);

	for (size_t i = 0; i < having.count; i++)
		take_node(walk, having.entries[i].item);
}

static void take_line(struct walk *walk, struct statement *line);

/* Returns false if it stands for nothing. A NodeSet cannot name another. */
static bool take_name(struct walk *walk, const struct statement *line, const char *name)
{
	struct node *node = nodes_find(walk->nodes, name);
	struct statement *set =
		node || statement_is(line, "NodeSet") ? NULL : index_get(&walk->nodes->sets, name);

	if (node)
		take_node(walk, node);
	else if (set)
		take_line(walk, set);
	/* Only slurmctld can work out a function such as switch{s1}. */
	return node || set || strchr(name, '{');
}

static void take_list(struct walk *walk, struct statement *line, const char *list)
{
	struct pool scratch = { 0 };
	char **names = hosts_expand(&scratch, list);
	const char *undefined = names ? NULL : list;

	for (; names && *names; names++)
		if (!take_name(walk, line, *names) && !undefined)
			undefined = pool_strdup(walk->pool, *names);
	if (undefined)
		index_add(walk->pool, &walk->members.undefined, undefined, line);
	pool_destroy(&scratch);
}

static void take_line(struct walk *walk, struct statement *line)
{
	const char *list = statement_get(line, "Nodes"), *feature = statement_get(line, "Feature");

	if (feature)
		take_feature(walk, feature);
	if (word_is(list, "ALL"))
		for (size_t i = 0; walk->members.count < walk->nodes->count; i++)
			take_node(walk, &walk->nodes->items[i]);
	else if (list)
		take_list(walk, line, list);
}

static int compare_places(const void *one, const void *other)
{
	const struct node *a = *(struct node *const *)one, *b = *(struct node *const *)other;

	return (a > b) - (a < b);
}

static struct members finish(struct members members)
{
	for (size_t i = 0; i < members.count; i++)
		members.nodes[i]->taken = false;
	if (members.count)
		qsort(members.nodes, members.count, sizeof(void *), compare_places);
	return members;
}

struct members members_of(struct pool *pool, struct nodes *nodes, struct statement *partition)
{
	struct walk walk = { .pool = pool, .nodes = nodes };

	take_line(&walk, partition);
	return finish(walk.members);
}

struct members members_of_any(const struct conf *slurm, struct nodes *nodes)
{
	struct walk walk = { .pool = slurm->pool, .nodes = nodes };
	struct index lists = { 0 };

	CONF_EACH (partition, slurm, "PartitionName")
		if (statement_get(partition, "Nodes"))
			index_add(walk.pool, &lists, statement_get(partition, "Nodes"), partition);
	index_sort(&lists);
	/* Partitions often share a long list. Once is enough, unless there are lines to blame. */
	for (size_t i = 0; i < lists.count; i++)
		if (!i || walk.members.undefined.count ||
		    strcmp(lists.entries[i - 1].name, lists.entries[i].name) != 0)
			take_line(&walk, lists.entries[i].item);
	return finish(walk.members);
}
