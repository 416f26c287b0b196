/* Settings without which a job can use more than it was given. */
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/check/audit.h"

/* Slurm takes a node with no RealMemory to have 1 MB, and would hold its jobs to that. */
static void found_memory(struct audit *audit, struct conf *conf, const char *key, const char *value,
                         const char *effect)
{
	if (audit->site->unsized)
		found(audit, conf_place(conf, key),
		      pool_printf(conf->pool,
		                  "Give every node its RealMemory first, then write %s=%s.", key,
		                  value),
		      "%s", effect);
	else
		found_setting(audit, conf, key, value, "%s", effect);
}

/* Any other name may be the very typo that left task/cgroup out. */
static const char *installed_task_plugins(struct site *site)
{
	const char *kept = NULL;

	for (char **name = pool_split(&site->pool, conf_get(&site->slurm, "TaskPlugin"), ",");
	     *name; name++)
		if (!word_is(basename(*name), "none") && plugin_is_installed(site, "task", *name))
			kept = list_with(&site->pool, kept, *name);
	return kept;
}

static void task_cgroup_missing(struct audit *audit, struct site *site)
{
	static const char effect[] =
		"No Constrain key of cgroup.conf is enforced, so a job can use the whole node.";

	if (site_uses(site, "TaskPlugin", "task/cgroup"))
		return;
	const char *others = installed_task_plugins(site);
	const char *plugins =
		pool_printf(&site->pool, "task/cgroup,%s", others ? others : "task/affinity");

	if (site_limits_memory(site) || !site_knows_cgroup_conf(site))
		found_memory(audit, &site->slurm, "TaskPlugin", plugins, effect);
	else
		found_setting(audit, &site->slurm, "TaskPlugin", plugins, effect);
}

static void proctrack_not_cgroup(struct audit *audit, struct site *site)
{
	if (conf_get(&site->slurm, "ProctrackType") &&
	    !site_uses(site, "ProctrackType", "proctrack/cgroup"))
		found_setting(
			audit, &site->slurm, "ProctrackType", "proctrack/cgroup",
			"A process that leaves its parent or its process group outlives its job.");
}

static void select_linear_default(struct audit *audit, struct site *site)
{
	if (!conf_get(&site->slurm, "SelectType") && !site_is_at_least(site, 23, 11))
		found(audit, conf_place(&site->slurm, "SelectType"),
		      "Once the queue is empty, write SelectType=select/cons_tres and SelectTypeParameters=CR_Core_Memory: the change loses every running and pending job.",
		      "This release defaults to select/linear, so a job of one CPU takes a whole node.");
}

/* This is the one change of SelectType that keeps the jobs. */
static void select_cons_res(struct audit *audit, struct site *site)
{
	if (site_uses(site, "SelectType", "select/cons_res") && site_is_at_least(site, 23, 11))
		found_setting(audit, &site->slurm, "SelectType", "select/cons_tres",
		              "Slurm dropped select/cons_res in 23.11, and will not start.");
}

static void cores_unconstrained(struct audit *audit, struct site *site)
{
	if (!site_constrains(site, "ConstrainCores") && site_knows_cgroup_conf(site))
		found_setting(audit, &site->cgroup, "ConstrainCores", "yes",
		              "A job can widen its CPU mask and run on other jobs' cores.");
}

static void ram_unconstrained(struct audit *audit, struct site *site)
{
	bool by_swap = site_constrains(site, "ConstrainSwapSpace");

	if (site_constrains(site, "ConstrainRAMSpace") || !site_knows_cgroup_conf(site))
		return;
	if (by_swap)
		audit->severity = SEVERITY_WARNING;
	found_memory(
		audit, &site->cgroup, "ConstrainRAMSpace", "yes",
		by_swap ? "Only ConstrainSwapSpace limits memory, so a job can take its swap allowance as RAM."
			: "A job can use more memory than it asked for, until the node runs out.");
}

static void swap_unconstrained(struct audit *audit, struct site *site)
{
	if (site_constrains(site, "ConstrainRAMSpace") &&
	    !site_constrains(site, "ConstrainSwapSpace") && !(site->node && site->machine.swapless))
		found_memory(
			audit, &site->cgroup, "ConstrainSwapSpace", "yes",
			"On a node with swap, a job that passes its memory limit fills the swap instead of ending.");
}

static void ram_share_low(struct audit *audit, struct site *site)
{
	const char *share = conf_get(&site->cgroup, "AllowedRAMSpace");

	if (site_constrains(site, "ConstrainRAMSpace") && share && strtod(share, NULL) < 100)
		found_setting(
			audit, &site->cgroup, "AllowedRAMSpace", "100",
			"A job gets %s%% of the memory that it asked for; the system's reserve is MemSpecLimit.",
			share);
}

static bool shares_nodes(const struct site *site)
{
	return conf_get(&site->slurm, "SelectType")
	               ? !site_uses(site, "SelectType", "select/linear")
	               : site_is_at_least(site, 23, 11);
}

static const char *with_memory(struct pool *pool, const char *parameters)
{
	for (char **unit = pool_split(pool, "CR_CPU,CR_Socket,CR_Core", ","); *unit; unit++)
		if (list_has(parameters, *unit))
			return list_with(pool, list_without(pool, parameters, *unit),
			                 pool_printf(pool, "%s_Memory", *unit));
	return list_with(pool, parameters, "CR_Core_Memory");
}

static void memory_not_consumable(struct audit *audit, struct site *site)
{
	static const char key[] = "SelectTypeParameters";

	if (shares_nodes(site) && !site_counts_memory(site, NULL))
		found_memory(
			audit, &site->slurm, key,
			with_memory(&site->pool, conf_get(&site->slurm, key)),
			"The scheduler does not count memory, so jobs on a node can be promised more than it has.");
}

const struct rule limit_rules[] = {
	{ "task-cgroup-missing", SEVERITY_ERROR, task_cgroup_missing },
	{ "proctrack-not-cgroup", SEVERITY_ERROR, proctrack_not_cgroup },
	{ "select-linear-default", SEVERITY_WARNING, select_linear_default },
	{ "select-cons-res", SEVERITY_ERROR, select_cons_res },
	{ "cores-unconstrained", SEVERITY_ERROR, cores_unconstrained },
	{ "ram-unconstrained", SEVERITY_ERROR, ram_unconstrained },
	{ "swap-unconstrained", SEVERITY_WARNING, swap_unconstrained },
	{ "ram-share-low", SEVERITY_WARNING, ram_share_low },
	{ "memory-not-consumable", SEVERITY_WARNING, memory_not_consumable },
	{ 0 },
};
