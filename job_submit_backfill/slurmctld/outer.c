/*
 * The job that an salloc is run from. Its SLURM_MEM_PER_* variable reaches the new job's steps
 * without passing the controller, and srun refuses to run with two of them.
 */
#include "job_submit_backfill/slurmctld/adapter.h"

struct search {
	const job_desc_msg_t *job;
	enum memory_unit unit;
};

/* srun needs no such care: it takes the variable for a request of its own. */
static bool is_salloc(const char *command)
{
	static const char name[] = "salloc";
	size_t length = command ? strcspn(command, " ") : 0;

	return length >= strlen(name) &&
	       strncmp(command + length - strlen(name), name, strlen(name)) == 0;
}

static bool is_same_host(const char *a, const char *b)
{
	size_t length = strcspn(a, ".");

	return b && strcspn(b, ".") == length && strncasecmp(a, b, length) == 0;
}

static bool runs_on(const job_record_t *record, const char *host)
{
	int64_t last = record->node_bitmap ? bit_fls(record->node_bitmap) : -1;

	for (int64_t i = last < 0 ? 0 : bit_ffs(record->node_bitmap); i <= last; i++) {
		const node_record_t *node = node_record_table_ptr[i];

		if (node && bit_test(record->node_bitmap, i) &&
		    (is_same_host(host, node->node_hostname) || is_same_host(host, node->name) ||
		     is_same_host(host, node->comm_name)))
			return true;
	}
	return false;
}

/* The shell of an outer salloc stays in its session; any other job's code runs on its nodes. */
static bool may_enclose(const job_record_t *record, const job_desc_msg_t *job)
{
	if (record->user_id != job->user_id || !IS_JOB_RUNNING(record) || !record->details)
		return false;
	return (!record->batch_flag && record->alloc_sid == job->alloc_sid &&
	        is_same_host(job->alloc_node, record->alloc_node)) ||
	       runs_on(record, job->alloc_node);
}

static int record_weigh(void *item, void *context)
{
	const job_record_t *record = item;
	struct search *search = context;

	if (!may_enclose(record, search->job))
		return 0;
	enum memory_unit unit = is_set(record->mem_per_tres)
	                                ? MEMORY_PER_GPU
	                                : memory_read(record->details->pn_min_memory).unit;

	if (!search->unit || search->unit == MEMORY_PER_CPU)
		search->unit = unit;
	return 0;
}

enum memory_unit outer_memory(const job_desc_msg_t *job)
{
	struct search search = { job, MEMORY_UNSET };

	if (job->alloc_node && is_salloc(job->submit_line))
		records_visit(record_weigh, &search);
	return search.unit;
}
