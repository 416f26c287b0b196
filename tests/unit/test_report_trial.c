/* Which policy lines the report advises. */
#include "tests/unit/report.h"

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
