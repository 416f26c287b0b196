/* Plugins that this machine's daemons would look for in vain. */
#include <string.h>

#include "common/array.h"
#include "tools/sguard/check/audit.h"

enum {
	CONTROLLER = 1 << 0,
	NODE = 1 << 1,
	OLD_NODE = 1 << 2, /* slurmd loads it up to 24.11 */
	NEW_NODE = 1 << 3, /* and this from 26.05 */
	LAZY = 1 << 4,     /* before 24.11, slurmctld may start without it */
};

static const struct plugin_key {
	const char *key;
	unsigned loaded;
	const char *kinds;    /* the prefixes that Slurm adds, if a name may go without */
	const char *built_in; /* the names that need no file */
} plugin_keys[] = {
	{ "AccountingStorageType", CONTROLLER | NEW_NODE, NULL, "none" },
	{ "AcctGatherEnergyType", CONTROLLER | NODE, "acct_gather_energy", "none" },
	{ "AcctGatherFilesystemType", CONTROLLER | NODE, NULL, "none" },
	{ "AcctGatherInterconnectType", CONTROLLER | NODE, "acct_gather_interconnect", "none" },
	{ "AcctGatherProfileType", CONTROLLER | NODE, NULL, "none" },
	{ "AuthAltTypes", CONTROLLER, "auth", NULL },
	{ "AuthType", CONTROLLER | NODE, "auth", NULL },
	{ "BurstBufferType", CONTROLLER, "burst_buffer", NULL },
	{ "CredType", CONTROLLER | NODE, "cred,auth", NULL },
	{ "HashPlugin", CONTROLLER | NODE, "hash", NULL },
	{ "JobAcctGatherType", CONTROLLER | NODE, NULL, "none" },
	{ "JobCompType", CONTROLLER | LAZY, NULL, "none" },
	{ "JobContainerType", NODE, "job_container,namespace", "none" },
	{ "JobSubmitPlugins", CONTROLLER, "job_submit", NULL },
	{ "MCSPlugin", CONTROLLER, NULL, "none" },
	{ "NamespaceType", NODE, "namespace,job_container", "none" },
	{ "NodeFeaturesPlugins", CONTROLLER | NODE, "node_features", NULL },
	{ "PreemptType", CONTROLLER, NULL, "none" },
	{ "PrEpPlugins", CONTROLLER | NODE, "prep", NULL },
	{ "PrioritySiteFactorPlugin", CONTROLLER | LAZY, NULL, "none" },
	{ "PriorityType", CONTROLLER, NULL, NULL },
	{ "ProctrackType", NODE, NULL, NULL },
	{ "SchedulerType", CONTROLLER, NULL, NULL },
	{ "SelectType", CONTROLLER | OLD_NODE, NULL, NULL },
	{ "SwitchType", CONTROLLER | NODE, NULL, "none" },
	{ "TaskPlugin", NODE, "task", "none" },
	{ "TopologyPlugin", CONTROLLER | NODE, NULL, "none,default" },
};

static const struct plugin_key cgroup_key = { "CgroupPlugin", NODE, NULL, "autodetect,disabled" };

bool plugin_is_installed(struct site *site, const char *kinds, const char *name)
{
	const char *last = basename(name);
	const char *prefix =
		last > name ? pool_strndup(&site->pool, name, (size_t)(last - name - 1)) : NULL;

	if (prefix ? kinds && !list_has(kinds, prefix) : !kinds)
		return false;
	for (char **kind = pool_split(&site->pool, kinds ? kinds : prefix, ","); *kind; kind++)
		if (site_plugin(site, pool_printf(&site->pool, "%s_%s", *kind, last)))
			return true;
	return false;
}

/* The daemon of this machine that loads such a plugin, or NULL. */
static const char *daemon_for(const struct site *site, unsigned loaded)
{
	if (site->is_controller && loaded & CONTROLLER)
		return "slurmctld";
	if (site->node && (loaded & NODE || (loaded & OLD_NODE && !site_is_at_least(site, 25, 5)) ||
	                   (loaded & NEW_NODE && site_is_at_least(site, 26, 5))))
		return "slurmd";
	return NULL;
}

/* Whether select-cons-res says it better. */
static bool is_dropped(const struct site *site, const char *name)
{
	return word_is(name, "select/cons_res") && site_is_at_least(site, 23, 11);
}

static void look_for(struct audit *audit, const struct conf *conf, const struct plugin_key *row,
                     const char *names)
{
	struct site *site = audit->site;
	const char *daemon = daemon_for(site, row->loaded);
	bool starts = row->loaded & LAZY && !site_is_at_least(site, 24, 11);

	for (char **name = pool_split(&site->pool, names, ","); daemon && *name; name++)
		if (!list_has(row->built_in, basename(*name)) && !is_dropped(site, *name) &&
		    !plugin_is_installed(site, row->kinds, *name))
			found(audit, conf_place(conf, row->key),
			      "Correct the name, or install the plugin.",
			      "%s needs the plugin '%s', which is not in %s, so %s %s.", row->key,
			      *name, site->plugin_dirs, daemon,
			      starts ? "cannot load it" : "will not start");
}

static const char *cgroup_plugin(const struct site *site)
{
	const char *name = conf_get(&site->cgroup, cgroup_key.key);

	if ((name && !word_is(name, "autodetect")) || site->machine.cgroup == CGROUP_MODE_UNKNOWN)
		return name;
	return site->machine.cgroup == CGROUP_MODE_V2 ? "cgroup/v2" : "cgroup/v1";
}

static void plugin_absent(struct audit *audit, struct site *site)
{
	if (!site->plugin_dirs ||
	    (site->binary_version && site->binary_version >> 8 != site->version >> 8)) {
		site_gap(site, "plugins", "there is no plugin folder of this release");
		return;
	}
	for (const struct statement *line = site->slurm.first; line; line = line->next)
		for (size_t i = 0; line->count == 1 && i < ARRAY_SIZE(plugin_keys); i++)
			if (statement_is(line, plugin_keys[i].key) &&
			    line == conf_find(&site->slurm, plugin_keys[i].key))
				look_for(audit, &site->slurm, &plugin_keys[i],
				         statement_name(line));
	look_for(audit, &site->cgroup, &cgroup_key, cgroup_plugin(site));
}

const struct rule plugin_rules[] = {
	{ "plugin-absent", SEVERITY_ERROR, plugin_absent },
	{ 0 },
};
