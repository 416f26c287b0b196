#include "tools/sguard/report/conf.h"

#include <slurm/slurm.h>
#include <stdlib.h>
#include <string.h>

#include "common/keys.h"
#include "common/text.h"
#include "tools/sguard/report/alloc.h"

struct reading {
	struct conf *conf;
	struct conf_node node_defaults;
	struct conf_group partition_defaults;
};

static bool key_string(const char *value, void *field, struct error *err)
{
	(void)err;
	free(*(char **)field);
	*(char **)field = alloc_check(strdup(value));
	return true;
}

static bool key_size(const char *value, void *field, struct error *err)
{
	*(uint64_t *)field = 0;
	return strcasecmp(value, "UNLIMITED") == 0 || strcasecmp(value, "INFINITE") == 0 ||
	       key_megabytes(value, field, err);
}

static bool key_memory(const char *value, struct memory *memory, enum memory_unit unit,
                       struct error *err)
{
	bool ok = key_size(value, &memory->size, err);

	memory->unit = memory->size ? unit : MEMORY_UNSET;
	return ok;
}

static bool key_per_cpu(const char *value, void *field, struct error *err)
{
	return key_memory(value, field, MEMORY_PER_CPU, err);
}

static bool key_per_node(const char *value, void *field, struct error *err)
{
	return key_memory(value, field, MEMORY_PER_NODE, err);
}

static bool key_limit(const char *value, void *field, struct error *err)
{
	bool ok = key_minutes(value, field, err);

	if (*(uint32_t *)field == MINUTES_UNLIMITED)
		*(uint32_t *)field = 0;
	return ok;
}

static bool key_default_time(const char *value, void *field, struct error *err)
{
	struct partition *partition = field;

	partition->default_time = MINUTES_UNLIMITED;
	if (strcasecmp(value, "NONE") != 0 && !key_minutes(value, &partition->default_time, err))
		return false;
	partition->bans_untimed = partition->default_time == 0;
	if (partition->default_time == MINUTES_UNLIMITED)
		partition->default_time = 0;
	return true;
}

static bool key_exclusive(const char *value, void *field, struct error *err)
{
	(void)err;
	*(bool *)field = strcasecmp(value, "EXCLUSIVE") == 0;
	return true;
}

static bool key_untracked(const char *value, void *field, struct error *err)
{
	(void)err;
	*(bool *)field = !strcasestr(value, "Memory");
	return true;
}

#define NODE(field) offsetof(struct conf_node, field)
static const struct key node_keys[] = {
	{ "CPUs", key_number, NODE(cpus) },
	{ "Procs", key_number, NODE(cpus) },
	{ "Boards", key_number, NODE(boards) },
	{ "Sockets", key_number, NODE(sockets) },
	{ "SocketsPerBoard", key_number, NODE(sockets_per_board) },
	{ "CoresPerSocket", key_number, NODE(cores) },
	{ "ThreadsPerCore", key_number, NODE(threads) },
	{ "RealMemory", key_size, NODE(memory) },
	{ "MemSpecLimit", key_size, NODE(reserved_memory) },
	{ "Gres", key_string, NODE(gres) },
	{ "Feature", key_string, NODE(features) },
	{ "Features", key_string, NODE(features) },
	{ NULL, NULL, 0 },
};

#define GROUP(field) offsetof(struct conf_group, field)
static const struct key group_keys[] = {
	{ "Nodes", key_string, GROUP(nodes) },
	{ "Feature", key_string, GROUP(feature) },
	{ "MaxTime", key_limit, GROUP(slurm.max_time) },
	{ "DefaultTime", key_default_time, GROUP(slurm) },
	{ "DefMemPerCPU", key_per_cpu, GROUP(slurm.default_memory) },
	{ "DefMemPerNode", key_per_node, GROUP(slurm.default_memory) },
	{ "DefMemPerGPU", key_size, GROUP(slurm.default_memory_per_gpu) },
	{ "MaxMemPerCPU", key_per_cpu, GROUP(slurm.max_memory) },
	{ "MaxMemPerNode", key_per_node, GROUP(slurm.max_memory) },
	{ "OverSubscribe", key_exclusive, GROUP(slurm.whole_nodes) },
	{ "SelectTypeParameters", key_untracked, GROUP(slurm.memory_untracked) },
	{ NULL, NULL, 0 },
};

/* Every other key is Slurm's business. */
static bool apply(const struct key *keys, const struct kv_line *line, void *target,
                  struct error *err)
{
	for (size_t i = 0; i < line->count; i++)
		for (const struct key *key = keys; key->name; key++)
			if (strcasecmp(key->name, line->pairs[i].key) == 0 &&
			    !key_apply(key, &line->pairs[i], target, err))
				return false;
	return true;
}

static char *copy_of(const char *text)
{
	return text ? alloc_check(strdup(text)) : NULL;
}

/* Calls visit for each name of a list such as a[1-3],b. */
static bool each_host(const char *list, void (*visit)(const char *name, void *context),
                      void *context, struct error *err)
{
	__auto_type hosts = slurm_hostlist_create(list); /* its type changed in 23.11 */

	if (!hosts)
		return fail(err, "'%.60s' is not a list of nodes", list);
	bool ok = slurm_hostlist_count(hosts) <= CONF_MAX_NODES ||
	          fail(err, "more than %d nodes", CONF_MAX_NODES);

	for (char *name; ok && (name = slurm_hostlist_shift(hosts)); free(name))
		visit(name, context);
	slurm_hostlist_destroy(hosts);
	return ok;
}

static void add_node(const char *name, void *context)
{
	struct conf *conf = context;

	conf->node_line = alloc_grow(conf->node_line, conf->node_names.count, sizeof(uint32_t));
	conf->node_line[names_intern(&conf->node_names, name)] =
		(uint32_t)conf->node_line_count - 1;
}

static bool read_nodes(struct reading *reading, const struct kv_line *line, struct error *err)
{
	struct conf *conf = reading->conf;

	if (strcasecmp(line->pairs->value, "DEFAULT") == 0)
		return apply(node_keys, line, &reading->node_defaults, err);
	conf->node_lines =
		alloc_grow(conf->node_lines, conf->node_line_count, sizeof(*conf->node_lines));
	struct conf_node *node = &conf->node_lines[conf->node_line_count++];

	*node = reading->node_defaults;
	node->gres = copy_of(node->gres);
	node->features = copy_of(node->features);
	return apply(node_keys, line, node, err) &&
	       each_host(line->pairs->value, add_node, conf, err) &&
	       (conf->node_names.count <= CONF_MAX_NODES ||
	        fail(err, "more than %d nodes", CONF_MAX_NODES));
}

static bool read_group(struct names *names, struct conf_group **groups,
                       const struct conf_group *defaults, const struct kv_line *line,
                       struct error *err)
{
	uint32_t known = names->count, number = names_intern(names, line->pairs->value);

	if (number == known) {
		*groups = alloc_grow(*groups, known, sizeof(**groups));
		(*groups)[number] =
			(struct conf_group){ defaults->slurm, copy_of(defaults->nodes), NULL };
	}
	return apply(group_keys, line, &(*groups)[number], err);
}

static bool read_line(const struct kv_line *line, void *context, struct error *err)
{
	struct reading *reading = context;
	struct conf *conf = reading->conf;
	const char *key = line->pairs->key;

	if (strcasecmp(key, "NodeName") == 0)
		return read_nodes(reading, line, err);
	if (strcasecmp(key, "NodeSet") == 0)
		return read_group(&conf->set_names, &conf->sets, &(struct conf_group){ 0 }, line,
		                  err);
	if (strcasecmp(key, "PartitionName") != 0)
		return apply(group_keys, line, &conf->cluster, err);
	if (strcasecmp(line->pairs->value, "DEFAULT") == 0)
		return apply(group_keys, line, &reading->partition_defaults, err);
	return read_group(&conf->partition_names, &conf->partitions, &reading->partition_defaults,
	                  line, err);
}

static void node_release(struct conf_node *node)
{
	free(node->gres);
	free(node->features);
}

static void groups_release(struct conf_group *groups, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		free(groups[i].nodes);
		free(groups[i].feature);
	}
}

bool conf_read(struct conf *conf, const char *path, struct error *err)
{
	struct reading reading = { .conf = conf };
	bool ok = kv_read(path, &(struct kv_reader){ .on_line = read_line, .context = &reading },
	                  err);

	node_release(&reading.node_defaults);
	groups_release(&reading.partition_defaults, 1);
	return ok;
}

void conf_release(struct conf *conf)
{
	for (size_t i = 0; i < conf->node_line_count; i++)
		node_release(&conf->node_lines[i]);
	groups_release(conf->sets, conf->set_names.count);
	groups_release(conf->partitions, conf->partition_names.count);
	groups_release(&conf->cluster, 1);
	free(conf->node_line);
	free(conf->node_lines);
	free(conf->sets);
	free(conf->partitions);
	names_release(&conf->node_names);
	names_release(&conf->set_names);
	names_release(&conf->partition_names);
}

struct marking {
	const struct conf *conf;
	bool *member;
	bool in_set;
};

static void mark(const char *name, void *context)
{
	const struct marking *marking = context;
	const struct conf *conf = marking->conf;
	const struct conf_group *set = NULL;
	bool all = strcasecmp(name, "ALL") == 0;
	struct error ignored;
	uint32_t number;

	if (!marking->in_set && names_find(&conf->set_names, name, &number))
		set = &conf->sets[number];
	else if (names_find(&conf->node_names, name, &number))
		marking->member[number] = true;
	if (set && set->nodes)
		each_host(set->nodes, mark, &(struct marking){ conf, marking->member, true },
		          &ignored);
	for (uint32_t node = 0; (all || (set && set->feature)) && node < conf->node_names.count;
	     node++)
		marking->member[node] |=
			all || text_list_has(conf->node_lines[conf->node_line[node]].features,
		                             set->feature);
}

bool conf_mark_nodes(const struct conf *conf, const char *nodes, bool *member, struct error *err)
{
	return !nodes || each_host(nodes, mark, &(struct marking){ conf, member, false }, err);
}

struct node_kind conf_node_kind(const struct conf *conf, uint32_t node)
{
	const struct conf_node *line = &conf->node_lines[conf->node_line[node]];
	uint32_t sockets = line->sockets_per_board ? MAX(line->boards, 1) * line->sockets_per_board
	                                           : MAX(MAX(line->sockets, line->boards), 1);
	uint32_t threads = MAX(line->threads, 1);
	uint64_t memory = MIN(MAX(line->memory, 1), INT32_MAX);

	/* Accounting has the CPUs that a job was given, so there is no rounding up to cores left.
	 */
	return (struct node_kind){
		.count = 1,
		.cpus = line->cpus ? line->cpus : sockets * MAX(line->cores, 1) * threads,
		.threads = 1,
		.grain = 1,
		.memory = memory - MIN(line->reserved_memory, memory),
		.gres = line->gres,
	};
}
