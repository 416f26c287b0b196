/*
 * One time limit for a heterogeneous job. The hook sees one component at a time, but one thread
 * brings them in order from offset 0, and keeps them all until the last has passed. No other
 * request has an offset above 0.
 */
#include "job_submit_backfill/slurmctld/adapter.h"

enum { HET_MAX_COMPONENTS = 128 };

static __thread struct {
	struct het het;
	bool interactive;
	uint32_t next_offset;
	job_desc_msg_t *untimed[HET_MAX_COMPONENTS]; /* by offset; NULL if it keeps its own limit */
} job_so_far;

struct het *het_continue(const job_desc_msg_t *job, struct request *request)
{
	uint32_t offset = job->het_job_offset;

	if (offset >= HET_MAX_COMPONENTS || (job->bitflags & CRON_JOB) ||
	    (offset && offset != job_so_far.next_offset))
		return NULL;
	if (offset == 0) {
		job_so_far.het = (struct het){ 0 };
		job_so_far.interactive = request->interactive;
	}
	job_so_far.next_offset = offset + 1;
	job_so_far.untimed[offset] = NULL;
	request->interactive = job_so_far.interactive;
	return &job_so_far.het;
}

/* A component has no het_job_id_set until the request that makes it is complete. */
static int record_follow(void *item, void *count)
{
	job_record_t *record = item;

	if (record->het_job_id && !record->het_job_id_set && IS_JOB_PENDING(record) &&
	    record->het_job_offset < *(const uint32_t *)count) {
		const job_desc_msg_t *job = job_so_far.untimed[record->het_job_offset];

		if (job && job->user_id == record->user_id)
			record->time_limit = job->time_limit;
	}
	return 0;
}

void het_share_time(job_desc_msg_t *job, const struct decision *decision)
{
	uint32_t offset = job->het_job_offset;

	for (uint32_t i = 0; decision->shared_time && i < offset; i++) {
		job_desc_msg_t *earlier = job_so_far.untimed[i];

		if (earlier)
			earlier->time_limit =
				MAX(decision->shared_time, stated32(earlier->time_min));
	}
	/* For srun and salloc, Slurm holds the write lock and records each component at once. */
	if (decision->shared_time && job_so_far.interactive)
		list_for_each(job_list, record_follow, &offset);
	if (decision->takes_shared_time)
		job_so_far.untimed[offset] = job;
}
