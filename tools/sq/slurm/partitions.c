#include <err.h>
#include <errno.h>
#include <grp.h>
#include <pthread.h>
#include <signal.h>
#include <slurm/slurm_version.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "tools/sq/slurm/adapter.h"
#include "tools/sq/spec.h"

#define SLURM_ADMITS_SUBACCOUNTS (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0))

static const char *state_name(uint16_t state)
{
	switch (state) {
	case PARTITION_UP:
		return "up";
	case PARTITION_DOWN:
		return "down";
	case PARTITION_DRAIN:
		return "drain";
	default:
		return "inactive";
	}
}

static struct partition partition_convert(const partition_info_t *info)
{
	return (struct partition){
		.name = info->name,
		.state = state_name(info->state_up),
		.node_names = info->nodes,
		.nodes = info->node_inx,
		.node_count = info->total_nodes,
		.cpus = info->total_cpus,
		.max_minutes = limit32(info->max_time),
		.max_cpus_per_node = limit32(info->max_cpus_per_node),
		.tier = info->priority_tier,
		.is_default = info->flags & PART_FLAG_DEFAULT,
		.up = info->state_up & PARTITION_SCHED,
		.hidden = info->flags & PART_FLAG_HIDDEN,
		.needs_reservation = info->flags & PART_FLAG_REQ_RESV,
	};
}

static struct {
	pthread_t thread;
	uint16_t flags;
	partition_info_msg_t *reply;
	int error;
} fetch;

static void *fetch_run(void *unused)
{
	fetch.error = slurm_load_partitions(0, &fetch.reply, fetch.flags) ? errno : 0;
	return unused;
}

void partitions_request(bool all)
{
	fetch.flags = SHOW_LOCAL | (all ? SHOW_ALL : 0);
	errno = pthread_create(&fetch.thread, NULL, fetch_run, NULL);
	if (errno)
		err(EXIT_FAILURE, "cannot start a thread");
}

bool partitions_await(struct snapshot *snapshot, bool so_far, struct error *err)
{
	pthread_join(fetch.thread, NULL);
	/* Each call ignores SIGPIPE for a moment, and two at once can leave it so. */
	signal(SIGPIPE, SIG_DFL);
	errno = fetch.error;
	snapshot->partitions_hidden = errno == ESLURM_ACCESS_DENIED;
	if (!so_far || !fetch.reply)
		return so_far && (snapshot->partitions_hidden || rpc_failed(err));
	snapshot->partition_count = fetch.reply->record_count;
	snapshot->partitions = alloc_array(snapshot->partition_count, sizeof(struct partition));
	for (size_t p = 0; p < snapshot->partition_count; p++)
		snapshot->partitions[p] = partition_convert(partition_info(p));
	return true;
}

const partition_info_t *partition_info(size_t index)
{
	return &fetch.reply->partition_array[index];
}

bool groups_have_caller(const char *groups)
{
	char *names = alloc_copy(groups), *rest = names;
	bool found = false;

	for (const char *name; !found && (name = strsep(&rest, ","));) {
		const struct group *group = getgrnam(name);

		found = group && (group->gr_gid == getgid() || group_member(group->gr_gid));
	}
	free(names);
	return found;
}

static bool is_everyone(const char *list)
{
	return !list || !*list || strcasecmp(list, "ALL") == 0;
}

static bool lists_admit(const char *allowed, const char *denied, const char *names)
{
	return !names ||
	       (is_everyone(allowed) ? !lists_meet(denied, names) : lists_meet(allowed, names));
}

bool partition_admits(const partition_info_t *info, const struct identity *who)
{
	bool root = who->uid == 0;

	return (info->state_up & PARTITION_SUBMIT) &&
	       !(info->flags & (root ? PART_FLAG_NO_ROOT : PART_FLAG_ROOT_ONLY)) &&
	       (root || is_everyone(info->allow_groups) ||
	        groups_have_caller(info->allow_groups)) &&
	       lists_admit(info->allow_qos, info->deny_qos, who->qos) &&
	       lists_admit(info->allow_accounts, info->deny_accounts,
	                   SLURM_ADMITS_SUBACCOUNTS ? who->accounts : who->account);
}

void partition_set_rules(struct partition *partition, const partition_info_t *info,
                         const slurm_conf_t *conf, const struct identity *who)
{
	uint64_t max_memory = info->max_mem_per_cpu ? info->max_mem_per_cpu : conf->max_mem_per_cpu;
	struct caps *caps = &partition->caps;

	*caps = caps_none();
	caps->job[MINUTES] = partition->max_minutes;
	caps->job[NODES] = limit32(info->max_nodes);
	caps->least[NODES] = info->min_nodes;
	if (max_memory & ~MEM_PER_CPU)
		*(max_memory & MEM_PER_CPU ? &caps->memory_per_cpu : &caps->node[MEMORY]) =
			max_memory & ~MEM_PER_CPU;
	/* A job that is in the queue has been admitted, or its reason says otherwise. */
	partition->closed = who->is_caller && !partition_admits(info, who);
	partition->whole_nodes = info->max_share == 0 || strstr(conf->select_type, "linear");
	partition->shares_memory = !(conf->select_type_param & CR_MEMORY);
}
