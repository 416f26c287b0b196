/* What the report makes of the cluster and its users. */
#include <stdlib.h>

#include "tests/unit/report.h"
#include "tools/sguard/report/usage.h"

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
	    "PartitionName=a Nodes=n[1-2]\nPartitionName=b Nodes=n2,n3,n[2-3] MaxTime=INFINITE\n"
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

TEST(many_unlimited_jobs_show_that_the_longest_limit_is_no_default)
{
	for (uint32_t unlimited = 9; unlimited <= 10; unlimited++) {
		begin();
		for (uint32_t i = 0; i < 30; i++)
			add((struct job){ .run = i < unlimited ? DAY : 30,
			                  .cpus = 1,
			                  .limit = i < unlimited ? 0 : HOUR,
			                  .unlimited = i < unlimited });
		run(NULL, NULL);
		CHECK_INT(history.jobs[0].default_time, unlimited == 10);
		CHECK_INT(history.jobs[29].default_time, unlimited == 9);
		CHECK_INT(trial.candidates[0].replay.total.ended_for_time, 0);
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
