/* What the jobs themselves tell of a cluster, where no slurm.conf says it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "tools/sguard/report/needs.h"
#include "tools/sguard/report/site.h"

/* Fewer jobs than this with one value are no sign of a default. */
enum { TELLING_JOBS = 10, TELLING_PERCENT = 10 };

static bool is_telling(size_t count, const struct job_list *ran)
{
	return count >= TELLING_JOBS && count * 100 >= ran->count * TELLING_PERCENT;
}

static uint32_t limit_of(const struct job *job)
{
	return job->limit;
}

static uint32_t node_megabytes_of(const struct job *job)
{
	return job->megabytes / job->nodes;
}

static int compare_values(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) -
	       (*(const uint32_t *)a < *(const uint32_t *)b);
}

/*
 * Left alone, Slurm gives a job the longest time and all of a node's memory. That shows as a
 * largest value which is also the commonest.
 */
static bool largest_is_usual(const struct job_list *ran, uint32_t (*value_of)(const struct job *),
                             uint32_t *largest)
{
	size_t top = 0, streak = 0, rival = 0;

	*largest = 0;
	for (size_t i = 0; i < ran->count; i++) {
		uint32_t value = value_of(ran->jobs[i]);

		top = value > *largest ? 1 : top + (value == *largest);
		*largest = MAX(*largest, value);
	}
	if (!*largest || !is_telling(top, ran))
		return false;
	uint32_t *values = alloc_resize(NULL, ran->count, sizeof(*values));

	for (size_t i = 0; i < ran->count; i++)
		values[i] = value_of(ran->jobs[i]);
	qsort(values, ran->count, sizeof(*values), compare_values);
	for (size_t i = 0; i < ran->count - top; i++) {
		streak = i && values[i] == values[i - 1] ? streak + 1 : 1;
		rival = MAX(rival, streak);
	}
	free(values);
	return top >= rival;
}

/* No job with no limit on record outlived MaxTime, and few are freed from it by an admin. */
static void guess_max_time(struct site_partition *partition, uint32_t stated)
{
	uint32_t longest, lived = 0;
	size_t unlimited = 0;

	for (size_t i = 0; i < partition->ran.count; i++) {
		const struct job *job = partition->ran.jobs[i];

		unlimited += job->unlimited;
		if (!job->limit && !job->unlimited)
			lived = MAX(lived, job_seconds_run(job));
	}
	partition->max_time_assumed = largest_is_usual(&partition->ran, limit_of, &longest) &&
	                              lived <= longest && !is_telling(unlimited, &partition->ran);
	if (!partition->max_time_assumed)
		longest = stated ? MAX(stated, lived) : 0;
	partition->slurm.max_time = howmany(longest, 60);
}

void site_guess_partition(struct site_partition *partition, const struct history *history)
{
	struct node_kind node = { .count = 1, .cpus = 1, .threads = 1, .grain = 1 };
	uint32_t megabytes, gpus = 0;
	char gres[32];

	guess_max_time(partition, history->machine_seconds);
	partition->memory_assumed =
		largest_is_usual(&partition->ran, node_megabytes_of, &megabytes) && !history->swf;
	partition->slurm.memory_untracked = history->swf || !megabytes;

	for (size_t i = 0; i < partition->ran.count; i++) {
		const struct job *job = partition->ran.jobs[i];

		node.count = MAX(node.count, job->nodes);
		node.cpus = MAX(node.cpus, howmany(job->cpus, job->nodes));
		gpus = MAX(gpus, howmany(job->gpus, job->nodes));
	}
	node.memory = (uint64_t)megabytes + !partition->memory_assumed;
	snprintf(gres, sizeof(gres), "gpu:%u", gpus);
	node.gres = gpus ? gres : NULL;
	if (!hardware_add(&partition->slurm.hardware, &node))
		alloc_require(false);
}

static int compare_qos(const void *a, const void *b)
{
	return (*(struct job *const *)a)->qos - (*(struct job *const *)b)->qos;
}

static void mark_wall(const struct job_list *group, uint32_t max_minutes)
{
	uint32_t wall;

	/* Under a MaxWall, no job is left with the partition's limit. */
	for (size_t i = 0; i < group->count; i++)
		if (!group->jobs[i]->limit || group->jobs[i]->limit / 60 == max_minutes)
			return;
	if (largest_is_usual(group, limit_of, &wall))
		for (size_t i = 0; i < group->count; i++)
			group->jobs[i]->at_wall = group->jobs[i]->limit == wall;
}

/* With no default, an untimed job gets the MaxWall of its QOS or association before MaxTime. */
void site_guess_walls(const struct site_partition *partition)
{
	size_t count = partition->ran.count;

	if (!count || partition->slurm.default_time || partition->slurm.bans_untimed)
		return;
	struct job **jobs = alloc_resize(NULL, count, sizeof(void *));

	memcpy((void *)jobs, (void *)partition->ran.jobs, count * sizeof(void *));
	qsort((void *)jobs, count, sizeof(void *), compare_qos);
	for (size_t from = 0, to = 0; from < count; from = to) {
		while (to < count && jobs[to]->qos == jobs[from]->qos)
			to++;
		mark_wall(&(struct job_list){ jobs + from, to - from }, partition->slurm.max_time);
	}
	free((void *)jobs);
}

struct change {
	int64_t order; /* twice the time, plus one for a start, so that ends come first */
	const struct job *job;
};

static int compare_changes(const void *a, const void *b)
{
	int64_t first = ((const struct change *)a)->order,
		second = ((const struct change *)b)->order;

	return (first > second) - (first < second);
}

/* The most that was in use at one time. */
void site_guess_size(struct node_pool *pool)
{
	struct change *changes = alloc_resize(NULL, 2 * pool->ran.count, sizeof(*changes));
	struct resources in_use = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < pool->ran.count; i++) {
		const struct job *job = pool->ran.jobs[i];

		pool->size = resources_max(pool->size, job_resources(job));
		if (job->start == TIME_UNKNOWN)
			continue;
		changes[count++] = (struct change){ 2 * job->start + 1, job };
		changes[count++] = (struct change){ 2 * (job->start + job->run), job };
	}
	qsort(changes, count, sizeof(*changes), compare_changes);
	for (size_t i = 0; i < count; i++) {
		struct resources held = job_resources(changes[i].job);

		in_use = changes[i].order % 2 ? resources_add(in_use, held)
		                              : resources_sub(in_use, held);
		pool->size = resources_max(pool->size, in_use);
	}
	if (count)
		pool->origin = SIZE_FROM_PEAK;
	free(changes);
}
