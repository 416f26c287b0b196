/* What slurm.conf and gres.conf together say about one node's GPUs. */
#pragma once

#include "tools/sguard/check/gres_text.h"
#include "tools/sguard/check/site.h"

struct node_gpus {
	struct node *node;
	struct gres_list promised; /* by Gres= */
	struct statement **lines;  /* Name=gpu */
	size_t line_count;
	struct statement *autodetect; /* the line that switches it on */
};

struct gpu_survey {
	struct node_gpus *nodes;
	size_t count;
};

/*
 * Each node may have a gres.conf of its own, so this lists only the nodes that the one at hand is
 * known to speak for. Of neighbours that are described alike, it lists the first.
 */
struct gpu_survey gpu_survey(struct site *site);
struct node_gpus node_gpus_of(struct site *site, struct node *node);

/* A line's device files, NULL-terminated, and how many GPUs it stands for. */
char **gres_line_files(struct pool *pool, struct statement *line);
uint64_t gres_line_count(struct pool *pool, struct statement *line);
/* Whether it switches AutoDetect on. */
bool gres_line_detects(const struct statement *line);
