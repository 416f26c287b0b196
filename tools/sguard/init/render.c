#include "tools/sguard/init/render.h"

#include <inttypes.h>
#include <string.h>

#include "tools/sguard/check/partitions.h"
#include "tools/sguard/init/templates.h"

/* The system's reserve: a twentieth of the memory within these bounds, and a quarter at most. */
enum { RESERVE_LEAST_MB = 1024, RESERVE_MOST_MB = 16384, DEFAULT_MINUTES = 24 * 60 };

static void set_number(struct site *site, const char *key, uint64_t value)
{
	statement_set(&site->pool, site->node->record, key,
	              pool_printf(&site->pool, "%" PRIu64, value));
}

static uint64_t reserve_for(uint64_t memory)
{
	uint64_t reserve = memory / 20;

	if (reserve < RESERVE_LEAST_MB)
		reserve = RESERVE_LEAST_MB;
	if (reserve > RESERVE_MOST_MB)
		reserve = RESERVE_MOST_MB;
	return reserve < memory / 4 ? reserve : memory / 4;
}

static void render_cpus(struct site *site)
{
	const struct machine *machine = &site->machine;
	const struct statement *record = site->node->record;
	uint64_t cpus = node_geometry(record).cpus;

	/* A layout that the admin chose stays, and so does a count of CPUs that leaves some out. */
	if (!machine->sockets || !machine->cores ||
	    (cpus <= machine->threads && statement_get(record, "CoresPerSocket")) ||
	    (cpus < machine->threads && node_geometry(record).stated))
		return;
	uint64_t cores = machine->cores / machine->sockets,
		 threads = machine->threads / machine->cores;

	if (statement_get(record, "CPUs"))
		set_number(site, "CPUs", machine->sockets * cores * threads);
	if (statement_get(record, "SocketsPerBoard"))
		set_number(site, "Boards", 1);
	set_number(site, statement_get(record, "SocketsPerBoard") ? "SocketsPerBoard" : "Sockets",
	           machine->sockets);
	set_number(site, "CoresPerSocket", cores);
	set_number(site, "ThreadsPerCore", threads);
}

static void render_memory(struct site *site)
{
	const struct statement *record = site->node->record;
	uint64_t physical = site->machine.memory_mb,
		 stated = statement_number(record, "RealMemory");

	if (!physical)
		return;
	if (!stated || stated > physical)
		set_number(site, "RealMemory", stated = machine_safe_memory(&site->machine));
	/* A RealMemory well below the hardware's is a reserve already. */
	if (!statement_get(record, "MemSpecLimit") && physical - stated < reserve_for(physical))
		set_number(site, "MemSpecLimit", reserve_for(physical));
}

/* The template's example nodes give way to this machine, which is also the controller. */
static void adopt_template(struct site *site, const char *name)
{
	struct statement *record = conf_find(&site->slurm, "NodeName");

	conf_set(&site->slurm, "SlurmctldHost", site->host ? site->host : name);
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
	else if (!site->node)
		conf_add(&site->slurm, conf_find(&site->slurm, "NodeName"), "NodeName", name);
	if (!find_node(site, name, err))
		return false;
	render_cpus(site);
	render_memory(site);
	render_gpus(site);
	return find_node(site, name, err);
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

static void add_access_lists(const struct audit *audit, struct draft *draft)
{
	for (size_t i = 0; i < audit->count; i++) {
		const struct finding *finding = &audit->findings[i];

		if (finding->line && list_has("cron-escape,at-escape", finding->name))
			draft_add(draft, finding->place.file,
			          pool_printf(&audit->site->pool, "%s\n", finding->line));
	}
}

bool render(struct site *site, const char *node, struct draft *draft, struct error *err)
{
	struct audit audit = { .site = site, .mend = true };

	if (!require_readable(&site->slurm, err) || !require_readable(&site->cgroup, err) ||
	    !require_readable(&site->gres, err) || !render_node(site, node, err))
		return false;
	if (!site->cgroup.exists && (!site->node || site->machine.cgroup == CGROUP_MODE_UNKNOWN))
		conf_set(&site->cgroup, "CgroupPlugin", "autodetect");
	if (!site_lists_our_plugin(site))
		conf_set(&site->slurm, "JobSubmitPlugins", kit_plugin_list(site));
	/* Every line that check would ask for, once the module is in sshd's stack. */
	site->login.ours |= site->node && site->login.known;
	audit_run(&audit);
	if (!draft_add_conf(draft, &site->slurm, err) ||
	    !draft_add_conf(draft, &site->cgroup, err) ||
	    !draft_add_conf(draft, &site->gres, err) || !render_policy(site, draft, err) ||
	    (site->node && !render_login(site, draft, err)))
		return false;
	add_access_lists(&audit, draft);
	return true;
}
