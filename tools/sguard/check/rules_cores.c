/* The cores that gres.conf says a GPU is near. */
#include <inttypes.h>
#include <string.h>

#include "tools/sguard/check/audit.h"

/* A line's Cores, against the cores of a node. */
struct cores {
	const char *key, *text;
	bool valid, whole;
	const char *sockets; /* widened to whole sockets */
};

static struct cores cores_of(struct pool *pool, const struct statement *line, struct geometry node)
{
	const char *key = statement_get(line, "Cores") ? "Cores" : "CPUs";
	struct cores cores = { .key = key, .text = statement_get(line, key) };
	uint64_t total = node.sockets * node.cores_per_socket;

	if (!cores.text || !node.stated || total > GRES_MAX_CORES)
		return (struct cores){ 0 };
	cores.sockets = gres_cores_widen(pool, cores.text, (unsigned)node.sockets,
	                                 (unsigned)node.cores_per_socket, &cores.whole);
	cores.valid = cores.sockets;
	return cores;
}

typedef void cores_rule(struct audit *audit, const struct node *node, struct statement *line,
                        struct cores cores);

static void each_line(struct audit *audit, const struct node_gpus *gpus, cores_rule *look)
{
	struct geometry geometry = node_geometry(gpus->node->record);

	for (size_t i = 0; i < gpus->line_count && gres_list_total(&gpus->promised, "gpu"); i++) {
		struct cores cores = cores_of(&audit->site->pool, gpus->lines[i], geometry);

		if (cores.text)
			look(audit, gpus->node, gpus->lines[i], cores);
	}
}

static void each_cores(struct audit *audit, cores_rule *look)
{
	for (size_t i = 0; i < audit->gpus.count; i++)
		each_line(audit, &audit->gpus.nodes[i], look);
}

static void look_at_range(struct audit *audit, const struct node *node, struct statement *line,
                          struct cores cores)
{
	struct geometry geometry = node_geometry(node->record);

	if (!cores.valid && audit_first(audit, line))
		found(audit, line->place,
		      pool_printf(
			      &audit->site->pool,
			      "List the cores, not the threads, of the GPU's own socket; the first is Cores=0-%" PRIu64
			      ".",
			      geometry.cores_per_socket - 1),
		      "The cores of %s are 0-%" PRIu64 ", so Slurm cannot use %s=%s.", node->name,
		      geometry.sockets * geometry.cores_per_socket - 1, cores.key, cores.text);
}

static void look_at_sockets(struct audit *audit, const struct node *node, struct statement *line,
                            struct cores cores)
{
	bool drains = site_is_at_least(audit->site, 24, 11);

	audit->severity = drains ? SEVERITY_ERROR : SEVERITY_WARNING;
	if (cores.valid && !cores.whole && audit_first(audit, line))
		found_pair(audit, line, cores.key, cores.sockets,
		           "%s=%s is part of a socket of %s, so %s.", cores.key, cores.text,
		           node->name,
		           drains ? "Slurm drains the node"
		                  : "a job can get cores that its steps then refuse");
}

static void look_at_distance(struct audit *audit, const struct node *node, struct statement *line,
                             struct cores cores)
{
	struct site *site = audit->site;
	const char *effect = NULL, *near = NULL;
	bool scattered = false;

	if (!cores.valid || !cores.whole ||
	    node_geometry(node->record).sockets != site->machine.sockets)
		return;
	for (char **file = gres_line_files(&site->pool, line); *file; file++) {
		const struct gpu *gpu = machine_gpu(&site->machine, *file);

		if (!gpu || !gpu->cores)
			continue;
		scattered |= near && strcmp(near, gpu->cores) != 0;
		near = gpu->cores;
		if (!effect && strcmp(near, cores.sockets) != 0)
			effect = pool_printf(
				&site->pool,
				"%s is attached to cores %s, so jobs may reach it across the link between sockets.",
				*file, near);
	}
	if (effect && scattered)
		found(audit, line->place,
		      "Give each socket's GPUs a line of their own; 'sguard init' writes them.",
		      "%s", effect);
	else if (effect)
		found_pair(audit, line, cores.key, near, "%s", effect);
}

static void gres_cores_range(struct audit *audit, struct site *site)
{
	(void)site;
	each_cores(audit, look_at_range);
}

static void gres_cores_socket(struct audit *audit, struct site *site)
{
	(void)site;
	each_cores(audit, look_at_sockets);
}

static void gres_cores_far(struct audit *audit, struct site *site)
{
	if (!site->node)
		return;
	struct node_gpus gpus = node_gpus_of(site, site->node);

	each_line(audit, &gpus, look_at_distance);
}

const struct rule cores_rules[] = {
	{ "gres-cores-range", SEVERITY_ERROR, gres_cores_range },
	{ "gres-cores-socket", SEVERITY_ERROR, gres_cores_socket },
	{ "gres-cores-far", SEVERITY_WARNING, gres_cores_far },
	{ 0 },
};
