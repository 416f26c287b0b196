/* A small cluster for the tests of sq: one partition, whose nodes have 8 CPUs and 16000 MB. */
#pragma once

#include "tools/sq/snapshot.h"

#define NOW ((time_t)1800000000) /* a multiple of the backfill resolution */
#define HOUR ((time_t)3600)
#define MAX_NODES 64
#define MAX_JOBS 16

struct cluster {
	struct snapshot snapshot;
	struct node nodes[MAX_NODES];
	struct partition partition;
	struct reservation reservation;
	struct job jobs[MAX_JOBS];
	struct request requests[MAX_JOBS];
	int32_t all[3], each[MAX_NODES][3];
};

/* Idle, and valid until the next call. */
struct cluster *cluster_create(size_t node_count);
void cluster_use(struct cluster *cluster, size_t node, uint64_t cpus, uint64_t memory);

/* Queues a one-task job behind those before it. Its request is cluster->requests[id - 1]. */
struct job *cluster_submit(struct cluster *cluster, uint64_t cpus, uint64_t memory,
                           uint64_t minutes);

/* Queues a job that backfill has planned on a node. */
struct job *cluster_plan(struct cluster *cluster, size_t node, time_t start);
void cluster_reserve(struct cluster *cluster, size_t node, time_t start, time_t end);

/* Up to so many nodes, partly used, planned and limited at random. */
struct cluster *cluster_random(uint32_t most_nodes);
