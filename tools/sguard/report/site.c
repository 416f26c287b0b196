#include "tools/sguard/report/site.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "tools/sguard/report/sample.h"

size_t site_add_pool(struct site *site, struct resources size, enum size_origin origin)
{
	site->pools = alloc_grow(site->pools, site->pool_count, sizeof(*site->pools));
	site->pools[site->pool_count] = (struct node_pool){ .size = size, .origin = origin };
	return site->pool_count++;
}

/* A trace is of one machine. Partitions that only sacct names are each taken to stand alone. */
static void join_pools(struct site *site)
{
	const struct history *history = site->history;
	size_t machine = site->pool_count;
	/* MaxProcs is only required where it differs from MaxNodes. */
	uint32_t cpus = history->machine_cpus ? history->machine_cpus : history->machine_nodes;

	for (size_t i = 0; i < site->partition_count; i++) {
		struct site_partition *partition = &site->partitions[i];

		if (!partition->declared && history->swf && site->pool_count > machine)
			partition->pool = machine;
		else if (!partition->declared)
			partition->pool = site_add_pool(site, (struct resources){ .cpus = cpus },
			                                cpus ? SIZE_FROM_TRACE : SIZE_UNKNOWN);
		struct node_pool *pool = &site->pools[partition->pool];

		pool->members = alloc_grow(pool->members, pool->member_count, sizeof(void *));
		partition->member = pool->member_count++;
		pool->members[partition->member] = partition;
	}
}

static void list_add(struct job_list *list, struct job *job)
{
	list->jobs = alloc_grow(list->jobs, list->count, sizeof(void *));
	list->jobs[list->count++] = job;
}

static void sort_out_jobs(struct site *site)
{
	for (size_t i = 0; i < site->history->count; i++) {
		struct job *job = &site->history->jobs[i];
		struct site_partition *partition = &site->partitions[job->partition];

		partition->outcomes[job->outcome]++;
		if (job->ran) {
			list_add(&partition->ran, job);
			list_add(&site->pools[partition->pool].ran, job);
		}
	}
}

static void measure_pool(struct node_pool *pool)
{
	struct sample cpus = { 0 };

	if (pool->origin == SIZE_UNKNOWN)
		site_guess_size(pool);
	pool->size.cpus = MIN(pool->size.cpus, INT32_MAX);
	for (size_t i = 0; i < pool->ran.count; i++)
		sample_add(&cpus, pool->ran.jobs[i]->cpus);
	uint32_t widest = sample_percentile(&cpus, 99);

	pool->wide_cpus = (uint32_t)MIN(widest, howmany(pool->size.cpus, 4));
	sample_release(&cpus);
}

bool site_describe(struct site *site, const struct history *history, const char *slurm_conf,
                   struct error *err)
{
	*site = (struct site){ .history = history, .partition_count = history->partitions.count };
	site->partitions = alloc_array(site->partition_count, sizeof(*site->partitions));
	for (size_t i = 0; i < site->partition_count; i++)
		site->partitions[i].slurm.name = history->partitions.text[i];
	if (slurm_conf && !site_read_conf(site, slurm_conf, err))
		return false;
	join_pools(site);
	sort_out_jobs(site);
	for (size_t i = 0; i < site->partition_count; i++) {
		if (!site->partitions[i].declared)
			site_guess_partition(&site->partitions[i], history);
		if (!history->swf)
			site_guess_walls(&site->partitions[i]);
	}
	for (size_t i = 0; i < site->pool_count; i++)
		measure_pool(&site->pools[i]);
	return true;
}

void site_release(struct site *site)
{
	for (size_t i = 0; i < site->partition_count; i++) {
		hardware_clear(&site->partitions[i].slurm.hardware);
		free(site->partitions[i].ran.jobs);
	}
	for (size_t i = 0; i < site->pool_count; i++) {
		free(site->pools[i].members);
		free(site->pools[i].ran.jobs);
	}
	free(site->partitions);
	free(site->pools);
}
