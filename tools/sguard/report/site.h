/* The cluster that a history ran on: from slurm.conf where that is known, else from its jobs. */
#pragma once

#include "job_submit_backfill/cluster.h"
#include "tools/sguard/report/history.h"
#include "tools/sguard/report/resources.h"

/* Jobs that ran, in order of submission. */
struct job_list {
	struct job **jobs;
	size_t count;
};

struct site_partition {
	struct partition slurm; /* as the plugin's rules see it */
	bool declared;          /* in slurm.conf */
	bool max_time_assumed;  /* its commonest limit is also its longest */
	bool memory_assumed;    /* likewise for memory on a node */
	size_t wall_jobs;       /* taken to be untimed because they have a MaxWall */
	size_t outcomes[OUTCOME_COUNT];
	struct job_list ran;
	size_t pool;
	size_t member; /* its place among the pool's partitions */
};

enum size_origin { SIZE_UNKNOWN, SIZE_DECLARED, SIZE_FROM_TRACE, SIZE_FROM_PEAK };

/* Nodes, with the partitions that share any of them. The model replays each pool on its own. */
struct node_pool {
	struct resources size;
	enum size_origin origin;
	struct site_partition **members;
	size_t member_count;
	struct job_list ran;
	uint32_t wide_cpus; /* a quarter of its own, or as many as its widest 1% of jobs have */
};

struct site {
	const struct history *history;
	struct site_partition *partitions; /* numbered as in the history */
	size_t partition_count;
	struct node_pool *pools;
	size_t pool_count;
};

/* slurm_conf may be NULL. The site is to be released whether or not this succeeds. */
bool site_describe(struct site *site, const struct history *history, const char *slurm_conf,
                   struct error *err);
void site_release(struct site *site);

/* site_conf.c: describes the partitions that slurm.conf has, and adds their pools. */
bool site_read_conf(struct site *site, const char *path, struct error *err);
size_t site_add_pool(struct site *site, struct resources size, enum size_origin origin);

/* site_guess.c */
void site_guess_partition(struct site_partition *partition, const struct history *history);
void site_guess_walls(const struct site_partition *partition);
void site_guess_size(struct node_pool *pool);
