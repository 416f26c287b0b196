/* The jobs that a default would end. */
#include <stdlib.h>

#include "tests/unit/report.h"
#include "tools/sguard/report/usage.h"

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
