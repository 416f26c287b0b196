#include <ctype.h>
#include <errno.h>
#include <search.h>
#include <string.h>

#include "common/alloc.h"
#include "common/gres.h"
#include "tools/sq/slurm/adapter.h"
#include "tools/sq/spec.h"
#include "tools/sq/words.h"

#define UNREADY_FLAGS                                                                              \
	(NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_NO_RESPOND | NODE_STATE_INVALID_REG |     \
	 NODE_STATE_REBOOT_REQUESTED | NODE_STATE_REBOOT_ISSUED)

/* Exported by every release, declared by none. */
extern char *slurm_node_state_string(uint32_t state);

/* A hostlist is a pointer before 23.11 and a struct from then on. */
typedef __typeof__(slurm_hostlist_create("")) hostlist_ref;

static void node_read_allocation(const node_info_t *info, uint16_t *cpus, uint64_t *memory)
{
#ifdef HAVE_NODE_INFO_T_ALLOC_CPUS
	*cpus = info->alloc_cpus;
	*memory = info->alloc_memory;
#else
	slurm_get_select_nodeinfo(info->select_nodeinfo, SELECT_NODEDATA_SUBCNT,
	                          NODE_STATE_ALLOCATED, cpus);
	slurm_get_select_nodeinfo(info->select_nodeinfo, SELECT_NODEDATA_MEM_ALLOC,
	                          NODE_STATE_ALLOCATED, memory);
#endif
}

static const char *state_name(uint32_t state)
{
	static uint32_t named;
	static char *name;

	/* Neighbours are mostly in the same state. */
	if (name && state == named)
		return name;
	named = state;
	name = alloc_copy(slurm_node_state_string(state));
	for (char *c = name; *c; c++)
		if (isupper((unsigned char)*c))
			*c = (char)(*c - 'A' + 'a');
	return name;
}

static bool has_gpu_slices(const char *list)
{
	for (struct gres gres; gres_next(&list, &gres);)
		if (gres.kind == GRES_GPU_SLICE && gres.count)
			return true;
	return false;
}

static struct node node_convert(const node_info_t *info, const slurm_conf_t *conf)
{
	uint32_t state = info->node_state, base = state & NODE_STATE_BASE;
	bool up =
		base == NODE_STATE_IDLE || base == NODE_STATE_ALLOCATED || base == NODE_STATE_MIXED;
	/* A node that saves power is not expected to respond, and is given jobs all the same. */
	uint32_t flags = state & (NODE_STATE_POWERED_DOWN | NODE_STATE_POWERING_UP)
	                         ? state & ~(uint32_t)NODE_STATE_NO_RESPOND
	                         : state;
	bool by_core = conf && (conf->select_type_param & CR_CORE) &&
	               info->cpus == info->sockets * info->cores * info->threads;
	uint64_t usable = minus(info->real_memory, info->mem_spec_limit), memory_used = 0;
	uint16_t cpus_used = 0;

	node_read_allocation(info, &cpus_used, &memory_used);
	if (cpus_used && cpus_used < info->cpus_efctv && base == NODE_STATE_ALLOCATED)
		state = (state & NODE_STATE_FLAGS) | NODE_STATE_MIXED;
	return (struct node){
		.name = info->name,
		.state = state_name(state),
		.reason = info->reason,
		.features = info->features,
		.gres = info->gres,
		.gres_used = info->gres_used,
		.cpus = info->cpus,
		.cpus_used = cpus_used,
		.cpus_usable = info->cpus_efctv,
		.cpu_unit = by_core ? larger(info->threads, 1) : 1,
		.memory = info->real_memory,
		.memory_usable = usable,
		.memory_free = minus(usable, memory_used),
		.gpus = gres_gpus(info->gres, NULL),
		.gpus_used = gres_gpus(info->gres_used, NULL),
		.gpus_sliced = has_gpu_slices(info->gres_used),
		.load = limit32(info->cpu_load),
		.owner = info->owner == NO_VAL ? NO_OWNER : info->owner,
		.out = base == NODE_STATE_DOWN || (state & NODE_STATE_DRAIN),
		.healthy = up && !(flags & (UNREADY_FLAGS | NODE_STATE_MAINT)),
		.ready = up && !(flags & (UNREADY_FLAGS | NODE_STATE_POWERING_DOWN)),
		.completing = state & NODE_STATE_COMPLETING,
		.reserved = state & (NODE_STATE_RES | NODE_STATE_MAINT),
	};
}

static void nodes_convert(struct snapshot *snapshot, const node_info_msg_t *reply,
                          const slurm_conf_t *conf)
{
	snapshot->node_count = reply->record_count;
	snapshot->nodes = alloc_array(reply->record_count, sizeof(*snapshot->nodes));
	for (size_t i = 0; i < reply->record_count; i++)
		if (reply->node_array[i].name)
			snapshot->nodes[i] = node_convert(&reply->node_array[i], conf);
}

static bool nodes_refused(struct snapshot *snapshot, struct error *err)
{
	snapshot->nodes_hidden = errno == ESLURM_ACCESS_DENIED;
	return snapshot->nodes_hidden || rpc_failed(err);
}

bool nodes_fetch(struct snapshot *snapshot, const slurm_conf_t *conf, bool all, struct error *err)
{
	node_info_msg_t *reply;

	/* SHOW_DETAIL brings gres_used. */
	if (slurm_load_node(0, &reply, SHOW_LOCAL | SHOW_DETAIL | (all ? SHOW_ALL : 0)))
		return nodes_refused(snapshot, err);
	nodes_convert(snapshot, reply, conf);
	return true;
}

bool load_nodes(struct snapshot *snapshot, bool all, struct error *err)
{
	partitions_request(all);
	return partitions_await(snapshot, nodes_fetch(snapshot, NULL, all, err), err);
}

/* The program loads its nodes once, so one table serves. */
static const struct node *node_find(const struct snapshot *snapshot, char *name)
{
	static bool indexed;

	if (!indexed) {
		alloc_require(hcreate(snapshot->node_count * 2 + 1));
		for (struct node *node = snapshot->nodes;
		     node < snapshot->nodes + snapshot->node_count; node++)
			if (node->name)
				hsearch((ENTRY){ alloc_copy(node->name), node }, ENTER);
		indexed = true;
	}

	const ENTRY *entry = hsearch((ENTRY){ name, NULL }, FIND);

	return entry ? entry->data : NULL;
}

int32_t *nodes_named(const struct snapshot *snapshot, const char *hostlist, char **unknown)
{
	hostlist_ref names = slurm_hostlist_create(hostlist);
	size_t room = names ? (size_t)slurm_hostlist_count(names) : 0, count = 0;
	int32_t *set = alloc_array(2 * room + 1, sizeof(*set));

	for (char *name; room && !(unknown && *unknown) && (name = slurm_hostlist_shift(names));) {
		const struct node *node = node_find(snapshot, name);

		if (node) {
			set[count] = set[count + 1] = (int32_t)(node - snapshot->nodes);
			count += 2;
		} else if (unknown) {
			*unknown = alloc_copy(name);
		}
		free(name);
	}
	set[count] = -1;
	slurm_hostlist_destroy(names);
	return set;
}

/* The reply has a single node at index 0, so the partitions' sets must be made anew. */
static bool node_fetch_one(struct snapshot *snapshot, const char *name, struct error *err)
{
	static const int32_t only[] = { 0, 0, -1 };
	node_info_msg_t *reply;

	partitions_request(true);

	bool loaded = !slurm_load_node_single(&reply, alloc_copy(name),
	                                      SHOW_LOCAL | SHOW_DETAIL | SHOW_ALL);

	if (!partitions_await(snapshot, loaded || nodes_refused(snapshot, err), err))
		return false;
	if (loaded)
		nodes_convert(snapshot, reply, NULL);
	for (size_t p = 0; p < snapshot->partition_count; p++) {
		struct partition *partition = &snapshot->partitions[p];
		hostlist_ref names = slurm_hostlist_create(partition->node_names);

		partition->nodes = slurm_hostlist_find(names, name) >= 0 ? only : NULL;
		slurm_hostlist_destroy(names);
	}
	return true;
}

bool load_named_nodes(struct snapshot *snapshot, const char *hostlist, const int32_t **set,
                      struct error *err)
{
	char *unknown = NULL;

	if (!hostlist_is_valid(hostlist))
		return fail(err, _("'%s' is not a node or a list such as node[01-04,09]"),
		            hostlist);
	if (!(strpbrk(hostlist, ",[") ? load_nodes(snapshot, true, err)
	                              : node_fetch_one(snapshot, hostlist, err)))
		return false;
	if (snapshot->nodes_hidden)
		return true;
	*set = nodes_named(snapshot, hostlist, &unknown);
	return !unknown || fail(err, _("no node is named '%s'"), unknown);
}
