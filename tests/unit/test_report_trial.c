#include <stdlib.h>

#include "tests/unit/unit.h"
#include "tools/sguard/report/defaults.h"
#include "tools/sguard/report/trial.h"
#include "tools/sguard/report/usage.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

#define NODES "NodeName=n[1-2] CPUs=4 RealMemory=16000\n"

static struct history history;
static struct site site;
static struct trial trial;
static struct policy *policy;
static struct error err;

static void begin(void)
{
	trial_release(&trial);
	site_release(&site);
	history_release(&history);
	policy_free(policy);
	trial = (struct trial){ 0 };
	site = (struct site){ 0 };
	history = (struct history){ 0 };
	policy = NULL;
}

static void add_for(const char *user, const char *partition, struct job job)
{
	job.ran = true;
	job.nodes = (job.cpus + 3) / 4;
	REQUIRE(history_add(&history, &job, user, partition, &err));
}

static void add(struct job job)
{
	add_for("al", "p", job);
}

static void run(const char *slurm_conf, const char *policy_text)
{
	if (slurm_conf)
		unit_write("slurm.conf", "%s", slurm_conf);
	if (policy_text)
		REQUIRE((policy = policy_parse(policy_text, "policy", &err)));
	REQUIRE(site_describe(&site, &history, slurm_conf ? "slurm.conf" : NULL, &err));
	defaults_mark(&site, policy);
	REQUIRE(trial_run(&trial, &site, site.pools, &(struct trial_setup){ .current = policy },
	                  &err));
}

static struct score score_under(const char *policy_text)
{
	struct policy *other = policy_parse(policy_text, "other", &err);

	REQUIRE(other);
	struct replay replay = replay_run(&site, site.pools, other, true);

	free(replay.members);
	policy_free(other);
	return replay.total;
}

/* Each day a wide job waits for a long one, and a short job with no limit waits behind both. */
static void add_clogged_days(void)
{
	for (int64_t day = 0; day < 20; day++) {
		add((struct job){ .submit = day * DAY,
		                  .cpus = 4,
		                  .run = 5 * HOUR,
		                  .limit = 5 * HOUR,
		                  .megabytes = 9 });
		add((struct job){ .submit = day * DAY + 1,
		                  .cpus = 8,
		                  .run = HOUR,
		                  .limit = HOUR,
		                  .megabytes = 9 });
		add((struct job){
			.submit = day * DAY + 2, .cpus = 1, .run = 20 * MINUTE, .megabytes = 9 });
	}
}

TEST(a_default_that_lets_untimed_jobs_backfill_is_advised)
{
	begin();
	add_clogged_days();
	run(NODES "PartitionName=p Nodes=ALL\n", NULL);
	const struct candidate *best = &trial.candidates[trial.best];

	CHECK(!trial.replaces);
	CHECK_TEXT(best->lines, "PartitionName=p DefaultTime=00:30:00\n");
	CHECK_INT(trial.candidates[0].replay.total.mean_wait, (11 * HOUR - 3) / 3);
	CHECK_INT(best->replay.total.mean_wait, (5 * HOUR - 1) / 3);
	CHECK_INT(best->replay.total.mean_slowdown * 100, 266);
	CHECK_INT(best->replay.total.wide_longest_wait, 5 * HOUR - 1);
}

TEST(nothing_is_advised_where_the_policy_already_does_it)
{
	begin();
	add_clogged_days();
	run(NODES "PartitionName=p Nodes=ALL\n", "PartitionName=DEFAULT DefaultTime=60\n");
	CHECK_INT(trial.count, 2);
	CHECK_INT(trial.best, 0);
}

TEST(a_policy_in_warn_mode_changes_no_job)
{
	begin();
	add_clogged_days();
	run(NODES "PartitionName=p Nodes=ALL\n", "Mode=warn\nPartitionName=p DefaultTime=60\n");
	CHECK_INT(trial.best, 1);
}

TEST(a_candidate_replaces_one_value_and_keeps_the_rest_of_the_policy)
{
	begin();
	add_clogged_days();
	run(NODES "PartitionName=p Nodes=ALL\n", "PartitionName=p,q DefaultTime=7-0\n");
	CHECK(trial.best == 1 && trial.replaces);
	begin();
	add_clogged_days();
	run(NODES "PartitionName=p Nodes=ALL\n", "PartitionName=p ExemptUsers=al\n");
	CHECK(trial.count == 2 && trial.best == 0);
}

TEST(a_job_that_a_default_ends_pays_for_its_resubmission)
{
	begin();
	add((struct job){ .cpus = 1, .run = 3 * HOUR, .megabytes = 16000, .used_megabytes = 3000 });
	run(NODES "PartitionName=p Nodes=ALL\n", NULL);
	struct score score = score_under("PartitionName=p DefaultTime=60\n");

	CHECK(score.ended_for_time == 1 && score.ended_for_memory == 0);
	CHECK_INT(score.mean_wait, HOUR);
	score = score_under("PartitionName=p DefMemPerCPU=2999\n");
	CHECK(score.ended_for_time == 0 && score.ended_for_memory == 1);
	CHECK_INT(score.mean_wait, 3 * HOUR);
	score = score_under("PartitionName=p DefMemPerCPU=3000 DefaultTime=180\n");
	CHECK_INT(score_ended(&score), 0);
	score = score_under("PartitionName=p DefaultTime=60 ExemptUsers=al\n");
	CHECK_INT(score_ended(&score), 0);
}

TEST(a_stated_limit_is_never_changed)
{
	begin();
	add((struct job){ .cpus = 1,
	                  .run = 3 * HOUR,
	                  .limit = DAY,
	                  .megabytes = 5000,
	                  .used_megabytes = 3000 });
	run(NODES "PartitionName=p Nodes=ALL\n", NULL);
	struct score score = score_under("PartitionName=p DefaultTime=1 DefMemPerCPU=1\n");

	CHECK_INT(score_ended(&score), 0);
	CHECK_INT(trial.count, 1);
}

#define HOUR_DEFAULT NODES "PartitionName=p Nodes=ALL DefaultTime=60 DefMemPerCPU=1000\n"

/* One job in ten ends like this under the defaults, while another waits for its node. */
static void add_ended(enum outcome outcome)
{
	for (int64_t i = 0; i < 9; i++)
		add((struct job){ .submit = i * HOUR,
		                  .cpus = 1,
		                  .limit = HOUR,
		                  .run = MINUTE,
		                  .megabytes = 1000,
		                  .used_megabytes = 10 });
	add((struct job){ .submit = DAY,
	                  .cpus = 1,
	                  .limit = HOUR,
	                  .run = HOUR + 20,
	                  .megabytes = 1000,
	                  .used_megabytes = 990,
	                  .outcome = outcome });
	add((struct job){ .submit = DAY, .cpus = 8, .limit = DAY, .run = MINUTE, .megabytes = 9 });
}

TEST(a_longer_default_is_not_credited_with_a_job_that_timed_out)
{
	begin();
	add_ended(OUTCOME_TIMEOUT);
	run(HOUR_DEFAULT, NULL);
	CHECK_INT(trial.best, 0);
	CHECK_INT(trial.candidates[0].replay.total.ended_unbounded, 1);
	CHECK_INT(trial.candidates[0].replay.total.wide_longest_wait, HOUR);
	struct score score = score_under("PartitionName=p DefaultTime=120\n");

	CHECK_INT(score.ended_for_time, 1);
	CHECK_INT(score.wide_longest_wait, 2 * HOUR);
	struct usage *usage = usage_measure(&site);

	CHECK(usage->longest.at_least && !usage->median.at_least);
	free(usage);
}

TEST(a_larger_default_is_not_credited_with_a_job_that_ran_out_of_memory)
{
	begin();
	add_ended(OUTCOME_OUT_OF_MEMORY);
	run(HOUR_DEFAULT, NULL);
	CHECK_INT(trial.best, 0);
	CHECK_INT(score_under("PartitionName=p DefMemPerCPU=2000\n").ended_for_memory, 1);
}

TEST(a_rerun_shows_what_an_ended_job_needed)
{
	for (int memory = 0; memory < 2; memory++) {
		begin();
		add_ended(memory ? OUTCOME_OUT_OF_MEMORY : OUTCOME_TIMEOUT);
		add((struct job){ .submit = (int64_t)2 * DAY,
		                  .cpus = 1,
		                  .limit = DAY,
		                  .run = 3 * HOUR,
		                  .megabytes = 9000,
		                  .used_megabytes = 1900 });
		run(HOUR_DEFAULT, NULL);
		CHECK_HAS(trial.candidates[trial.best].lines,
		          memory ? "DefMemPerCPU=auto" : "DefaultTime=04:00:00");
		struct score score =
			score_under("PartitionName=p DefaultTime=179 DefMemPerCPU=1899\n");

		CHECK(score_ended(&score) == 1 && score.ended_unbounded == 0);
	}
}

TEST(a_default_for_each_cpu_must_hold_a_step_that_takes_one)
{
	begin();
	add((struct job){ .cpus = 4,
	                  .run = HOUR,
	                  .limit = HOUR,
	                  .megabytes = 16000,
	                  .used_megabytes = 2000,
	                  .step_megabytes = 8000 });
	add((struct job){ .cpus = 4,
	                  .run = HOUR,
	                  .limit = HOUR,
	                  .megabytes = 16000,
	                  .used_megabytes = 5000,
	                  .step_megabytes = 20000 });
	run(NODES "PartitionName=p Nodes=ALL\n", NULL);
	CHECK_INT(trial.candidates[0].replay.total.ended_for_memory, 0);
	CHECK_INT(score_under("PartitionName=p DefMemPerCPU=auto\n").ended_for_memory, 1);
	CHECK_INT(score_under("PartitionName=p DefMemPerCPU=1999\n").ended_for_memory, 2);
}

TEST(untimed_jobs_are_known_by_the_maxwall_of_their_qos)
{
	static const char *const policies[] = { NULL, "PartitionName=p DefaultTime=30\n" };

	for (size_t i = 0; i < 2; i++) {
		begin();
		add_clogged_days();
		for (struct job *job = history.jobs; job < history.jobs + history.count; job++)
			job->limit = job->limit ? job->limit : 2 * DAY;
		add((struct job){ .submit = (int64_t)30 * DAY,
		                  .cpus = 1,
		                  .run = 1,
		                  .limit = 5 * DAY,
		                  .qos = 1 });
		run(NODES "PartitionName=p Nodes=ALL MaxTime=7-0\n", policies[i]);
		CHECK_INT(site.partitions->wall_jobs, i ? 0 : 20);
		CHECK_TEXT(trial.candidates[trial.best].lines,
		           i ? "" : "PartitionName=p DefaultTime=00:30:00\n");
	}
}

TEST(jobs_that_took_a_whole_nodes_memory_call_for_a_share)
{
	begin();
	for (int64_t i = 0; i < 8; i++)
		add((struct job){ .cpus = 1,
		                  .run = HOUR,
		                  .limit = HOUR,
		                  .megabytes = 16000,
		                  .used_megabytes = 900 });
	run(NODES "PartitionName=p Nodes=ALL\n", NULL);
	CHECK_TEXT(trial.candidates[trial.best].lines, "PartitionName=p DefMemPerCPU=auto\n");
	CHECK_TEXT(trial.candidates[2].lines, "PartitionName=p DefMemPerCPU=1G\n");
	CHECK_INT(trial.candidates[0].replay.total.mean_wait, HOUR * 3 / 2);
	CHECK_INT(trial.candidates[trial.best].replay.total.mean_wait, 0);
}

TEST(time_and_memory_are_tried_together_where_neither_helps_alone)
{
	begin();
	add((struct job){ .cpus = 5, .run = 5 * HOUR, .limit = 5 * HOUR, .megabytes = 20000 });
	add((struct job){ .cpus = 8, .run = HOUR, .limit = HOUR, .megabytes = 9 });
	add((struct job){ .cpus = 1, .run = MINUTE, .megabytes = 16000, .used_megabytes = 900 });
	run(NODES "PartitionName=p Nodes=ALL\n", NULL);
	CHECK_TEXT(trial.candidates[trial.best].lines,
	           "PartitionName=p DefaultTime=00:15:00 DefMemPerCPU=auto\n");
}

TEST(a_name_that_a_policy_line_cannot_hold_gets_no_line)
{
	static const char *const names[] = { "计算", "a b", "a\033[2J", "a#", "a\xc2\x9b", "a，b" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		begin();
		add_for("al", names[i], (struct job){ .cpus = 1, .run = 1 });
		run(NULL, NULL);
		CHECK_INT(trial.count, i ? 1 : 2);
	}
}

TEST(a_gain_does_not_count_if_jobs_are_ended_or_wide_ones_starve)
{
	struct score old = {
		.jobs = 1000, .mean_wait = 100, .mean_slowdown = 100, .wide_95th_wait = 100
	};
	struct score new = old;

#define BEATS trial_beats(&(struct replay){ new, &new }, &(struct replay){ old, &old }, 1)
	new.mean_slowdown = 96;
	CHECK(!BEATS);
	new.mean_slowdown = 95;
	new.ended_for_time = 10;
	new.wide_95th_wait = 125;
	CHECK(BEATS);
	new.ended_for_memory = 1;
	CHECK(!BEATS);
	new.ended_for_memory = 0;
	new.wide_95th_wait = 126;
	CHECK(!BEATS);
	new.wide_95th_wait = 100;
	new.mean_wait = 106;
	CHECK(!BEATS);
}

TEST(partitions_that_share_nodes_are_replayed_together)
{
	begin();
	add_for("al", "a", (struct job){ .cpus = 1, .run = 1 });
	add_for("al", "gpu", (struct job){ .cpus = 1, .run = 1 });
	add_for("al", "b", (struct job){ .cpus = 1, .run = 1 });
	add_for("al", "gone", (struct job){ .cpus = 3, .run = 1 });
	run("DefMemPerCPU=100\nNodeName=DEFAULT Sockets=2 CoresPerSocket=2 RealMemory=900 MemSpecLimit=100\n"
	    "NodeName=n[1-3]\nNodeName=g1 Gres=gpu:a100:4 ThreadsPerCore=2 Features=x,fast\n"
	    "NodeSet=quick Feature=fast\nPartitionName=DEFAULT MaxTime=1-0\n"
	    "PartitionName=a Nodes=n[1-2]\nPartitionName=b Nodes=n2,n3 MaxTime=INFINITE\n"
	    "PartitionName=gpu Nodes=quick DefMemPerNode=7\nPartitionName=unused Nodes=ALL\n",
	    NULL);
	REQUIRE(site.pool_count == 3);
	CHECK_INT(site.pools[0].member_count, 2);
	CHECK(site.pools[0].size.cpus == 12 && site.pools[0].size.megabytes == 2400);
	CHECK(site.pools[1].size.cpus == 8 && site.pools[1].size.gpus == 4);
	CHECK(site.pools[2].size.cpus == 3 && site.pools[2].origin == SIZE_FROM_PEAK);
	CHECK_INT(site.partitions[0].slurm.max_time, 1440);
	CHECK_INT(site.partitions[2].slurm.max_time, 0);
	CHECK_INT(site.partitions[0].slurm.default_memory.size, 100);
	CHECK_INT(site.partitions[1].slurm.default_memory.unit, MEMORY_PER_NODE);
}

TEST(without_slurm_conf_the_jobs_tell_the_size_and_the_default)
{
	for (uint32_t at_top = 9; at_top <= 10; at_top++) {
		begin();
		for (uint32_t i = 0; i < 20; i++)
			add((struct job){ .start = (int64_t)i * 10,
			                  .run = 30,
			                  .cpus = 2,
			                  .limit = i < at_top ? DAY : i * MINUTE });
		run(NULL, NULL);
		CHECK_INT(site.pools->size.cpus, 6);
		CHECK_INT(history.jobs[0].default_time, at_top == 10);
		CHECK(!history.jobs[19].default_time);
	}
}

TEST(users_rank_by_the_cpu_hours_that_their_limits_block)
{
	begin();
	add_for("al", "p", (struct job){ .cpus = 1, .run = HOUR, .limit = 9 * HOUR });
	add_for("bo", "p",
	        (struct job){ .cpus = 8,
	                      .gpus = 2,
	                      .run = HOUR,
	                      .limit = 4 * HOUR,
	                      .megabytes = 4096,
	                      .used_megabytes = 1024 });
	add_for("cy", "p", (struct job){ .cpus = 1, .run = 2 * HOUR });
	run(NODES "PartitionName=p Nodes=ALL MaxTime=12:00:00\n", NULL);
	struct usage *usage = usage_measure(&site);

	REQUIRE(usage->user_count == 3);
	CHECK_TEXT(usage->users[0].name, "bo");
	CHECK_INT(usage->users[0].blocked, 24);
	CHECK_INT(usage->users[1].blocked, 10);
	CHECK_INT(usage->cpu_hours, 11);
	CHECK_INT(usage->gpu_hours, 2);
	CHECK_INT(usage->time.requested, 41);
	CHECK_INT(usage->memory.median * 100, 25);
	CHECK_INT(usage->no_time, 1);
	CHECK_INT(usage->bins[4].jobs, 3);
	free(usage);
}
