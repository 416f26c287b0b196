#include "tools/sguard/report/proposals.h"

#include <stdio.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/array.h"
#include "common/text.h"
#include "job_submit_backfill/policy.h"
#include "tools/sguard/report/needs.h"
#include "tools/sguard/report/sample.h"

const struct proposal_kind proposal_kinds[PROPOSALS] = {
	{ "time for all", 100 }, { "time for 99%", 99 },   { "time for 95%", 95 },
	{ "memory share", 0 },   { "memory for 99%", 99 },
};

enum { DAY_MINUTES = 1440, LEAST_MEGABYTES = 512 };

/* Up to a limit that a person would write. */
static uint32_t round_minutes(uint32_t seconds)
{
	static const uint32_t steps[] = { 15, 30, 60, 120, 240, 480, 720 };
	uint32_t minutes = howmany(seconds, 60);

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		if (minutes <= steps[i])
			return steps[i];
	return roundup(minutes, DAY_MINUTES);
}

/* Up to 512M, 768M, 1G, 1536M, 2G, 3G and so on. */
static uint64_t round_megabytes(uint32_t megabytes)
{
	uint64_t size = LEAST_MEGABYTES;

	while (size < megabytes)
		size += powerof2(size) ? size / 2 : size / 3;
	return size;
}

static void propose_times(struct proposals *out, const struct site_partition *partition)
{
	struct sample needs = { 0 };
	uint32_t shortest = UINT32_MAX;

	for (size_t i = 0; i < partition->ran.count; i++) {
		const struct job *job = partition->ran.jobs[i];

		if (job->default_time) {
			sample_add(&needs, job_seconds_needed(job).least);
			shortest = job->limit ? MIN(shortest, job->limit) : shortest;
		}
	}
	for (size_t i = 0; i < TIME_PROPOSALS && needs.count; i++) {
		uint32_t minutes =
			round_minutes(sample_percentile(&needs, proposal_kinds[i].percent));

		uint32_t longest = partition->slurm.max_time;

		/* MaxTime is only news to jobs that now get less. */
		if (longest && minutes >= longest && shortest / 60 >= longest)
			continue;
		minutes = longest ? MIN(minutes, longest) : minutes;
		snprintf(out->setting[i], sizeof(out->setting[i]), "DefaultTime=%s",
		         minutes_format(minutes).text);
	}
	sample_release(&needs);
}

static void propose_sizes(struct proposals *out, const struct site_partition *partition,
                          const struct sample *needs, bool per_gpu)
{
	const struct hardware *hardware = &partition->slurm.hardware;
	uint64_t share = per_gpu ? hardware->gpu_share : hardware->cpu_share;

	for (size_t i = TIME_PROPOSALS; i < PROPOSALS; i++) {
		unsigned percent = proposal_kinds[i].percent;
		uint64_t size =
			percent ? round_megabytes(sample_percentile(needs, percent)) : share;

		/* The plugin gives no more than the share, and only slurm.conf tells what that is.
		 */
		if (size >= share && !partition->declared)
			continue;
		snprintf(out->setting[i], sizeof(out->setting[i]), "DefMemPer%s=%s",
		         per_gpu ? "GPU" : "CPU",
		         size >= share ? "auto" : megabytes_format(size).text);
	}
}

/* A default for memory is only proposed where the use of most jobs was measured. */
static void propose_memory(struct proposals *out, const struct site_partition *partition)
{
	struct sample per_cpu = { 0 }, per_gpu = { 0 };
	size_t unstated = 0;

	for (size_t i = 0; i < partition->ran.count; i++) {
		const struct job *job = partition->ran.jobs[i];
		uint32_t needed = job_megabytes_needed(job, true).least;

		unstated += job->default_memory;
		if (job->default_memory && needed)
			sample_add(&per_cpu, howmany(needed, job->cpus));
		if (job->default_memory && needed && job->gpus)
			sample_add(&per_gpu, howmany(needed, job->gpus));
	}
	bool gpus = 2 * per_gpu.count > per_cpu.count;

	if (2 * per_cpu.count > unstated)
		propose_sizes(out, partition, gpus ? &per_gpu : &per_cpu, gpus);
	sample_release(&per_cpu);
	sample_release(&per_gpu);
}

/* A history can hold any name; a policy line, and a terminal, cannot. */
static bool is_nameable(const char *name)
{
	struct error ignored;
	char line[256];

	snprintf(line, sizeof(line), "PartitionName=%s DefaultTime=1", name);
	struct policy *policy = policy_amend(NULL, text_sanitize(line), &ignored);
	bool named = policy && policy->partition_count <= 1 && !strpbrk(name, " \"#\\=") &&
	             policy_settings(policy, name)->default_time;

	policy_free(policy);
	return named;
}

struct proposals proposals_for(const struct site_partition *partition)
{
	struct proposals out = { 0 };

	if (!is_nameable(partition->slurm.name))
		return out;
	if (!partition->slurm.bans_untimed)
		propose_times(&out, partition);
	if (!partition->slurm.memory_untracked)
		propose_memory(&out, partition);
	return out;
}
