/* "scontrol update": a queued job's record with the changes laid over it. */
#include "job_submit_backfill/slurmctld/adapter.h"

/* A patched Slurm keeps its version number, yet may lay its job records out differently. */
bool record_is_readable(const job_record_t *record)
{
	if (find_job_record(record->job_id) == record)
		return true;
	error("job_submit/backfill: built from other source than this slurmctld; rebuild it. Until then it cannot judge changes to queued jobs");
	return false;
}

void records_visit(int (*visit)(void *record, void *context), void *context)
{
	const job_record_t *oldest = list_peek(job_list);

	if (oldest && record_is_readable(oldest))
		list_for_each(job_list, visit, context);
}

static void record_read(const job_record_t *record, job_desc_msg_t *job)
{
	static char some_script[] = "";
	const __auto_type details = record->details;

	slurm_init_job_desc_msg(job);
	job->user_id = record->user_id;
	job->alloc_node = record->alloc_node;
	job->script = record->batch_flag ? some_script : NULL;
	job->partition = record->partition;
	job->reservation = record->resv_name;
	job->account = record->account;
	job->qos = record->qos_ptr ? record->qos_ptr->name : NULL;
	job->licenses = record->licenses;
	job->features = details->features;
	job->req_nodes = details->req_nodes;
	job->exc_nodes = details->exc_nodes;

	job->time_limit = record->time_limit;
	job->time_min = record->time_min;
	job->begin_time = details->begin_time;
	job->deadline = record->deadline;
	if (record->bit_flags & JOB_MEM_SET)
		job->pn_min_memory = details->orig_pn_min_memory;
	job->mem_per_tres = record->mem_per_tres;

	job->min_nodes = details->min_nodes;
	job->max_nodes = details->max_nodes;
	job->num_tasks = details->num_tasks;
	job->min_cpus = details->orig_min_cpus;
	job->pn_min_cpus = (uint16_t)details->orig_pn_min_cpus;
	job->cpus_per_task = details->orig_cpus_per_task;
	job->ntasks_per_node = details->ntasks_per_node;
	job->ntasks_per_tres = details->ntasks_per_tres;
	job->cpus_per_tres = record->cpus_per_tres;
	job->tres_per_job = record->tres_per_job;
	job->tres_per_node = record->tres_per_node;
	job->tres_per_socket = record->tres_per_socket;
	job->tres_per_task = record->tres_per_task;
	job->overcommit = details->overcommit;
	if (details->mc_ptr)
		job->sockets_per_node = details->mc_ptr->sockets_per_node;
	if (details->whole_node & WHOLE_NODE_REQUIRED)
		job->shared = JOB_SHARED_NONE;
}

/* Each copies a field that the update changes, and says whether it does. */
#define NUMBER(field, unset)                                                                       \
	(update->field != (unset) && update->field != job->field                                   \
	         ? (job->field = update->field, 1U)                                                \
	         : 0U)
#define TEXT(field)                                                                                \
	(update->field && xstrcmp(update->field, job->field) != 0                                  \
	         ? (job->field = update->field, 1U)                                                \
	         : 0U)

/* A shorter limit is always welcome, even if it is still above what a new job could have. */
static bool time_merge(const job_desc_msg_t *update, job_desc_msg_t *job)
{
	bool shorter = job->time_limit != NO_VAL && update->time_limit < job->time_limit;

	return (NUMBER(time_limit, NO_VAL) && !shorter) | NUMBER(time_min, NO_VAL);
}

static bool size_merge(const job_desc_msg_t *update, job_desc_msg_t *job)
{
	unsigned changed = NUMBER(min_nodes, NO_VAL) | NUMBER(max_nodes, NO_VAL) |
	                   NUMBER(num_tasks, NO_VAL) | NUMBER(cpus_per_task, NO_VAL16) |
	                   NUMBER(ntasks_per_node, NO_VAL16);

	/* Slurm works the total out again from those, but keeps the CPUs per node. */
	if (changed)
		job->min_cpus = NO_VAL;
	return changed | NUMBER(min_cpus, NO_VAL) | NUMBER(pn_min_cpus, NO_VAL16) |
	       TEXT(cpus_per_tres) | TEXT(tres_per_job) | TEXT(tres_per_node) |
	       TEXT(tres_per_socket) | TEXT(tres_per_task);
}

unsigned update_merge(const job_desc_msg_t *update, const job_record_t *record, job_desc_msg_t *job)
{
	record_read(record, job);
	return (time_merge(update, job) ? FIELD_TIME : 0U) |
	       (NUMBER(pn_min_memory, NO_VAL64) | TEXT(mem_per_tres) ? FIELD_MEMORY : 0U) |
	       (size_merge(update, job) ? FIELD_SIZE : 0U) |
	       (NUMBER(shared, NO_VAL16) ? FIELD_SHARING : 0U) |
	       (TEXT(account) | TEXT(qos) ? FIELD_ACCOUNTING : 0U) |
	       (TEXT(partition) ? FIELD_PARTITION : 0U);
}
