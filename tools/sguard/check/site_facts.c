/* What the rules ask of a site that has been read. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tools/sguard/check/site.h"
#include "tools/sguard/check/words.h"

void site_gap(struct site *site, const char *name, const char *reason)
{
	for (size_t i = 0; i < site->gap_count; i++)
		if (strcmp(site->gaps[i].name, name) == 0)
			return;
	*POOL_APPEND(&site->pool, site->gaps, site->gap_count) =
		(struct gap){ name, pool_strdup(&site->pool, reason) };
}

/* The readers tell of an included file's errno only in words. */
bool site_denied(struct site *site, const char *gap, const char *problem)
{
	bool denied = geteuid() != 0 && strstr(problem, strerror(EACCES));

	if (denied)
		site_gap(site, gap, problem);
	return denied;
}

bool site_knows_cgroup_conf(struct site *site)
{
	bool known = site->cgroup.exists || site->node || site->is_controller;

	if (!known)
		site_gap(
			site, "constraints",
			"only nodes and the controller need a cgroup.conf, and there is none here");
	return known;
}

bool site_is_cached(const struct site *site)
{
	return strstr(site->slurm.path, "/run/slurm/conf/") ||
	       strstr(site->slurm.path, "/conf-cache/");
}

const char *site_beside(struct site *site, const char *name)
{
	const char *path = site->slurm.path;

	return pool_printf(&site->pool, "%.*s%s", (int)(basename(path) - path), path, name);
}

const char *site_plugin(struct site *site, const char *name)
{
	for (char **dir = pool_split(&site->pool, site->plugin_dirs, ":"); *dir; dir++) {
		const char *path = pool_printf(&site->pool, "%s/%s.so", *dir, name);

		if (tree_has(&site->tree, path))
			return path;
	}
	return NULL;
}

bool site_uses(const struct site *site, const char *key, const char *plugin)
{
	const char *list = conf_get(&site->slurm, key);

	return list_has(list, plugin) || list_has(list, basename(plugin));
}

bool site_lists_our_plugin(const struct site *site)
{
	return site_uses(site, "JobSubmitPlugins", "job_submit/" OUR_PLUGIN);
}

bool site_constrains(const struct site *site, const char *key)
{
	return word_is_yes(conf_get(&site->cgroup, key));
}

bool site_limits_memory(const struct site *site)
{
	return site_constrains(site, "ConstrainRAMSpace") ||
	       site_constrains(site, "ConstrainSwapSpace");
}

bool site_is_at_least(const struct site *site, unsigned major, unsigned minor)
{
	return site->version >= SLURM_VERSION_NUM(major, minor, 0);
}

bool site_counts_memory(const struct site *site, const struct statement *partition)
{
	const char *own = partition ? statement_get(partition, "SelectTypeParameters") : NULL;
	const char *parameters = own ? own : conf_get(&site->slurm, "SelectTypeParameters");

	if (parameters)
		return strcasestr(parameters, "_Memory");
	if (conf_get(&site->slurm, "SelectType"))
		return !site_uses(site, "SelectType", "select/linear");
	return site_is_at_least(site, 23, 11);
}

const char *site_version_text(struct site *site, uint32_t version)
{
	return pool_printf(&site->pool, "%u.%02u.%u", SLURM_VERSION_MAJOR(version),
	                   SLURM_VERSION_MINOR(version), SLURM_VERSION_MICRO(version));
}
