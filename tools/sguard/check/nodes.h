/* Every node of slurm.conf, with the lines of gres.conf that describe it. */
#pragma once

#include <stdint.h>

#include "tools/sguard/check/conf.h"
#include "tools/sguard/check/index.h"

#define NODES_MAX 1000000

struct node {
	const char *name;
	struct statement *record;
	struct statement **gres_lines; /* those that name it */
	size_t gres_line_count;
	bool taken; /* while members.c collects a partition */
};

struct nodes {
	struct node *items; /* in the file's order */
	size_t count;
	struct index by_name;
	struct index sets;       /* the NodeSet lines */
	struct index by_feature; /* empty unless there is a NodeSet */
};

/* As Slurm fills in what a record leaves out. */
struct geometry {
	uint64_t sockets, cores_per_socket, cpus;
	bool stated;
	bool reset; /* CPUs does not fit the rest, so Slurm has replaced it */
};

/* Returns the names in a list such as "gpu[01-04],big", NULL-terminated, or NULL if malformed. */
char **hosts_expand(struct pool *pool, const char *list);

/* A list of names that cannot be read becomes its line's problem. */
bool nodes_read(struct nodes *nodes, struct conf *slurm, struct conf *gres, struct error *err);
struct node *nodes_find(const struct nodes *nodes, const char *name);
/* The node that slurmd would take itself for on HOST. */
struct node *nodes_find_host(const struct nodes *nodes, struct pool *pool, const char *host);
struct geometry node_geometry(const struct statement *record);
