/* The connection, the settings, and the order in which advice loads the rest. */
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "tools/sq/slurm/adapter.h"
#include "tools/sq/spec.h"
#include "tools/sq/words.h"

/* From Slurm's private read_config.h. */
#define ENFORCE_LIMITS 0x2

bool load_begin(struct snapshot *snapshot, struct error *err)
{
	const char *conf = getenv("SLURM_CONF");

	/* libslurm would wait a minute for it to appear. */
	if (conf && access(conf, R_OK) != 0)
		return fail(err, _("cannot read '%s', which SLURM_CONF names: %s"), conf,
		            strerror(errno));
	/* Otherwise libslurm cuts an array's list of tasks after 64 characters. */
	setenv("SLURM_BITSTR_LEN", "0", 1);
	/* One heap that only grows, so that a reply's buffer is used again, and not paged in anew.
	 */
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, -1);
	mallopt(M_TOP_PAD, 1 << 20);
	/* It reads slurm.conf with regular expressions, which are several times slower in UTF-8. */
	locale_t users = uselocale(newlocale(0, "C", NULL));

	slurm_init(NULL);
	uselocale(users);
	*snapshot = (struct snapshot){ .now = time(NULL) };
	return true;
}

bool rpc_failed(struct error *err)
{
	return fail(err, _("no answer from the Slurm controller: %s"), slurm_strerror(errno));
}

static time_t seconds_setting(const slurm_conf_t *conf, const char *name, long otherwise)
{
	long seconds = parameter_value(conf->sched_params, name, otherwise);

	return seconds > 0 ? seconds : otherwise;
}

static bool settings_fetch(struct snapshot *snapshot, slurm_conf_t **reply, struct error *err)
{
	if (slurm_load_ctl_conf(0, reply))
		return rpc_failed(err);

	const slurm_conf_t *conf = *reply;
	unsigned hidden = getuid() == 0 || getuid() == conf->slurm_user_id ? 0 : conf->private_data;

	snapshot->backfill = strstr(conf->schedtype, "backfill") &&
	                     parameter_value(conf->sched_params, "bf_interval", 0) != -1;
	snapshot->backfill_interval = seconds_setting(conf, "bf_interval", 30);
	snapshot->backfill_resolution = seconds_setting(conf, "bf_resolution", 60);
	snapshot->jobs_hidden = hidden & PRIVATE_DATA_JOBS;
	snapshot->reservations_hidden = hidden & PRIVATE_DATA_RESERVATIONS;
	snapshot->accounts_hidden =
		(hidden & PRIVATE_DATA_USAGE) && conf->accounting_storage_enforce;
	return true;
}

bool load_settings(struct snapshot *snapshot, struct error *err)
{
	slurm_conf_t *conf;

	return settings_fetch(snapshot, &conf, err);
}

/* A reservation's list names those who may use it, or with a dash each those who may not. */
static bool reservation_list_admits(const char *list, const char *names)
{
	if (!list || !*list)
		return true;
	if (*list != '-')
		return lists_meet(list, names);

	char *denied = alloc_copy(list), *end = denied;

	for (const char *c = list; *c; c++)
		if (*c != '-' || (c > list && c[-1] != ','))
			*end++ = *c;
	*end = '\0';

	bool admits = names && !lists_meet(denied, names);

	free(denied);
	return admits;
}

static bool reservation_admits(const reserve_info_t *info, const struct identity *who)
{
	return (info->users || info->accounts || info->groups) &&
	       (info->groups ? groups_have_caller(info->groups)
	                     : reservation_list_admits(info->users, who->user)) &&
	       reservation_list_admits(info->accounts, who->accounts);
}

static const uint64_t *reservation_cpus(const struct snapshot *snapshot, const reserve_info_t *info)
{
	uint64_t *cpus = alloc_array(snapshot->node_count, sizeof(*cpus));

	for (uint32_t c = 0; c < info->core_spec_cnt; c++) {
		int32_t *set = nodes_named(snapshot, info->core_spec[c].node_name, NULL);

		for_each_node (i, set, snapshot->node_count)
			cpus[i] = tasks_count(info->core_spec[c].core_id, 0, UINT32_MAX) *
			          snapshot->nodes[i].cpu_unit;
		free(set);
	}
	return cpus;
}

static void nodes_note_end(struct snapshot *snapshot, const int32_t *set, time_t end)
{
	for_each_node (i, set, snapshot->node_count)
		if (!snapshot->nodes[i].first_end || end < snapshot->nodes[i].first_end)
			snapshot->nodes[i].first_end = end;
}

static bool reservations_fetch(struct snapshot *snapshot, const struct identity *who,
                               struct error *err)
{
	reserve_info_msg_t *reply;

	if (slurm_load_reservations(0, &reply))
		return errno == ESLURM_ACCESS_DENIED || rpc_failed(err);
	snapshot->reservation_count = reply->record_count;
	snapshot->reservations = alloc_array(reply->record_count, sizeof(*snapshot->reservations));
	for (size_t r = 0; r < reply->record_count; r++) {
		const reserve_info_t *info = &reply->reservation_array[r];

		snapshot->reservations[r] = (struct reservation){
			.name = info->name,
			.nodes = info->node_list ? info->node_inx : NULL,
			.cpus = info->core_spec_cnt ? reservation_cpus(snapshot, info) : NULL,
			.start = info->start_time,
			.end = info->end_time,
			.anywhere = info->flags & (RESERVE_FLAG_FLEX | RESERVE_FLAG_ANY_NODES),
			.usable = who->is_caller && reservation_admits(info, who),
		};
		if (info->end_time > snapshot->now)
			nodes_note_end(snapshot, snapshot->reservations[r].nodes, info->end_time);
	}
	return true;
}

static bool rules_fetch(struct snapshot *snapshot, const slurm_conf_t *conf, struct identity *who,
                        struct error *err)
{
	assoc_mgr_info_msg_t *limits = NULL;

	if (conf->accounting_storage_enforce && !limits_fetch(who, &limits, err))
		return false;
	for (size_t p = 0; p < snapshot->partition_count; p++) {
		struct partition *partition = &snapshot->partitions[p];
		struct identity there = *who;

		if (limits && who->is_caller)
			there = identity_admitted(partition, partition_info(p), limits, who);
		partition_set_rules(partition, partition_info(p), conf, &there);
		if (conf->accounting_storage_enforce & ENFORCE_LIMITS)
			limits_apply(partition, partition_info(p)->qos_char, limits, &there);
	}
	return true;
}

static void plan_convert(struct snapshot *snapshot, const job_info_msg_t *reply,
                         const slurm_conf_t *conf, const struct job *asker)
{
	jobs_convert(snapshot, reply);
	jobs_set_tiers(snapshot, NULL);
	for (size_t j = 0; j < snapshot->job_count; j++) {
		const slurm_job_info_t *info = &reply->job_array[j];
		struct job *job = &snapshot->jobs[j];

		if (job->phase == JOB_IS_ACTIVE)
			nodes_note_end(snapshot, info->node_inx, info->end_time);
		if (job->phase != JOB_IS_PENDING)
			continue;
		/* A job keeps its last plan when it is held, but backfill no longer honours it. */
		if (info->sched_nodes && job->start && job->priority)
			job->planned = nodes_named(snapshot, info->sched_nodes, NULL);
		/* The asker's array may have moved on to another record since it was loaded. */
		if (job->planned || (asker && job_family(job) == job_family(asker)))
			job->request = request_convert(info, conf);
	}
}

/* Nodes come after jobs, so that a job that starts in between is counted twice and not never. */
bool load_everything(struct snapshot *snapshot, const struct job *job, struct error *err)
{
	struct identity who = { .uid = getuid(), .is_caller = true };
	job_info_msg_t *jobs;
	slurm_conf_t *conf;

	if (job)
		who = (struct identity){ .uid = job->uid,
			                 .account = job->account,
			                 .qos = job->qos };
	who.user = words_user(who.uid);
	partitions_request(true);

	bool loaded = settings_fetch(snapshot, &conf, err) && jobs_fetch(&jobs, true, err) &&
	              nodes_fetch(snapshot, conf, true, err);

	if (!partitions_await(snapshot, loaded, err) || !loaded ||
	    !rules_fetch(snapshot, conf, &who, err) || !reservations_fetch(snapshot, &who, err))
		return false;
	plan_convert(snapshot, jobs, conf, job);
	return true;
}
