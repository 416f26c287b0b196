/*
 * Keeping the components of a heterogeneous job in step. The hook sees one at a time, but one
 * thread brings them in order from offset 0, and keeps them all until the last has passed. No other
 * request has an offset above 0.
 */
#include "job_submit_backfill/slurmctld/adapter.h"

enum { HET_MAX_COMPONENTS = 128 };

struct component {
	job_desc_msg_t *job;
	bool takes_shared_time, got_memory;
};

static __thread struct {
	struct het het;
	bool interactive;
	uint32_t count;
	struct component components[HET_MAX_COMPONENTS];
} so_far;

struct het *het_continue(job_desc_msg_t *job, struct request *request)
{
	uint32_t offset = job->het_job_offset;

	if (offset >= HET_MAX_COMPONENTS || (job->bitflags & CRON_JOB) ||
	    (offset && offset != so_far.count))
		return NULL;
	if (offset == 0) {
		so_far.het = (struct het){ 0 };
		so_far.interactive = request->interactive;
	}
	so_far.components[offset] = (struct component){ .job = job };
	so_far.count = offset + 1;
	request->component = true;
	request->interactive = so_far.interactive;
	return &so_far.het;
}

/* A component has no het_job_id_set until the request that makes it is complete. */
static int record_follow(void *item, void *context)
{
	const struct decision *decision = context;
	job_record_t *record = item;

	if (!record->het_job_id || record->het_job_id_set || !IS_JOB_PENDING(record) ||
	    record->het_job_offset + 1 >= so_far.count)
		return 0;
	const struct component *component = &so_far.components[record->het_job_offset];

	if (decision->shared_time && component->takes_shared_time)
		record->time_limit = component->job->time_limit;
	if (decision->memory_withdrawn && component->got_memory) {
		uint64_t memory = record->part_ptr->def_mem_per_cpu;

		record->bit_flags &= ~(uint64_t)JOB_MEM_SET;
		record->details->pn_min_memory = memory ? memory : slurm_conf.def_mem_per_cpu;
		record->details->orig_pn_min_memory = record->details->pn_min_memory;
	}
	return 0;
}

void het_share(struct decision *decision)
{
	struct component *last = &so_far.components[so_far.count - 1];

	last->takes_shared_time = decision->takes_shared_time;
	last->got_memory = decision->memory.unit != MEMORY_UNSET;
	if (!decision->shared_time && !decision->memory_withdrawn)
		return;
	for (struct component *earlier = so_far.components; earlier < last; earlier++) {
		if (decision->shared_time && earlier->takes_shared_time)
			earlier->job->time_limit =
				MAX(decision->shared_time, stated32(earlier->job->time_min));
		if (decision->memory_withdrawn && earlier->got_memory)
			earlier->job->pn_min_memory = NO_VAL64;
	}
	/* For srun and salloc, Slurm holds the write lock and records each component at once. */
	if (so_far.interactive)
		records_visit(record_follow, decision);
}
