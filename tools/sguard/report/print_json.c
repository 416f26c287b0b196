#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/json.h"
#include "tools/sguard/report/report.h"

static void put_counts(const size_t *outcomes)
{
	size_t jobs = 0;

	for (size_t i = 0; i < OUTCOME_COUNT; i++)
		jobs += outcomes[i];
	json_count("jobs", jobs);
	json_open("states", '{');
	for (size_t i = 0; i < OUTCOME_COUNT; i++)
		json_count(outcome_names[i], outcomes[i]);
	json_close('}');
}

static void put_percentile(const char *key, struct percentile percentile)
{
	json_open(key, '{');
	json_count("seconds", percentile.seconds);
	json_boolean("at_least", percentile.at_least);
	json_close('}');
}

static void put_run_time(const struct usage *usage)
{
	json_open("run_time", '{');
	put_percentile("median", usage->median);
	put_percentile("p90", usage->ninetieth);
	put_percentile("longest", usage->longest);
	json_open("histogram", '[');
	for (size_t i = 0; i < USAGE_BINS; i++) {
		json_open(NULL, '{');
		json_count("from_seconds", usage_bin_starts[i]);
		json_count("jobs", usage->bins[i].jobs);
		json_count("timed_out", usage->bins[i].timed_out);
		json_real("cpu_hours", usage->bins[i].cpu_hours);
		json_close('}');
	}
	json_close(']');
	json_close('}');
}

static void put_fit(const char *key, const struct fit *fit, size_t by_default, size_t unlimited,
                    bool assumed)
{
	json_open(key, '{');
	json_count("default_jobs", by_default);
	json_boolean("default_assumed", assumed);
	json_count("no_limit_jobs", unlimited);
	json_count("compared_jobs", fit->jobs);
	json_real("median_share_used", fit->jobs ? fit->median : NAN);
	json_real("used", fit->used);
	json_real("requested", fit->requested);
	json_close('}');
}

static void put_users(const struct usage *usage)
{
	json_open("users", '[');
	for (size_t i = 0; i < usage->user_count; i++) {
		json_open(NULL, '{');
		json_string("name", usage->users[i].name);
		json_count("jobs", usage->users[i].jobs);
		json_real("used_cpu_hours", usage->users[i].used);
		json_real("blocked_cpu_hours", usage->users[i].blocked);
		json_close('}');
	}
	json_close(']');
}

static void put_score(const char *policy, const struct score *score)
{
	json_string("policy", policy);
	json_real("mean_wait_seconds", score->mean_wait);
	json_real("mean_bounded_slowdown", score->mean_slowdown);
	json_count("wide_jobs", score->wide_jobs);
	json_count("wide_p95_wait_seconds", score->wide_95th_wait);
	json_count("wide_longest_wait_seconds", score->wide_longest_wait);
	json_count("ended_for_time", score->ended_for_time);
	json_count("ended_for_memory", score->ended_for_memory);
	json_count("ended_with_unknown_need", score->ended_unbounded);
}

static void put_partition(const struct site_partition *partition, const struct usage *usage,
                          const struct trial *trial)
{
	json_open(NULL, '{');
	json_string("name", partition->slurm.name);
	put_counts(partition->outcomes);
	json_count("ran", partition->ran.count);
	json_real("cpu_hours", usage->cpu_hours);
	json_real("gpu_hours", usage->gpu_hours);
	put_run_time(usage);
	put_fit("time", &usage->time, usage->default_time, usage->no_time,
	        partition->max_time_assumed || partition->wall_jobs);
	put_fit("memory", &usage->memory, usage->default_memory, usage->no_memory,
	        partition->memory_assumed);
	put_users(usage);
	json_open("candidates", '[');
	for (size_t i = 0; i < trial->count && partition->ran.count; i++) {
		json_open(NULL, '{');
		put_score(trial->candidates[i].name,
		          &trial->candidates[i].replay.members[partition->member]);
		json_close('}');
	}
	json_close(']');
	json_close('}');
}

static void put_lines(const char *lines)
{
	char *copy = alloc_copy(lines), *rest;

	for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		json_string(NULL, line);
	free(copy);
}

static void put_trial(const struct node_pool *pool, const struct trial *trial)
{
	static const char *const origins[] = { [SIZE_DECLARED] = "slurm.conf",
		                               [SIZE_FROM_TRACE] = "trace",
		                               [SIZE_FROM_PEAK] = "peak" };

	json_open(NULL, '{');
	json_string("model", "EASY backfill");
	json_open("partitions", '[');
	for (size_t i = 0; i < pool->member_count; i++)
		json_string(NULL, pool->members[i]->slurm.name);
	json_close(']');
	json_count("jobs", pool->ran.count);
	json_count("cpus", (uint64_t)pool->size.cpus);
	json_string("size_from", origins[pool->origin]);
	json_count("wide_cpus", pool->wide_cpus);
	json_string("best", trial->candidates[trial->best].name);
	json_boolean("best_replaces_settings", trial->replaces);
	json_boolean("own_beats_current", trial->own_beats);
	json_open("candidates", '[');
	for (size_t i = 0; i < trial->count; i++) {
		json_open(NULL, '{');
		put_score(trial->candidates[i].name, &trial->candidates[i].replay.total);
		json_open("lines", '[');
		put_lines(trial->candidates[i].lines);
		json_close(']');
		json_close('}');
	}
	json_close(']');
	json_close('}');
}

void report_print_json(const struct report *report)
{
	const struct site *site = report->site;
	size_t outcomes[OUTCOME_COUNT] = { 0 };

	for (size_t i = 0; i < site->history->count; i++)
		outcomes[site->history->jobs[i].outcome]++;
	json_open(NULL, '{');
	json_string("source", report->source);
	json_string("policy", report->policy_path);
	put_counts(outcomes);
	json_count("steps", site->history->steps);
	json_count("malformed_rows", site->history->malformed);
	json_open("partitions", '[');
	for (size_t i = 0; i < site->partition_count; i++)
		put_partition(&site->partitions[i], &report->usages[i],
		              &report->trials[site->partitions[i].pool]);
	json_close(']');
	json_open("replays", '[');
	for (size_t i = 0; i < site->pool_count; i++)
		if (report->trials[i].count)
			put_trial(&site->pools[i], &report->trials[i]);
	json_close(']');
	json_open("policy_lines", '[');
	for (size_t i = 0; i < site->pool_count; i++)
		if (report->trials[i].best)
			put_lines(report->trials[i].candidates[report->trials[i].best].lines);
	json_close(']');
	json_close('}');
}
