/* Where the files disagree with the machine that they are on. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/check/audit.h"

#define CGROUP_DIR "/sys/fs/cgroup"
#define EXTERN_STEP "4294967292"

/* With config_overrides, Slurm believes the file whatever the hardware is. */
static bool hardware_counts(struct site *site, bool known)
{
	if (!site->node || list_has(conf_get(&site->slurm, "SlurmdParameters"), "config_overrides"))
		return false;
	if (!known)
		site_gap(site, "hardware",
		         "the tree has no /proc/meminfo or /sys/devices/system/cpu");
	return known;
}

static const char *safe_memory(struct site *site)
{
	return pool_printf(&site->pool, "%" PRIu64, machine_safe_memory(&site->machine));
}

static void real_memory_unset(struct audit *audit, struct site *site)
{
	static const char effect[] =
		"Slurm takes %s to have 1 MB, so its jobs get no more than that.";
	static const char mild[] =
		"Slurm takes %s to have 1 MB, and refuses it any job that asks for more.";
	bool enforced = site_counts_memory(site, NULL) ||
	                (site_limits_memory(site) && site_uses(site, "TaskPlugin", "task/cgroup"));

	if (!enforced)
		audit->severity = SEVERITY_WARNING;
	for (size_t i = 0; i < site->unsized_count; i++) {
		struct statement *record = site->unsized[i];

		if (site->node && site->node->record == record && site->machine.memory_mb)
			found_pair(audit, record, "RealMemory", safe_memory(site),
			           enforced ? effect : mild, statement_name(record));
		else
			found(audit, record->place,
			      "Add the RealMemory= that 'slurmd -C' prints there, less 1%.",
			      enforced ? effect : mild, statement_name(record));
	}
}

static void real_memory_too_high(struct audit *audit, struct site *site)
{
	const char *leeway =
		list_value(conf_get(&site->slurm, "SlurmctldParameters"), "node_reg_mem_percent");
	double needed = leeway ? strtod(leeway, NULL) / 100 : 1;

	if (hardware_counts(site, site->machine.memory_mb) &&
	    (double)statement_number(site->node->record, "RealMemory") * needed >
	            (double)site->machine.memory_mb)
		found_pair(audit, site->node->record, "RealMemory", safe_memory(site),
		           "%s has only %" PRIu64 " MB, so Slurm drains it with 'Low RealMemory'.",
		           site->node->name, site->machine.memory_mb);
}

static void cpus_too_many(struct audit *audit, struct site *site)
{
	const struct machine *machine = &site->machine;

	if (hardware_counts(site, machine->sockets && machine->cores) &&
	    node_geometry(site->node->record).cpus > machine->threads)
		found(audit, site->node->record->place,
		      pool_printf(&site->pool,
		                  "Describe it as Sockets=%u CoresPerSocket=%u ThreadsPerCore=%u.",
		                  machine->sockets, machine->cores / machine->sockets,
		                  machine->threads / machine->cores),
		      "%s has only %u CPUs, so Slurm drains it.", site->node->name,
		      machine->threads);
}

static enum cgroup_mode cgroup_mode(struct site *site)
{
	if (site->node && site->machine.cgroup == CGROUP_MODE_UNKNOWN)
		site_gap(site, "cgroups", "nothing is mounted on " CGROUP_DIR);
	return site->node ? site->machine.cgroup : CGROUP_MODE_UNKNOWN;
}

static void cgroup_hybrid(struct audit *audit, struct site *site)
{
	if (cgroup_mode(site) == CGROUP_MODE_HYBRID)
		found(audit, (struct place){ CGROUP_DIR "/unified", 0 },
		      "Boot with systemd.unified_cgroup_hierarchy=1.",
		      "Both cgroup v1 and v2 are mounted, which Slurm does not support.");
}

static void cgroup_plugin_mismatch(struct audit *audit, struct site *site)
{
	const char *plugin = conf_get(&site->cgroup, "CgroupPlugin");
	enum cgroup_mode mode = cgroup_mode(site);
	const char *mounted = mode == CGROUP_MODE_V2 ? "cgroup/v2" : "cgroup/v1";

	if (word_is(plugin, "disabled"))
		found_setting(audit, &site->cgroup, "CgroupPlugin", "autodetect",
		              "Slurm uses no cgroups, so nothing confines a job.");
	else if (mode != CGROUP_MODE_UNKNOWN && plugin && !word_is(plugin, "autodetect") &&
	         !word_is(plugin, mounted))
		found_setting(audit, &site->cgroup, "CgroupPlugin", "autodetect",
		              "This node runs %s, so slurmd will not start with %s.", mounted,
		              plugin);
}

/* Returns the file that shows the controller to be missing, or NULL. */
static const char *controller_missing(struct site *site, const char *controller)
{
	if (site->machine.cgroup != CGROUP_MODE_V2) {
		const char *path = pool_printf(&site->pool, CGROUP_DIR "/%s", controller);

		return tree_has(&site->tree, path) ? NULL : path;
	}
	for (char **path = tree_glob(&site->tree,
	                             CGROUP_DIR "{,/*.slice/*slurmstepd.scope}/cgroup.controllers");
	     *path; path++) {
		char **word = pool_split(&site->pool, tree_read(&site->tree, *path), " \n");

		while (*word && strcmp(*word, controller) != 0)
			word++;
		if (!*word)
			return *path;
	}
	return NULL;
}

static void need_controller(struct audit *audit, const char *key, const char *controller)
{
	struct site *site = audit->site;
	const char *path = site_constrains(site, key) ? controller_missing(site, controller) : NULL;

	if (!path)
		return;
	found(audit, (struct place){ path, 0 },
	      strstr(path, ".scope/")
	              ? "Set Delegate=yes in slurmd.service or EnableControllers=yes in cgroup.conf, then reboot the node."
	              : "Enable it on the kernel's command line, or hand it to this container.",
	      "Slurm does not get the %s controller, so %s cannot work.", controller, key);
}

static void cgroup_controller_missing(struct audit *audit, struct site *site)
{
	if (cgroup_mode(site) == CGROUP_MODE_UNKNOWN)
		return;
	need_controller(audit, "ConstrainCores", "cpuset");
	need_controller(audit, "ConstrainRAMSpace", "memory");
	if (site->machine.cgroup != CGROUP_MODE_V2)
		need_controller(audit, "ConstrainDevices", "devices");
}

static void slurmd_not_delegated(struct audit *audit, struct site *site)
{
	if (site->units.slurmd_delegates == UNIT_NO)
		found_line(
			audit,
			(struct place){ "/etc/systemd/system/slurmd.service.d/override.conf", 0 },
			"Delegate=yes",
			"systemd keeps slurmd's controllers for itself, and a daemon-reload can undo jobs' limits.");
}

static const char *spool_dir(struct site *site)
{
	const char *dir = conf_get(&site->slurm, "SlurmdSpoolDir");

	if (!dir)
		return "/var/spool/slurmd";
	for (const char *mark; (mark = strstr(dir, "%n")) || (mark = strstr(dir, "%h"));)
		dir = pool_printf(&site->pool, "%.*s*%s", (int)(mark - dir), dir, mark + 2);
	return dir;
}

/* The kernel lists every socket that has a listener; connecting would make slurmstepd log. */
static void extern_step_crashed(struct audit *audit, struct site *site)
{
	if (!site->node)
		return;
	char **sockets = tree_glob(&site->tree, pool_printf(&site->pool, "%s/%s_*." EXTERN_STEP,
	                                                    spool_dir(site), site->node->name));
	const char *listening = *sockets ? tree_read(&site->tree, "/proc/net/unix") : NULL;

	for (; listening && *sockets; sockets++)
		if (!strstr(listening, pool_printf(&site->pool, "/%s\n", basename(*sockets))) &&
		    tree_has(&site->tree, *sockets))
			found(audit, (struct place){ *sockets, 0 },
			      "Look for the crash in slurmd's log; remove the socket once the job has ended.",
			      "This job's extern step has died, so its owner cannot log in and earlier logins may outlive it.");
}

const struct rule node_rules[] = {
	{ "real-memory-unset", SEVERITY_ERROR, real_memory_unset },
	{ "real-memory-too-high", SEVERITY_ERROR, real_memory_too_high },
	{ "cpus-too-many", SEVERITY_ERROR, cpus_too_many },
	{ "cgroup-hybrid", SEVERITY_WARNING, cgroup_hybrid },
	{ "cgroup-plugin-mismatch", SEVERITY_ERROR, cgroup_plugin_mismatch },
	{ "cgroup-controller-missing", SEVERITY_ERROR, cgroup_controller_missing },
	{ "slurmd-not-delegated", SEVERITY_WARNING, slurmd_not_delegated },
	{ "extern-step-crashed", SEVERITY_WARNING, extern_step_crashed },
	{ 0 },
};
