#include "pam/job.h"

size_t jobs_running(const struct jobs *jobs)
{
	size_t running = 0;

	for (size_t i = 0; i < jobs->count; i++)
		running += jobs->items[i].state == JOB_RUNNING;
	return running;
}

bool jobs_none(const struct jobs *jobs)
{
	for (size_t i = 0; i < jobs->count; i++)
		if (jobs->items[i].state != JOB_ENDING)
			return false;
	return jobs->unanswered == 0;
}

static int hint_rank(const struct job *job, struct job_hints hints)
{
	return job->id == hints.caller ? 2 : job->id == hints.named;
}

static bool is_better(const struct job *a, const struct job *b, struct job_hints hints, bool newest)
{
	if (hint_rank(a, hints) != hint_rank(b, hints))
		return hint_rank(a, hints) > hint_rank(b, hints);
	if (!newest && a->cpus != b->cpus)
		return a->cpus > b->cpus;
	return a->started != b->started ? a->started > b->started : a->id > b->id;
}

struct job *jobs_choose(const struct jobs *jobs, struct job_hints hints, bool newest)
{
	struct job *best = NULL;

	for (size_t i = 0; i < jobs->count; i++) {
		struct job *job = &jobs->items[i];

		if (job->state == JOB_RUNNING && (!best || is_better(job, best, hints, newest)))
			best = job;
	}
	return best;
}

void jobs_explain(const struct jobs *jobs, const char *node, struct error *reason)
{
	static const char *const trouble[] = {
		[JOB_RUNNING] = "is running",
		[JOB_UNCONFINED] = "has no cgroup to hold a login; please tell the admins",
		[JOB_SUSPENDED] = "is suspended",
		[JOB_STARTING] = "is still starting; try again in a moment",
		[JOB_ENDING] = "is ending",
	};
	const struct job *nearest = NULL;

	for (size_t i = 0; i < jobs->count; i++)
		if (!nearest || jobs->items[i].state < nearest->state)
			nearest = &jobs->items[i];

	if (nearest)
		error_set(reason, "your job %u on %s %s", nearest->id, node,
		          trouble[nearest->state]);
	else if (jobs->unanswered)
		error_set(reason,
		          "no job of yours answered on %s, and %zu did not say whose they are",
		          node, jobs->unanswered);
	else
		error_set(reason, "you have no job running on %s; start one with salloc or sbatch",
		          node);
}
