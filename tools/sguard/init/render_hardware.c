/* This machine's cores and memory, on its NodeName line. */
#include <inttypes.h>

#include "common/array.h"
#include "tools/sguard/check/members.h"
#include "tools/sguard/init/render.h"

/* The system's reserve: a twentieth of the memory within these bounds, and a quarter at most. */
enum { RESERVE_LEAST_MB = 1024, RESERVE_MOST_MB = 16384 };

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
	struct geometry now = node_geometry(record);
	/* A layout that the admin chose stays, and so does a count of CPUs that leaves some out. */
	bool chosen = (now.cpus <= machine->threads && statement_get(record, "CoresPerSocket")) ||
	              (now.cpus < machine->threads && now.stated);

	if (!machine->sockets || !machine->cores || (chosen && !now.reset))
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

/* What jobs that state no memory take of this node, when they fill it. */
static uint64_t default_demand(struct site *site, const struct statement *partition)
{
	const struct {
		const char *key;
		uint64_t times;
	} kinds[] = {
		{ "DefMemPerCPU", node_geometry(site->node->record).cpus },
		{ "DefMemPerNode", 1 },
		{ "DefMemPerGPU", site->machine.gpu_count },
	};
	uint64_t ours = policy_settings(site->policy, statement_name(partition))->memory_per_cpu;
	uint64_t most = ours == MEMORY_AUTO ? 0 : ours * kinds[0].times;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const char *key = kinds[i].key;
		const struct statement *line =
			statement_get(partition, key) ? partition : conf_find(&site->slurm, key);
		uint64_t demand = line ? statement_number(line, key) * kinds[i].times : 0;

		most = demand > most ? demand : most;
	}
	return most;
}

static bool has_this_record(struct site *site, struct statement *partition)
{
	struct pool scratch = { 0 };
	struct members members = members_of(&scratch, &site->nodes, partition);
	bool has = false;

	for (size_t i = 0; !has && i < members.count; i++)
		has = members.nodes[i]->record == site->node->record;
	pool_destroy(&scratch);
	return has;
}

static bool defaults_fit(struct site *site, uint64_t memory)
{
	CONF_EACH (partition, &site->slurm, "PartitionName")
		if (has_this_record(site, partition) && default_demand(site, partition) > memory)
			return false;
	return true;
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
	if (!statement_get(record, "MemSpecLimit") && physical - stated < reserve_for(physical) &&
	    defaults_fit(site, stated - reserve_for(physical)))
		set_number(site, "MemSpecLimit", reserve_for(physical));
}

void render_hardware(struct site *site)
{
	render_cpus(site);
	render_memory(site);
}
