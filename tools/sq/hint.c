#include "tools/sq/hint.h"

#include <string.h>

#include "common/alloc.h"

#define FAR_FACTOR 4
#define FAR_SECONDS 3600

struct run {
	const char *name;
	time_t seconds;
};

static int run_by_name(const void *a, const void *b)
{
	return strcmp(((const struct run *)a)->name, ((const struct run *)b)->name);
}

/* For each name, the longest that a job ran to completion. */
static size_t runs_collect(const struct snapshot *snapshot, struct run *runs)
{
	size_t all = 0, count = 0;

	for (size_t j = 0; j < snapshot->job_count; j++)
		if (snapshot->jobs[j].phase == JOB_IS_COMPLETED)
			runs[all++] =
				(struct run){ snapshot->jobs[j].name, snapshot->jobs[j].elapsed };
	qsort(runs, all, sizeof(*runs), run_by_name);
	for (size_t i = 0; i < all; i++) {
		if (!count || run_by_name(&runs[count - 1], &runs[i]))
			runs[count++] = runs[i];
		else if (runs[i].seconds > runs[count - 1].seconds)
			runs[count - 1] = runs[i];
	}
	return count;
}

/* A namesake that has already run for longer shows that the finished ones were not typical. */
static void runs_stretch(const struct snapshot *snapshot, struct run *runs, size_t count)
{
	for (size_t j = 0; j < snapshot->job_count; j++) {
		const struct job *job = &snapshot->jobs[j];
		struct run key = { job->name, job->elapsed };
		struct run *run = bsearch(&key, runs, count, sizeof(key), run_by_name);

		if (run && key.seconds > run->seconds)
			*run = key;
	}
}

static bool is_far_above(const struct job *job, time_t used)
{
	return job->minutes >=
	       larger((uint64_t)used * FAR_FACTOR, (uint64_t)used + FAR_SECONDS) / 60;
}

/* In a partition for short jobs, the maximum is a modest request. */
static bool asks_for_maximum(const struct snapshot *snapshot, const struct job *job)
{
	const char *names = job->partitions;
	const struct partition *partition = partition_next(snapshot, &names);

	return partition && job->minutes == partition->max_minutes &&
	       job->minutes > FAR_SECONDS / 60;
}

void hints_find(const struct snapshot *snapshot, struct job_list pending,
                struct hint hints[HINT_KIND_COUNT])
{
	struct run *runs = alloc_array(snapshot->job_count, sizeof(*runs));
	size_t run_count = runs_collect(snapshot, runs);

	runs_stretch(snapshot, runs, run_count);
	memset(hints, 0, HINT_KIND_COUNT * sizeof(*hints));
	for (size_t j = 0; j < pending.count; j++) {
		const struct job *job = pending.jobs[j];
		struct run key = { job->name, 0 };
		const struct run *run = bsearch(&key, runs, run_count, sizeof(key), run_by_name);
		struct hint *hint;

		if (job->minutes == NO_LIMIT)
			hint = &hints[HINT_NO_LIMIT];
		else if (run && is_far_above(job, run->seconds))
			hint = &hints[HINT_FAR_ABOVE_USE];
		else if (asks_for_maximum(snapshot, job))
			hint = &hints[HINT_PARTITION_MAXIMUM];
		else
			continue;
		if (!hint->job)
			*hint = (struct hint){ .job = job, .used = run ? run->seconds : 0 };
		hint->job_count += job_task_count(job);
	}
	free(runs);
}
