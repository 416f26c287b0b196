#include "tests/unit/sq_cluster.h"

#include <string.h>

#include "tests/unit/unit.h"

struct cluster *cluster_create(size_t node_count)
{
	static struct cluster cluster;

	cluster = (struct cluster){ .all = { 0, (int32_t)node_count - 1, -1 } };
	for (size_t i = 0; i < node_count; i++) {
		cluster.nodes[i] = (struct node){ .name = "node",
			                          .cpus = 8,
			                          .cpus_usable = 8,
			                          .cpu_unit = 1,
			                          .memory_usable = 16000,
			                          .memory_free = 16000,
			                          .owner = NO_OWNER,
			                          .ready = true };
		memcpy(cluster.each[i], (int32_t[]){ (int32_t)i, (int32_t)i, -1 },
		       sizeof(cluster.each[i]));
	}
	cluster.partition = (struct partition){ .name = "main",
		                                .nodes = cluster.all,
		                                .up = true,
		                                .max_minutes = NO_LIMIT,
		                                .max_cpus_per_node = NO_LIMIT,
		                                .caps = caps_none() };
	cluster.snapshot = (struct snapshot){ .now = NOW,
		                              .nodes = cluster.nodes,
		                              .node_count = node_count,
		                              .partitions = &cluster.partition,
		                              .partition_count = 1,
		                              .reservations = &cluster.reservation,
		                              .jobs = cluster.jobs,
		                              .backfill = true,
		                              .backfill_interval = 30,
		                              .backfill_resolution = 60 };
	return &cluster;
}

void cluster_use(struct cluster *cluster, size_t node, uint64_t cpus, uint64_t memory)
{
	cluster->nodes[node].cpus_used += cpus;
	cluster->nodes[node].memory_free -= memory;
}

struct job *cluster_submit(struct cluster *cluster, uint64_t cpus, uint64_t memory,
                           uint64_t minutes)
{
	size_t j = cluster->snapshot.job_count++;

	cluster->requests[j] = (struct request){ .minutes = minutes,
		                                 .min_nodes = 1,
		                                 .max_nodes = NO_LIMIT,
		                                 .tasks = 1,
		                                 .cpus_per_task = cpus,
		                                 .cpus_per_node = cpus,
		                                 .memory = memory };
	cluster->jobs[j] = (struct job){ .id = (uint32_t)j + 1,
		                         .task = NO_TASK,
		                         .name = "job",
		                         .partitions = "main",
		                         .reason = "Priority",
		                         .reason_text = "Priority",
		                         .priority = 100,
		                         .minutes = minutes,
		                         .request = &cluster->requests[j] };
	return &cluster->jobs[j];
}

struct job *cluster_plan(struct cluster *cluster, size_t node, time_t start)
{
	struct job *job = cluster_submit(cluster, 8, 1000, 60);

	job->planned = cluster->each[node];
	job->start = start;
	return job;
}

void cluster_reserve(struct cluster *cluster, size_t node, time_t start, time_t end)
{
	cluster->reservation = (struct reservation){
		.name = "repair", .nodes = cluster->each[node], .start = start, .end = end
	};
	cluster->snapshot.reservation_count = 1;
}

struct cluster *cluster_random(uint32_t most_nodes)
{
	uint32_t count = 1 + unit_random(most_nodes);
	struct cluster *cluster = cluster_create(count);
	struct caps *caps = &cluster->partition.caps;

	for (size_t i = 0; i < count; i++) {
		cluster_use(cluster, i, unit_random(9), unit_random(16000));
		cluster->nodes[i].gpus = unit_random(3);
		cluster->nodes[i].ready = unit_random(10);
	}
	for (uint32_t plans = unit_random(MAX_JOBS / 2); plans; plans--)
		cluster_plan(cluster, unit_random(count), NOW + unit_random(10 * HOUR));
	if (!unit_random(4))
		caps->job[CPUS] = 1 + unit_random(16);
	if (!unit_random(4))
		caps->left[MEMORY] = unit_random(32000);
	if (!unit_random(4))
		caps->memory_per_cpu = 500 + unit_random(4000);
	if (!unit_random(4))
		caps->job[MINUTES] = 1 + unit_random(600);
	if (!unit_random(8))
		caps->cpu_minutes = 1 + unit_random(2000);
	if (!unit_random(8))
		caps->least[NODES] = 2;
	return cluster;
}
