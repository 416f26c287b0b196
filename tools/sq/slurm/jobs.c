#include <errno.h>
#include <string.h>

#include "common/alloc.h"
#include "common/gres.h"
#include "tools/sq/slurm/adapter.h"
#include "tools/sq/spec.h"

/* Exported by every release, declared by none. */
#ifndef HAVE_SLURM_JOB_STATE_REASON_STRING
#define slurm_job_state_reason_string slurm_job_reason_string
#endif
extern const char *slurm_job_state_reason_string(enum job_state_reason reason);
extern char *slurm_job_state_string(uint32_t state);

static enum job_phase phase_of(uint32_t state)
{
	if (state & JOB_COMPLETING)
		return JOB_IS_ACTIVE;
	switch (state & JOB_STATE_BASE) {
	case JOB_PENDING:
		return JOB_IS_PENDING;
	case JOB_RUNNING:
	case JOB_SUSPENDED:
		return JOB_IS_ACTIVE;
	case JOB_COMPLETE:
		return JOB_IS_COMPLETED;
	default:
		return JOB_IS_OVER;
	}
}

/* Time spent suspended does not count. */
static time_t elapsed_of(const slurm_job_info_t *info, time_t now)
{
	uint32_t base = info->job_state & JOB_STATE_BASE;
	time_t end = base == JOB_RUNNING || !info->end_time ? now : info->end_time;

	if (base == JOB_PENDING || !info->start_time)
		return 0;
	if (base == JOB_SUSPENDED)
		return info->pre_sus_time;

	time_t seconds = info->suspend_time ? end - info->suspend_time + info->pre_sus_time
	                                    : end - info->start_time;

	return seconds > 0 ? seconds : 0;
}

/* Without accounting for GPUs, the TRES lists leave them out. */
static uint64_t gpus_of(const slurm_job_info_t *info)
{
	uint64_t gpus = gres_gpus(info->tres_per_job, NULL);

	if (!gpus)
		gpus = times(gres_gpus(info->tres_per_node, NULL), info->num_nodes);
	if (!gpus && info->num_tasks != NO_VAL)
		gpus = times(gres_gpus(info->tres_per_task, NULL), info->num_tasks);
	return larger(gpus, tres_count(info->tres_alloc_str, "gres/gpu"));
}

static const char *text_or_null(const char *text)
{
	return text && *text ? text : NULL;
}

static struct job job_convert(const slurm_job_info_t *info, time_t now)
{
	const char *reason = slurm_job_state_reason_string(info->state_reason);

	return (struct job){
		.id = info->job_id,
		.array_id = info->array_job_id,
		.task = info->array_task_id == NO_VAL ? NO_TASK : info->array_task_id,
		.tasks = text_or_null(info->array_task_str),
		.het_id = info->het_job_id,
		.het_offset = info->het_job_offset,
		.uid = info->user_id,
		.phase = phase_of(info->job_state),
		.state = slurm_job_state_string(info->job_state),
		.name = info->name ? info->name : "",
		.partitions = info->partition ? info->partition : "",
		.nodes = text_or_null(info->nodes) ? info->nodes : info->sched_nodes,
		.account = info->account,
		.qos = info->qos,
		.reservation = text_or_null(info->resv_name),
		.dependency = text_or_null(info->dependency),
		.reason = reason,
		.reason_text = info->state_desc ? info->state_desc : reason,
		.cpus = info->num_cpus,
		.gpus = gpus_of(info),
		.minutes = limit32(info->time_limit),
		.priority = info->priority,
		.from_scrontab = info->bitflags & CRON_JOB,
		.submit = info->submit_time,
		.start = info->start_time,
		.end = info->time_limit == INFINITE ||
		                       (info->job_state & JOB_STATE_BASE) == JOB_SUSPENDED
		               ? 0
		               : info->end_time,
		.elapsed = elapsed_of(info, now),
	};
}

void jobs_convert(struct snapshot *snapshot, const job_info_msg_t *reply)
{
	snapshot->now = time(NULL);
	snapshot->job_count = reply->record_count;
	snapshot->jobs = alloc_array(reply->record_count, sizeof(*snapshot->jobs));
	for (size_t j = 0; j < reply->record_count; j++)
		snapshot->jobs[j] = job_convert(&reply->job_array[j], snapshot->now);
}

bool jobs_fetch(job_info_msg_t **reply, bool all, struct error *err)
{
	return !slurm_load_jobs(0, reply, SHOW_LOCAL | (all ? SHOW_ALL : 0)) || rpc_failed(err);
}

bool load_jobs(struct snapshot *snapshot, uid_t uid, bool all, struct error *err)
{
	job_info_msg_t *reply = NULL;

	partitions_request(true);

	bool loaded = uid == NO_OWNER ? jobs_fetch(&reply, all, err)
	                              : !slurm_load_job_user(&reply, uid, SHOW_LOCAL | SHOW_ALL) ||
	                                        rpc_failed(err);

	if (loaded)
		jobs_convert(snapshot, reply);
	return partitions_await(snapshot, loaded, err);
}

bool load_job(struct snapshot *snapshot, uint32_t id, struct error *err)
{
	job_info_msg_t *reply;

	if (slurm_load_job(&reply, id, SHOW_LOCAL | SHOW_ALL))
		return errno == ESLURM_INVALID_JOB_ID || rpc_failed(err);
	jobs_convert(snapshot, reply);
	return true;
}
