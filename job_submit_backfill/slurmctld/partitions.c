/* The controller's partitions, cached so that a submission costs the same on any cluster. */
#include "common/arith.h"
#include "job_submit_backfill/slurmctld/adapter.h"

/* Nodes report their GPUs as they register, which touches no partition. */
enum { SURVEY_SECONDS = 300 };

struct survey {
	time_t made, checked;
	uint32_t nodes, cpus; /* the partition's totals at the time */
	uint64_t *node_tres;
	size_t tres_count;
	char *name, *alternate;
};

static struct {
	struct partition *partitions;
	struct survey *surveys; /* in the same order */
	size_t count;
	time_t made, version;
	bool has_cons_tres;
} cache;

static struct survey *survey_of(const struct partition *partition)
{
	return &cache.surveys[partition - cache.partitions];
}

part_record_t *partition_record(const struct partition *partition)
{
	return find_part_record(survey_of(partition)->name);
}

uint64_t partition_node_tres(const struct partition *partition, size_t tres)
{
	const struct survey *survey = survey_of(partition);

	return tres < survey->tres_count ? survey->node_tres[tres] : 0;
}

/* A partition's own SelectTypeParameters count only on a cluster that allocates cores or sockets.
 */
static unsigned select_parameters(const part_record_t *part)
{
	unsigned cluster = slurm_conf.select_type_param;

	return part->cr_type && (cluster & (SELECT_CORE | SELECT_SOCKET)) ? part->cr_type : cluster;
}

static struct node_kind node_read(const node_record_t *node, unsigned select)
{
	const config_record_t *config = node->config_ptr;
	uint64_t cores = times(config->tot_sockets, config->cores);
	struct node_kind kind = {
		.count = 1,
		.cpus = config->cpus,
		.reserved_cpus = narrow(node->cpus - smaller(node->cpus_efctv, node->cpus)),
		.threads = narrow(divide_up(config->cpus, cores)),
		.memory = config->real_memory - smaller(node->mem_spec_limit, config->real_memory),
		.gres = node->gres,
	};

	if (select & SELECT_SOCKET)
		kind.grain = narrow(divide_up(kind.cpus, config->tot_sockets));
	else
		kind.grain = select & SELECT_CPU ? 1 : kind.threads;
	return kind;
}

static void survey_nodes(const part_record_t *part, struct survey *survey,
                         struct hardware *hardware)
{
	int64_t last = part->node_bitmap ? bit_fls(part->node_bitmap) : -1;
	struct node_kind run = { 0 };
	bool ok = true;

	for (int64_t i = last < 0 ? 0 : bit_ffs(part->node_bitmap); i <= last; i++) {
		const node_record_t *node = node_record_table_ptr[i];

		if (!node || !bit_test(part->node_bitmap, i))
			continue;
		struct node_kind kind = node_read(node, select_parameters(part));

		for (size_t t = 0; node->tres_cnt && t < survey->tres_count; t++)
			survey->node_tres[t] = larger(survey->node_tres[t], node->tres_cnt[t]);
		if (node_kind_equal(&kind, &run)) {
			run.count++;
			continue;
		}
		ok = ok && hardware_add(hardware, &run);
		run = kind;
	}
	/* Of a partition without nodes, the rules assume nothing. */
	if (!ok || !hardware_add(hardware, &run))
		hardware_clear(hardware);
}

static bool survey_holds(const struct survey *survey, const part_record_t *part, time_t now)
{
	return survey->made && survey->nodes == part->total_nodes &&
	       survey->cpus == part->total_cpus &&
	       survey->tres_count == (size_t)slurmctld_tres_cnt &&
	       (last_node_update < survey->made || now - survey->made < SURVEY_SECONDS);
}

static void survey_partition(void *context, struct partition *partition)
{
	time_t now = ((const struct applicant *)context)->now;
	struct survey *survey = survey_of(partition);

	if (survey->checked == now)
		return;
	survey->checked = now;
	const part_record_t *part = partition_record(partition);

	if (!part || survey_holds(survey, part, now))
		return;
	survey->made = now;
	survey->nodes = part->total_nodes;
	survey->cpus = part->total_cpus;
	survey->tres_count = (size_t)slurmctld_tres_cnt;
	xfree(survey->node_tres);
	survey->node_tres = xcalloc(survey->tres_count + 1, sizeof(uint64_t));
	hardware_clear(&partition->hardware);
	survey_nodes(part, survey, &partition->hardware);
}

/* Before a job is refused for the hardware: true if that will now be looked at afresh. */
bool partitions_doubt_hardware(time_t now)
{
	bool doubted = false;

	for (struct survey *survey = cache.surveys; survey < cache.surveys + cache.count;
	     survey++) {
		if (survey->made && survey->made != now && last_node_update >= survey->made) {
			survey->made = survey->checked = 0;
			doubted = true;
		}
	}
	return doubted;
}

static uint32_t nodes_down(const struct partition *partition)
{
	const part_record_t *part = partition_record(partition);

	if (!part || !part->node_bitmap)
		return 0;
	return (uint32_t)(bit_set_count(part->node_bitmap) -
	                  bit_overlap(part->node_bitmap, avail_node_bitmap));
}

static int is_job_default(void *item, void *type)
{
	return ((const job_defaults_t *)item)->type == *(const uint16_t *)type;
}

static uint64_t per_gpu_default(const part_record_t *part, uint16_t type)
{
	const job_defaults_t *found = NULL;

	if (part->job_defaults_list)
		found = list_find_first(part->job_defaults_list, is_job_default, &type);
	if (!found && slurm_conf.job_defaults_list)
		found = list_find_first(slurm_conf.job_defaults_list, is_job_default, &type);
	return found ? found->value : 0;
}

/* The partition's setting, else the cluster's. Zero is "none" in either. */
static struct memory memory_setting(uint64_t of_partition, uint64_t of_cluster)
{
	struct memory memory = memory_read(stated_or(of_partition, of_cluster));

	return memory.size ? memory : (struct memory){ MEMORY_UNSET, 0 };
}

static void partition_read(const part_record_t *part, struct survey *survey,
                           struct partition *partition)
{
	survey->name = xstrdup(part->name);
	survey->alternate = xstrdup(part->alternate);
	*partition = (struct partition){
		.name = survey->name,
		.alternate = survey->alternate,
		.max_time = stated32(part->max_time),
		.default_time = part->default_time == NO_VAL ? 0 : part->default_time,
		.bans_untimed = part->default_time == 0,
		.default_memory = memory_setting(part->def_mem_per_cpu, slurm_conf.def_mem_per_cpu),
		.default_memory_per_gpu = per_gpu_default(part, JOB_DEF_MEM_PER_GPU),
		.default_cpus_per_gpu = narrow(per_gpu_default(part, JOB_DEF_CPU_PER_GPU)),
		.max_memory = memory_setting(part->max_mem_per_cpu, slurm_conf.max_mem_per_cpu),
		.min_nodes = stated32(part->min_nodes),
		.max_nodes = stated32(part->max_nodes),
		.max_cpus_per_node = stated32(part->max_cpus_per_node),
		.closed = !(part->state_up & PARTITION_SUBMIT),
		.stopped = !(part->state_up & PARTITION_SCHED),
		.hidden = part->flags & PART_FLAG_HIDDEN,
		.whole_nodes = !part->max_share || (part->flags & PART_FLAG_EXCLUSIVE_TOPO) ||
		               xstrstr(slurm_conf.select_type, "linear"),
		.memory_untracked = !(select_parameters(part) & SELECT_MEMORY),
	};
}

static int record_collect(void *part, void *next)
{
	*(*(part_record_t ***)next)++ = part;
	return 0;
}

static int record_compare(const void *a, const void *b)
{
	return strcmp((*(part_record_t *const *)a)->name, (*(part_record_t *const *)b)->name);
}

void partitions_forget(void)
{
	for (size_t i = 0; i < cache.count; i++) {
		hardware_clear(&cache.partitions[i].hardware);
		xfree(cache.surveys[i].node_tres);
		xfree(cache.surveys[i].name);
		xfree(cache.surveys[i].alternate);
	}
	xfree(cache.partitions);
	xfree(cache.surveys);
	memset(&cache, 0, sizeof(cache));
}

static void cache_fill(time_t now)
{
	size_t count = (size_t)list_count(part_list);
	part_record_t **records = xcalloc(count + 1, sizeof(part_record_t *)), **next = records;

	partitions_forget();
	list_for_each(part_list, record_collect, &next);
	qsort(records, count, sizeof(part_record_t *), record_compare);
	cache.partitions = xcalloc(count + 1, sizeof(*cache.partitions));
	cache.surveys = xcalloc(count + 1, sizeof(*cache.surveys));
	for (; cache.count < count; cache.count++)
		partition_read(records[cache.count], &cache.surveys[cache.count],
		               &cache.partitions[cache.count]);
	cache.made = now;
	cache.version = last_part_update;
	cache.has_cons_tres = xstrstr(slurm_conf.select_type, "cons_tres");
	xfree(records);
}

void partitions_view(struct applicant *applicant, struct cluster *cluster)
{
	/* The version counts seconds, so a copy made in the second of a change may miss another. */
	if (cache.version != last_part_update || cache.made <= last_part_update)
		cache_fill(applicant->now);
	*cluster = (struct cluster){
		.partitions = cache.partitions,
		.partition_count = cache.count,
		.default_partition = default_part_loc ? default_part_loc->name : NULL,
		.every_partition_must_fit = slurm_conf.enforce_part_limits == PARTITION_ENFORCE_ALL,
		.no_memory_per_gpu = !cache.has_cons_tres,
		.context = applicant,
		.survey = survey_partition,
		.limit = limits_read,
		.admits = access_granted,
		.nodes_down = nodes_down,
	};
}
