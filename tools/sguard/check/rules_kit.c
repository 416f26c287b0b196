/* The plugin, the module and their settings files. */
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/check/audit.h"
#include "tools/sguard/check/plugin_file.h"

#define KEY "JobSubmitPlugins"
#define PLUGIN_FILE "job_submit_" OUR_PLUGIN

const char *kit_plugin_list(struct site *site)
{
	const char *others =
		list_without(&site->pool, conf_get(&site->slurm, KEY), "job_submit/" OUR_PLUGIN);

	return list_with(&site->pool, others, OUR_PLUGIN);
}

bool kit_plugin_is_unusable(struct site *site)
{
	const char *path = site_plugin(site, PLUGIN_FILE);

	if (!path)
		return site->plugin_dirs;
	return site->binary_version &&
	       plugin_file_version(tree_locate(&site->tree, path)) != site->binary_version;
}

/* The real readers keep values, not the lines that they came from. */
static struct place our_place(struct site *site, const char *path, const char *key)
{
	struct error err;
	struct conf conf;

	if (conf_load(&conf, &site->tree, path, NULL, CONF_OURS, &err))
		for (const struct statement *line = conf.first; line; line = line->next)
			if (statement_get(line, key))
				return line->place;
	return (struct place){ path, 0 };
}

static void plugin_off(struct audit *audit, struct site *site)
{
	static const char effect[] =
		"The plugin is not loaded, so no job gets the defaults of " POLICY_FILE_NAME ".";

	if (site_lists_our_plugin(site) || (!site->policy && !site->policy_problem))
		return;
	if (kit_plugin_is_unusable(site))
		found(audit, conf_place(&site->slurm, KEY),
		      "Install the plugin for this Slurm on the controller, then list " OUR_PLUGIN
		      " last in " KEY ".",
		      effect);
	else
		found_setting(audit, &site->slurm, KEY, kit_plugin_list(site), effect);
}

static void plugin_version(struct audit *audit, struct site *site)
{
	const char *path = site_lists_our_plugin(site) && site->binary_version
	                           ? site_plugin(site, PLUGIN_FILE)
	                           : NULL;
	uint32_t version = path ? plugin_file_version(tree_locate(&site->tree, path)) : 0;

	if (path && version != site->binary_version)
		found(audit, (struct place){ path, 0 },
		      "Build the plugin against the source of the installed Slurm.",
		      "The plugin is for Slurm %s and this is %s, so slurmctld will not start.",
		      version ? site_version_text(site, version) : "of no known version",
		      site_version_text(site, site->binary_version));
}

static void plugin_not_last(struct audit *audit, struct site *site)
{
	const char *list = conf_get(&site->slurm, KEY);
	const char *comma = site_lists_our_plugin(site) ? strrchr(list, ',') : NULL;

	if (comma && comma[1] && !word_is(basename(comma + 1), OUR_PLUGIN))
		found_setting(
			audit, &site->slurm, KEY, kit_plugin_list(site),
			"%s runs later: it takes our defaults for the user's own, and can overwrite our messages.",
			comma + 1);
}

static void policy_missing(struct audit *audit, struct site *site)
{
	if (site_lists_our_plugin(site) && site->is_controller && !site->policy &&
	    !site->policy_problem)
		found_line(audit, (struct place){ site->policy_path, 0 },
		           "PartitionName=DEFAULT DefaultTime=1-00:00:00 DefMemPerCPU=auto",
		           "The plugin has no policy, so no job gets a default time or memory.");
}

static void policy_invalid(struct audit *audit, struct site *site)
{
	if (site->policy_problem && !site_denied(site, "policy", site->policy_problem))
		found_message(audit, site->policy_path, site->policy_problem,
		              "The plugin does not take this policy");
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void policy_partition_unknown(struct audit *audit, struct site *site)
{
	static const char advice[] = "Spell it as slurm.conf does, or remove it.";
	const struct policy *policy = site->policy;
	const char **real = NULL;
	size_t count = 0;

	CONF_EACH (partition, &site->slurm, "PartitionName")
		*POOL_APPEND(&site->pool, real, count) = statement_name(partition);
	if (!policy || !real)
		return;
	qsort(real, count, sizeof(*real), compare_names);
	for (size_t i = 0; i < policy->partition_count; i++) {
		const struct policy_partition *line = policy->partitions[i];

		if (!bsearch(&line->name, real, count, sizeof(*real), compare_names))
			found(audit,
			      (struct place){ tree_path(&site->tree, line->file), line->line },
			      advice, "There is no partition '%s', so this line applies to no job.",
			      line->name);
	}
	for (char **name = pool_split(&site->pool, policy->defaults.route, ","); *name; name++)
		if (!bsearch(name, real, count, sizeof(*real), compare_names))
			found(audit, our_place(site, site->policy_path, "Route"), advice,
			      "There is no partition '%s', so Route sends no job there.", *name);
}

static void policy_warn_only(struct audit *audit, struct site *site)
{
	if (site_lists_our_plugin(site) && site->policy && site->policy->defaults.warn)
		found_line(audit, our_place(site, site->policy_path, "Mode"), "Mode=enforce",
		           "The plugin only warns, so no job gets a default or is refused.");
}

static void login_settings_invalid(struct audit *audit, struct site *site)
{
	if (site->login.settings_problem &&
	    !site_denied(site, "settings", site->login.settings_problem))
		found_message(audit, site->login.settings_path, site->login.settings_problem,
		              "The module cannot use its settings, and refuses users");
}

static void login_not_enforced(struct audit *audit, struct site *site)
{
	if (site->login.ours && site->login.settings.log_only)
		found_line(audit, our_place(site, site->login.settings_path, "Mode"),
		           "Mode=enforce",
		           "The module only logs, so no login is refused or confined.");
	else if (site->login.ours && site->login.settings.admit_without_job)
		found_line(audit, our_place(site, site->login.settings_path, "NoJob"),
		           "NoJob=refuse",
		           "A user who has no job here gets every core and GPU of the node.");
}

const struct rule kit_rules[] = {
	{ "plugin-off", SEVERITY_WARNING, plugin_off },
	{ "plugin-version", SEVERITY_ERROR, plugin_version },
	{ "plugin-not-last", SEVERITY_WARNING, plugin_not_last },
	{ "policy-missing", SEVERITY_WARNING, policy_missing },
	{ "policy-invalid", SEVERITY_ERROR, policy_invalid },
	{ "policy-partition-unknown", SEVERITY_WARNING, policy_partition_unknown },
	{ "policy-warn-only", SEVERITY_WARNING, policy_warn_only },
	{ "login-settings-invalid", SEVERITY_ERROR, login_settings_invalid },
	{ "login-not-enforced", SEVERITY_WARNING, login_not_enforced },
	{ 0 },
};
