/* The limits of associations and QOS, from the controller's cache, which also knows their use. */
#include <slurm/slurmdb.h>
#include <string.h>

#include "common/alloc.h"
#include "common/text.h"
#include "tools/sq/slurm/adapter.h"

#define for_each_item(item, list)                                                                  \
	for (void *iterator_ = (list) ? slurm_list_iterator_create(list) : NULL; iterator_;        \
	     slurm_list_iterator_destroy(iterator_), iterator_ = NULL)                             \
		while (((item) = slurm_list_next(iterator_)))

/*
 * The partition's QOS, the job's QOS and the association are asked in turn, and the first that sets
 * a kind of limit decides it. Each field holds what that limit leaves, or NO_LIMIT.
 */
struct limits {
	uint64_t job[RESOURCE_COUNT], node[RESOURCE_COUNT], least[RESOURCE_COUNT];
	uint64_t user[RESOURCE_COUNT], account[RESOURCE_COUNT], group[RESOURCE_COUNT];
	uint64_t job_minutes[RESOURCE_COUNT];
	uint64_t user_jobs, account_jobs, group_jobs;
};

static const slurmdb_assoc_rec_t *assoc_by_id(const assoc_mgr_info_msg_t *reply, uint32_t id)
{
	const slurmdb_assoc_rec_t *assoc, *found = NULL;

	for_each_item (assoc, reply->assoc_list)
		if (assoc->id == id)
			found = assoc;
	return found;
}

/* The user's association for this partition, or else the general one. */
static const slurmdb_assoc_rec_t *assoc_find(const assoc_mgr_info_msg_t *reply,
                                             const struct identity *who, const char *partition)
{
	const slurmdb_assoc_rec_t *assoc, *found = NULL;

	for_each_item (assoc, reply->assoc_list)
		if (assoc->user && text_list_has(who->account, assoc->acct) &&
		    (assoc->partition ? !partition || text_list_has(partition, assoc->partition)
		                      : !found))
			found = assoc;
	return found;
}

/* By name, or if that is NULL by id. */
static const slurmdb_qos_rec_t *qos_find(const assoc_mgr_info_msg_t *reply, const char *name,
                                         uint32_t id)
{
	const slurmdb_qos_rec_t *qos, *found = NULL;

	for_each_item (qos, reply->qos_list)
		if (!found && (name ? text_list_has(name, qos->name) : qos->id == id))
			found = qos;
	return found;
}

/* Slurm's choice for a job that names no QOS. */
static const char *qos_default(const assoc_mgr_info_msg_t *reply, const slurmdb_assoc_rec_t *assoc)
{
	uint32_t id = limit32(assoc->def_qos_id) == NO_LIMIT ? 0 : assoc->def_qos_id;
	const char *allowed;

	for_each_item (allowed, assoc->qos_list)
		if (!id && slurm_list_count(assoc->qos_list) == 1)
			id = (uint32_t)strtoul(allowed, NULL, 10);

	const slurmdb_qos_rec_t *qos = qos_find(reply, NULL, id);

	return qos ? qos->name : "normal";
}

static void identity_complete(struct identity *who, const assoc_mgr_info_msg_t *reply)
{
	const slurmdb_user_rec_t *user;
	char *accounts = NULL;

	for_each_item (user, reply->user_list)
		if (!who->account)
			who->account = user->default_acct;

	const slurmdb_assoc_rec_t *assoc = assoc_find(reply, who, NULL);

	if (assoc && !who->qos)
		who->qos = qos_default(reply, assoc);
	for (; assoc; assoc = assoc_by_id(reply, assoc->parent_id))
		alloc_append(&accounts, "%s,", assoc->acct);
	who->accounts = accounts;
}

static bool identity_try(struct identity *who, const partition_info_t *info,
                         const assoc_mgr_info_msg_t *reply, const char *account)
{
	struct identity other = {
		.uid = who->uid, .user = who->user, .account = account, .is_caller = true
	};
	const slurmdb_assoc_rec_t *assoc = assoc_find(reply, &other, info->name);
	const char *id;

	if (!assoc)
		return false;
	identity_complete(&other, reply);
	for_each_item (id, assoc->qos_list) {
		const slurmdb_qos_rec_t *qos =
			qos_find(reply, NULL, (uint32_t)strtoul(id, NULL, 10));

		if (qos && !partition_admits(info, &other))
			other.qos = qos->name;
	}
	if (!partition_admits(info, &other))
		return false;
	*who = other;
	return true;
}

struct identity identity_admitted(struct partition *partition, const partition_info_t *info,
                                  const assoc_mgr_info_msg_t *reply, const struct identity *who)
{
	struct identity there = *who;
	bool found = identity_try(&there, info, reply, who->account);
	const slurmdb_assoc_rec_t *assoc;

	for_each_item (assoc, reply->assoc_list)
		found = found || (assoc->user && identity_try(&there, info, reply, assoc->acct));
	if (found && !text_list_has(who->account, there.account))
		partition->account = there.account;
	if (found && !text_list_has(qos_default(reply, assoc_find(reply, &there, NULL)), there.qos))
		partition->qos = there.qos;
	return there;
}

bool limits_fetch(struct identity *who, assoc_mgr_info_msg_t **reply, struct error *err)
{
	assoc_mgr_info_request_msg_t request = {
		.flags = ASSOC_MGR_INFO_FLAG_ASSOC | ASSOC_MGR_INFO_FLAG_USERS |
		         ASSOC_MGR_INFO_FLAG_QOS,
		.user_list = slurm_list_create(free),
	};

	slurm_list_append(request.user_list, alloc_copy(who->user));

	bool loaded =
		slurm_load_assoc_mgr_info(&request, reply) == SLURM_SUCCESS || rpc_failed(err);

	slurm_list_destroy(request.user_list);
	if (loaded)
		identity_complete(who, *reply);
	return loaded;
}

static void limit_set(uint64_t *field, uint64_t limit, uint64_t used)
{
	if (*field == NO_LIMIT)
		*field = minus(limit, used);
}

static void tres_set(uint64_t *fields, const assoc_mgr_info_msg_t *reply, const uint64_t *limits,
                     const uint64_t *used)
{
	static const char *const names[] = { "gres/gpu", "node", "cpu", "mem" };

	for (uint32_t t = 0; limits && t < reply->tres_cnt; t++)
		for (enum resource r = 0; r < MINUTES; r++)
			if (text_list_has(reply->tres_names[t], names[r]) && limits[t] < NO_VAL64)
				limit_set(&fields[r], limits[t], used ? used[t] : 0);
}

static void limits_add_qos(struct limits *limits, const assoc_mgr_info_msg_t *reply,
                           const slurmdb_qos_rec_t *qos, const struct identity *who)
{
	const slurmdb_used_limits_t none = { 0 }, *used, *by_user = &none, *by_account = &none;

	if (!qos)
		return;
	for_each_item (used, qos->usage->user_limit_list)
		if (used->uid == who->uid)
			by_user = used;
	for_each_item (used, qos->usage->acct_limit_list)
		if (text_list_has(who->account, used->acct))
			by_account = used;
	tres_set(limits->job, reply, qos->max_tres_pj_ctld, NULL);
	tres_set(limits->node, reply, qos->max_tres_pn_ctld, NULL);
	tres_set(limits->least, reply, qos->min_tres_pj_ctld, NULL);
	tres_set(limits->job_minutes, reply, qos->max_tres_mins_pj_ctld, NULL);
	tres_set(limits->user, reply, qos->max_tres_pu_ctld, by_user->tres);
	tres_set(limits->account, reply, qos->max_tres_pa_ctld, by_account->tres);
	tres_set(limits->group, reply, qos->grp_tres_ctld, qos->usage->grp_used_tres);
	limit_set(&limits->job[MINUTES], limit32(qos->max_wall_pj), 0);
	limit_set(&limits->user_jobs, limit32(qos->max_jobs_pu), by_user->jobs);
	limit_set(&limits->account_jobs, limit32(qos->max_jobs_pa), by_account->jobs);
	limit_set(&limits->group_jobs, limit32(qos->grp_jobs), qos->usage->grp_used_jobs);
}

/* Limits for one job are inherited; the shared limits of every account above hold as well. */
static void limits_add_assoc(struct limits *limits, const assoc_mgr_info_msg_t *reply,
                             const slurmdb_assoc_rec_t *assoc)
{
	const struct limits of_qos = *limits;

	tres_set(limits->job, reply, assoc->max_tres_ctld, NULL);
	tres_set(limits->node, reply, assoc->max_tres_pn_ctld, NULL);
	tres_set(limits->job_minutes, reply, assoc->max_tres_mins_ctld, NULL);
	limit_set(&limits->job[MINUTES], limit32(assoc->max_wall_pj), 0);
	limit_set(&limits->user_jobs, limit32(assoc->max_jobs), assoc->usage->used_jobs);
	for (; assoc; assoc = assoc_by_id(reply, assoc->parent_id)) {
		struct limits level = of_qos;

		tres_set(level.group, reply, assoc->grp_tres_ctld, assoc->usage->grp_used_tres);
		limit_set(&level.group_jobs, limit32(assoc->grp_jobs), assoc->usage->used_jobs);
		for (enum resource r = 0; r < RESOURCE_COUNT; r++)
			limits->group[r] = smaller(limits->group[r], level.group[r]);
		limits->group_jobs = smaller(limits->group_jobs, level.group_jobs);
	}
}

static void caps_tighten(struct caps *caps, const struct limits *limits)
{
	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		caps->job[r] = smaller(caps->job[r], limits->job[r]);
		caps->node[r] = smaller(caps->node[r], limits->node[r]);
		caps->left[r] =
			smaller(limits->group[r], smaller(limits->user[r], limits->account[r]));
		if (limits->least[r] != NO_LIMIT)
			caps->least[r] = larger(caps->least[r], limits->least[r]);
	}
	caps->cpu_minutes = limits->job_minutes[CPUS];
	caps->jobs_left =
		smaller(limits->group_jobs, smaller(limits->user_jobs, limits->account_jobs));
}

void limits_apply(struct partition *partition, const char *partition_qos,
                  const assoc_mgr_info_msg_t *reply, const struct identity *who)
{
	const slurmdb_assoc_rec_t *assoc = assoc_find(reply, who, partition->name);
	const slurmdb_qos_rec_t *of_job = qos_find(reply, who->qos, 0);
	const slurmdb_qos_rec_t *of_partition = qos_find(reply, partition_qos, 0);
	uint64_t flags = of_job ? of_job->flags : 0;
	struct limits limits;

	memset(&limits, 0xff, sizeof(limits));
	if (flags & QOS_FLAG_OVER_PART_QOS)
		limits_add_qos(&limits, reply, of_job, who);
	limits_add_qos(&limits, reply, of_partition, who);
	limits_add_qos(&limits, reply, of_job, who);
	if (assoc)
		limits_add_assoc(&limits, reply, assoc);
	else if (who->is_caller)
		partition->closed = true;
	if (flags & QOS_FLAG_PART_TIME_LIMIT)
		partition->caps.job[MINUTES] = NO_LIMIT;
	if (flags & QOS_FLAG_PART_MAX_NODE)
		partition->caps.job[NODES] = NO_LIMIT;
	if (flags & QOS_FLAG_PART_MIN_NODE)
		partition->caps.least[NODES] = 0;
	caps_tighten(&partition->caps, &limits);
}
