#include "tools/sguard/init/render.h"

#include <string.h>

#include "tools/sguard/check/partitions.h"
#include "tools/sguard/init/templates.h"

enum { DEFAULT_MINUTES = 24 * 60 };

/* The template's example nodes give way to this machine, which is also the controller. */
static void adopt_template(struct site *site, const char *name)
{
	struct statement *record = conf_find(&site->slurm, "NodeName");

	conf_set(&site->slurm, "SlurmctldHost", site->host ? site->host : name);
	site->is_controller = true;
	statement_remove(record);
	statement_set(&site->pool, record, "NodeName", name);
	if (!site->machine.gpu_count)
		statement_remove(conf_find(&site->slurm, "GresTypes"));
}

static bool find_node(struct site *site, const char *name, struct error *err)
{
	if (!nodes_read(&site->nodes, &site->slurm, &site->gres, err))
		return false;
	site->node = nodes_find(&site->nodes, name);
	return site->node || fail(err, "'%s' is not the name of one node", name);
}

static bool render_node(struct site *site, const char *name, struct error *err)
{
	if (!name && site->node && site->slurm.exists)
		name = site->node->name;
	if (!name && site->slurm.exists && site->nodes.count)
		return true; /* a controller or a login node */
	if (!name && !(name = site->host))
		return fail(err, "the tree has no /etc/hostname; name the machine with --node");
	if (!site->slurm.exists)
		adopt_template(site, name);
	else if (!nodes_find(&site->nodes, name))
		conf_add(&site->slurm, conf_find(&site->slurm, "NodeName"), "NodeName", name);
	if (!find_node(site, name, err))
		return false;
	render_hardware(site);
	render_gpus(site);
	if (!find_node(site, name, err))
		return false;
	site_place_nodes(site);
	return true;
}

/* A partition's own line outranks slurm.conf, so it repeats nothing that is decided there. */
static void add_policy_line(struct site *site, struct conf *policy,
                            const struct statement *partition, bool memory_is_set)
{
	const struct settings *defaults = policy_settings(site->policy, NULL);
	struct statement *line = conf_add(policy, NULL, "PartitionName", statement_name(partition));
	uint32_t minutes = defaults->default_time ? defaults->default_time : DEFAULT_MINUTES;
	uint32_t most = partition_minutes(partition, "MaxTime");

	if (!statement_get(partition, "DefaultTime") && !defaults->require_time)
		statement_set(
			&site->pool, line, "DefaultTime",
			pool_strdup(&site->pool,
		                    minutes_format(most && most < minutes ? most : minutes).text));
	if (!defaults->memory_per_cpu && !memory_is_set &&
	    !partition_sets_memory(&site->slurm, partition))
		statement_set(&site->pool, line, "DefMemPerCPU", "auto");
}

static bool render_policy(struct site *site, struct draft *draft, struct error *err)
{
	bool memory_is_set = partition_sets_memory(&site->slurm, NULL);
	struct conf policy;

	if (site->policy_problem)
		return fail(err, "%s", site->policy_problem);
	if (!site->policy &&
	    !(site->policy = policy_parse(template_job_submit_backfill, site->policy_path, err)))
		return false;
	if (!conf_load(&policy, &site->tree, site->policy_path, template_job_submit_backfill,
	               CONF_OURS, err))
		return false;
	CONF_EACH (partition, &site->slurm, "PartitionName")
		if (policy_settings(site->policy, statement_name(partition)) ==
		    policy_settings(site->policy, NULL))
			add_policy_line(site, &policy, partition, memory_is_set);
	return draft_add_conf(draft, &policy, err);
}

/* A line that cannot be read might be the very one that needs changing. */
static bool require_readable(const struct conf *conf, struct error *err)
{
	for (const struct statement *line = conf->first; line; line = line->next)
		if (line->problem)
			return fail(err, "%s:%u: %s", line->place.file, line->place.line,
			            line->problem);
	return true;
}

/* Other nodes get this file too, and may have the other kind of cgroups. */
static void adapt_new_cgroup_conf(struct site *site)
{
	if (site->nodes.count != 1 || !site->node || site->machine.cgroup == CGROUP_MODE_UNKNOWN)
		conf_set(&site->cgroup, "CgroupPlugin", "autodetect");
	if (site->unsized) {
		conf_set(&site->cgroup, "ConstrainRAMSpace", "no");
		conf_set(&site->cgroup, "ConstrainSwapSpace", "no");
	}
}

static void render_plugin(struct site *site, struct draft *draft)
{
	bool listed = site_lists_our_plugin(site);

	if (listed && site->slurm.exists)
		return;
	if (!kit_plugin_is_unusable(site)) {
		conf_set(&site->slurm, "JobSubmitPlugins", kit_plugin_list(site));
		return;
	}
	if (listed)
		statement_remove(conf_find(&site->slurm, "JobSubmitPlugins"));
	draft_omit(draft, "JobSubmitPlugins=" OUR_PLUGIN
	                  ", since the plugin for this Slurm is not installed here");
}

/* Writes every line that check would ask for. */
static bool render_slurm(struct site *site, struct draft *draft, struct error *err)
{
	struct audit audit = { .site = site, .mend = true };

	if (!site->cgroup.exists)
		adapt_new_cgroup_conf(site);
	render_plugin(site, draft);
	audit_run(&audit);
	return draft_add_conf(draft, &site->slurm, err) &&
	       (!site_knows_cgroup_conf(site) || draft_add_conf(draft, &site->cgroup, err)) &&
	       draft_add_conf(draft, &site->gres, err) && render_policy(site, draft, err);
}

bool render(struct site *site, const char *node, struct draft *draft, struct error *err)
{
	if (!require_readable(&site->slurm, err) || !require_readable(&site->cgroup, err) ||
	    !require_readable(&site->gres, err))
		return false;
	if (site_is_cached(site))
		draft_omit(
			draft,
			"Slurm's files, since slurmd fetches them; run 'sguard init' on the controller");
	else if (!render_node(site, node, err) || !render_slurm(site, draft, err))
		return false;
	return !site->node || render_login(site, draft, err);
}
