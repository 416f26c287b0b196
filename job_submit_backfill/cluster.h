/* What the rules know of Slurm's side. Minutes and MiB; zero or NULL means "none". */
#pragma once

#include "job_submit_backfill/hardware.h"
#include "job_submit_backfill/request.h"

struct partition {
	const char *name;
	const char *alternate;
	struct memory max_memory;
	struct memory default_memory; /* Slurm's own, like the three below */
	uint64_t default_memory_per_gpu;
	uint32_t default_cpus_per_gpu;
	uint32_t default_time;
	uint32_t max_time;
	uint32_t min_nodes, max_nodes, max_cpus_per_node;

	bool bans_untimed; /* DefaultTime=0 */
	bool closed;       /* takes no submissions */
	bool stopped;      /* starts no jobs */
	bool hidden;
	bool whole_nodes;      /* every job is exclusive */
	bool memory_untracked; /* not a consumable resource */
	struct hardware hardware;
};

enum resource {
	RESOURCE_CPU,
	RESOURCE_MEMORY,
	RESOURCE_NODE,
	RESOURCE_GPU,
	RESOURCE_BILLING,
	RESOURCES,
};

/* TRESBillingWeights. All zero unless there is a limit on billing. */
struct price {
	double cpu, memory;
	double node; /* of all other TRES, as if each node gave all that it has */
};

/* What accounting says about one job in one partition. */
struct limits {
	const char *account;
	const char *qos; /* comma-separated */
	uint32_t max_time;
	uint64_t cpu_minutes, gpu_minutes;
	uint64_t node_minutes; /* budgets of all other TRES, as if each node gave all that it has */
	uint64_t per_job[RESOURCES], per_node[RESOURCES], at_least[RESOURCES];
	struct price price;
	bool barred[RESOURCES]; /* a limit of zero */
	bool lifts_max_time;    /* the QOS may exceed the partition's MaxTime */
	bool denies;            /* going over rejects the whole job, whatever else it lists */
};

struct cluster {
	struct partition *partitions; /* sorted by name, as strcmp does */
	size_t partition_count;
	const char *default_partition;
	bool every_partition_must_fit; /* EnforcePartLimits=ALL */
	bool no_memory_per_gpu;        /* the select plugin cannot allocate it */

	/* Optional, for what is too costly to work out for every partition in advance. */
	void *context;
	void (*survey)(void *context, struct partition *partition); /* fills in its hardware */
	void (*limit)(void *context, const struct partition *partition, struct limits *limits);
	bool (*admits)(void *context, const struct partition *partition);
	uint32_t (*nodes_down)(const struct partition *partition); /* or drained, at this moment */
};
