#include "tools/sguard/check/nodes.h"

#include <slurm/slurm.h>
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/check/words.h"

/* hostlist_t was a pointer before 23.11 and is a struct since. */
typedef __typeof__(slurm_hostlist_create("")) hostlist;

char **hosts_expand(struct pool *pool, const char *list)
{
	char **names = NULL;
	size_t count = 0;

	if (!strpbrk(list, "[]"))
		return pool_split(pool, list, ", \t");
	hostlist hosts = slurm_hostlist_create(list);

	if (!hosts)
		return NULL;
	for (char *name; count <= NODES_MAX && (name = slurm_hostlist_shift(hosts)); free(name))
		*POOL_APPEND(pool, names, count) = pool_strdup(pool, name);
	*POOL_APPEND(pool, names, count) = NULL;
	slurm_hostlist_destroy(hosts);
	return names;
}

static char **names_of(struct pool *pool, struct statement *record, size_t *total)
{
	char **names = hosts_expand(pool, statement_name(record));

	if (!names) {
		record->problem =
			pool_printf(pool, "'%s' is no list of nodes", statement_name(record));
		return pool_split(pool, NULL, "");
	}
	for (char **name = names; *name; name++)
		++*total;
	return names;
}

struct node *nodes_find(const struct nodes *nodes, const char *name)
{
	return index_get(&nodes->by_name, name);
}

static bool too_many(const struct statement *record, struct error *err)
{
	return fail(err, "%s:%u: the file names more than %d nodes", record->place.file,
	            record->place.line, NODES_MAX);
}

static bool attach_gres(struct nodes *nodes, struct conf *gres, struct error *err)
{
	size_t total = 0;

	CONF_EACH (line, gres, "NodeName") {
		for (char **name = names_of(gres->pool, line, &total); *name; name++) {
			struct node *node = nodes_find(nodes, *name);

			if (node)
				*POOL_APPEND(gres->pool, node->gres_lines, node->gres_line_count) =
					line;
		}
		if (total > NODES_MAX)
			return too_many(line, err);
	}
	return true;
}

static char **features_of(struct pool *pool, const struct statement *record)
{
	const char *list = statement_get(record, "Feature");

	return pool_split(pool, list ? list : statement_get(record, "Features"), ",");
}

static void index_nodes(struct nodes *nodes, const struct conf *slurm)
{
	struct pool *pool = slurm->pool;
	char **features = NULL;

	CONF_EACH (set, slurm, "NodeSet")
		index_add(pool, &nodes->sets, statement_name(set), set);
	for (size_t i = 0; i < nodes->count; i++) {
		struct node *node = &nodes->items[i];

		index_add(pool, &nodes->by_name, node->name, node);
		if (nodes->sets.count && (!i || node->record != node[-1].record))
			features = features_of(pool, node->record);
		for (char **feature = features; feature && *feature; feature++)
			index_add(pool, &nodes->by_feature, *feature, node);
	}
	index_sort(&nodes->sets);
	index_sort(&nodes->by_name);
	index_sort(&nodes->by_feature);
}

bool nodes_read(struct nodes *nodes, struct conf *slurm, struct conf *gres, struct error *err)
{
	struct pool *pool = slurm->pool;
	size_t total = 0;

	*nodes = (struct nodes){ 0 };
	CONF_EACH (record, slurm, "NodeName") {
		for (char **name = names_of(pool, record, &total); *name; name++)
			*POOL_APPEND(pool, nodes->items, nodes->count) =
				(struct node){ .name = *name, .record = record };
		if (total > NODES_MAX)
			return too_many(record, err);
	}
	index_nodes(nodes, slurm);
	return attach_gres(nodes, gres, err);
}

static bool is_host(const char *name, const char *host)
{
	size_t length = strlen(host);

	return strncmp(name, host, length) == 0 && strchr(".", name[length]);
}

struct node *nodes_find_host(const struct nodes *nodes, struct pool *pool, const char *host)
{
	char **aliases = NULL;

	for (struct node *node = nodes->items; node < nodes->items + nodes->count; node++) {
		if (node == nodes->items || node->record != node[-1].record) {
			const char *list = statement_get(node->record, "NodeHostname");

			aliases = list ? hosts_expand(pool, list) : NULL;
		}
		if (is_host(aliases && *aliases ? *aliases++ : node->name, host))
			return node;
	}
	return nodes_find(nodes, "localhost");
}

/* Slurm keeps each of these in 16 bits. */
static uint64_t count_of(const struct statement *record, const char *key, uint64_t otherwise)
{
	uint64_t count = statement_number(record, key);

	return count && count <= UINT16_MAX ? count : otherwise;
}

struct geometry node_geometry(const struct statement *record)
{
	uint64_t boards = count_of(record, "Boards", 1);
	uint64_t cores = count_of(record, "CoresPerSocket", 1);
	uint64_t threads = count_of(record, "ThreadsPerCore", 1);
	uint64_t cpus = count_of(record, "CPUs", count_of(record, "Procs", 0));
	uint64_t per_board = count_of(record, "SocketsPerBoard", 0);
	uint64_t sockets = per_board ? boards * per_board : count_of(record, "Sockets", 0);
	bool stated = cpus || sockets || cores > 1;

	if (!sockets)
		sockets = cpus && cpus % (cores * threads) == 0 ? cpus / (cores * threads) : boards;
	uint64_t all = sockets * cores * threads;
	bool reset = cpus && cpus != sockets && cpus != sockets * cores && cpus != all;

	return (struct geometry){ sockets, cores, cpus && !reset ? cpus : all, stated, reset };
}
