/* A partition's nodes, summed up so that no rule has to walk them. Starts zeroed. */
#pragma once

#include "common/gres.h"

/* Nodes of further kinds count in the totals, but are not relied on to run a job. */
#define HARDWARE_MAX_KINDS 64

struct node_kind {
	uint32_t count; /* nodes like this */
	uint32_t cpus;
	uint32_t reserved_cpus; /* kept for the system */
	uint32_t threads;       /* CPUs in a core */
	uint32_t grain;         /* CPUs that are allocated together: one, a core or a socket */
	uint64_t memory;        /* MiB that jobs can use */
	const char *gres;
};

struct hardware {
	uint32_t nodes;
	uint32_t max_cpus, max_gpus, max_threads, max_grain; /* on any one node */
	uint64_t max_memory;
	uint64_t cpu_share, gpu_share; /* the least memory per CPU and per GPU on any node */
	struct node_kind *kinds;
	size_t kind_count;
	struct gres *gpu_types; /* each with the most that one node has */
	size_t gpu_type_count;
	char **strings; /* that those two point to */
	size_t string_count;
};

/* Copies what it keeps. Fails only when memory runs out. */
bool hardware_add(struct hardware *hardware, const struct node_kind *nodes);
void hardware_clear(struct hardware *hardware);

/* The most GPUs of that type on one node. */
uint32_t hardware_max_gpus(const struct hardware *hardware, const struct gres *type);

bool node_kind_equal(const struct node_kind *a, const struct node_kind *b);
