/* The part of slurm.conf that decides a job's defaults and a partition's size. */
#pragma once

#include "job_submit_backfill/cluster.h"
#include "tools/sguard/report/names.h"

enum { CONF_MAX_NODES = 1 << 20 };

/* One NodeName line. */
struct conf_node {
	uint32_t cpus, boards, sockets, sockets_per_board, cores, threads;
	uint64_t memory, reserved_memory;
	char *gres, *features;
};

/* A NodeSet or PartitionName line, or the settings of the whole cluster. */
struct conf_group {
	struct partition slurm; /* without name or hardware */
	char *nodes, *feature;
};

struct conf {
	struct names node_names, set_names, partition_names;
	uint32_t *node_line; /* by node */
	struct conf_node *node_lines;
	size_t node_line_count;
	struct conf_group *sets, *partitions; /* by name */
	struct conf_group cluster;
};

/* Fills a zeroed conf, which is to be released whether or not this succeeds. */
bool conf_read(struct conf *conf, const char *path, struct error *err);
void conf_release(struct conf *conf);

/* Sets member[node] for each node that a partition's Nodes= names. */
bool conf_mark_nodes(const struct conf *conf, const char *nodes, bool *member, struct error *err);
struct node_kind conf_node_kind(const struct conf *conf, uint32_t node);
