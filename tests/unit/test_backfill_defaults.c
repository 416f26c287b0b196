#include "tests/unit/backfill.h"

static const char usual[] = "PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=1500";

TEST(without_a_policy_no_limit_is_invented)
{
	site_reset(NULL);
	CHECK_TEXT(described(DECIDE(0)), "");
	CHECK_TEXT(described(DECIDE(.time = MINUTES_UNLIMITED)), "");
}

TEST(one_line_names_the_options_that_were_applied)
{
	site_reset(usual);
	CHECK_TEXT(
		described(DECIDE(0)),
		"applied --time=01:00:00 --mem-per-cpu=1500M in partition main; set these options to choose your own");
	CHECK_TEXT(described(DECIDE(.time = 5, .memory = { MEMORY_PER_NODE, 1 })), "");
}

TEST(the_own_line_outranks_slurm_which_outranks_the_default_line)
{
	site_reset("PartitionName=large DefaultTime=15\n"
	           "PartitionName=mixed DefaultTime=none\n"
	           "PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=1500");
	partitions[MAIN].default_time = partitions[LARGE].default_time = 20;
	partitions[LARGE].default_memory = (struct memory){ MEMORY_PER_NODE, 100 };
	CHECK_INT(DECIDE(.partitions = "large")->time, 15);
	CHECK_INT(DECIDE(.partitions = "large")->memory.unit, MEMORY_UNSET);
	CHECK_INT(DECIDE(.partitions = "main")->time, 0);
	CHECK_INT(DECIDE(.partitions = "main")->memory.size, 1500);
	CHECK_INT(DECIDE(.partitions = "mixed")->time, 0);
}

TEST(the_default_time_bends_to_every_bound)
{
	site_reset(usual);
	CHECK_INT(DECIDE(.partitions = "debug")->time, 30);
	CHECK_INT(DECIDE(.time_min = 120)->time, 120);
	CHECK_INT(DECIDE(.deadline = 30)->time, 27);
	CHECK_INT(DECIDE(.deadline = 1)->time, 1);
	CHECK_INT(DECIDE(.deadline = 600)->time, 60);
	limits.max_time = 20;
	CHECK_INT(DECIDE(0)->time, 20);
	CHECK_INT(DECIDE(.time_min = 25)->time, 0);
	partitions[MAIN].bans_untimed = true;
	CHECK_INT(DECIDE(0)->time, 0);
}

TEST(the_default_time_stays_within_budgets_of_tres_minutes)
{
	site_reset(usual);
	limits.cpu_minutes = 120;
	CHECK_INT(DECIDE(.cpus = 2, .cpus_per_task = 2)->time, 60);
	CHECK_INT(DECIDE(.cpus = 3, .cpus_per_task = 3)->time, 40);
	limits.gpu_minutes = 50;
	CHECK_INT(DECIDE(.partitions = "gpu", .gpus = { [GPUS_PER_NODE] = 2 })->time, 25);
	limits.node_minutes = 10;
	CHECK_INT(DECIDE(0)->time, 60);
	limits.denies = true;
	CHECK_INT(DECIDE(0)->time, 0);
}

TEST(a_list_loses_a_partition_only_if_another_surely_runs_the_job)
{
	site_reset(usual);
	CHECK_INT(DECIDE(.partitions = "debug,main")->time, 60);
	CHECK_HAS(DECIDE(.partitions = "debug,main")->advice.text, "cannot use partition debug");
	CHECK_INT(DECIDE(.partitions = "debug,main", .picks_nodes = true)->time, 30);
	CHECK_INT(DECIDE(.partitions = "debug,main", .immediate = true)->time, 30);
	partitions[MAIN].stopped = true;
	CHECK_INT(DECIDE(.partitions = "main,debug")->time, 30);
	cluster.every_partition_must_fit = true;
	CHECK_INT(DECIDE(.partitions = "large,debug")->time, 30);
}

TEST(a_closed_partition_passes_the_job_on_but_not_in_circles)
{
	site_reset(usual);
	partitions[MAIN].closed = true;
	partitions[MAIN].alternate = "debug";
	CHECK_INT(DECIDE(0)->time, 30);
	partitions[DEBUG].closed = true;
	partitions[DEBUG].alternate = "debug";
	CHECK_INT(DECIDE(0)->time, 0);
	CHECK_INT(DECIDE(.partitions = "large,absent")->time, 0);
}

TEST(memory_is_bounded_by_nodes_partition_and_qos)
{
	site_reset(usual);
	CHECK_INT(DECIDE(.partitions = "mixed")->memory.size, 500);
	CHECK_INT(DECIDE(.partitions = "main,mixed")->memory.size, 500);
	partitions[MAIN].max_memory = (struct memory){ MEMORY_PER_CPU, 1000 };
	CHECK_INT(DECIDE(0)->memory.size, 1000);
	partitions[MAIN].max_memory = (struct memory){ MEMORY_PER_NODE, 3000 };
	CHECK_INT(DECIDE(.cpus = 4, .cpus_per_task = 4)->memory.size, 750);
	limits.per_job[RESOURCE_MEMORY] = 2400;
	CHECK_INT(DECIDE(.cpus = 12, .tasks = 12)->memory.size, 200);
}

TEST(a_memory_cap_allows_for_the_second_thread_of_a_core)
{
	site_reset(usual);
	partitions[MAIN].hardware.max_grain = partitions[MAIN].hardware.max_threads = 2;
	limits.per_job[RESOURCE_MEMORY] = 2000;
	CHECK_INT(DECIDE(.cpus = 1)->memory.size, 1000);
	CHECK_INT(DECIDE(.cpus = 3, .cpus_per_task = 3)->memory.size, 500);
}

TEST(memory_is_left_alone_where_a_default_would_harm)
{
	site_reset(usual);
	CHECK_INT(DECIDE(.exclusive = true)->memory.unit, MEMORY_UNSET);
	partitions[GPU].default_memory_per_gpu = 100;
	CHECK_INT(DECIDE(.partitions = "gpu", .gpus = { 1 })->memory.unit, MEMORY_UNSET);
	CHECK_INT(DECIDE(.partitions = "gpu")->memory.unit, MEMORY_PER_CPU);
	partitions[LARGE].memory_untracked = true;
	CHECK_INT(DECIDE(.partitions = "large")->memory.unit, MEMORY_UNSET);
	limits.at_least[RESOURCE_MEMORY] = 2000;
	CHECK_INT(DECIDE(0)->memory.unit, MEMORY_UNSET);
}

TEST(memory_per_gpu_is_bounded_by_a_gpus_share)
{
	site_reset("PartitionName=gpu DefMemPerGPU=60G DefMemPerCPU=auto");
	CHECK_HAS(described(DECIDE(.partitions = "gpu", .gpus = { 1 })), "--mem-per-gpu=8000M");
	cluster.no_memory_per_gpu = true;
	CHECK_HAS(described(DECIDE(.partitions = "gpu", .gpus = { 1 })), "--mem-per-cpu=2000M");
}

TEST(a_later_component_changes_the_earlier_ones)
{
	struct het het = { 0 };
	const struct decision *decision;

	site_reset(usual);
	CHECK_INT(decide_on_component((struct request){ 0 }, &het)->time, 60);
	decision = decide_on_component((struct request){ .partitions = "debug" }, &het);
	CHECK_INT(decision->time, 30);
	CHECK_INT(decision->shared_time, 30);
	CHECK(!decision->memory_withdrawn);
	decision = decide_on_component((struct request){ .memory = { MEMORY_PER_NODE, 9 } }, &het);
	CHECK_INT(decision->time, 30);
	CHECK(decision->memory_withdrawn);
	CHECK_INT(decide_on_component((struct request){ 0 }, &het)->memory.unit, MEMORY_UNSET);
}

TEST(a_default_is_lowered_to_max_time_before_the_budget_is_weighed)
{
	site_reset("PartitionName=DEFAULT DefaultTime=60");
	limits.node_minutes = 45;
	limits.denies = true;
	CHECK_INT(DECIDE(.partitions = "debug")->time, 30);
}

TEST(the_gpu_cap_bounds_a_default_per_node_and_stands_in_for_none)
{
	static const struct memory defaults[] = { { MEMORY_UNSET, 0 }, { MEMORY_PER_NODE, 5000 } };
	struct request request = { .partitions = "gpu", .gpus = { 1 } };

	site_reset("PartitionName=gpu MaxMemPerGPU=4G");
	for (size_t i = 0; i < sizeof(defaults) / sizeof(*defaults); i++) {
		partitions[GPU].default_memory = defaults[i];
		CHECK_HAS(described(decide_on(request)), "--mem-per-gpu=4G");
		CHECK_HAS(described(DECIDE(.partitions = "main,gpu", .gpus = { 1 })), "gpu=4G");
		CHECK_HAS(described(decide_on_component(request, &(struct het){ 0 })), "cpu=2000M");
	}
	partitions[GPU].default_memory = (struct memory){ MEMORY_PER_NODE, 4096 };
	CHECK_INT(decide_on(request)->memory.unit, MEMORY_UNSET);
}

TEST(a_default_is_raised_only_as_far_as_billing_surely_allows)
{
	site_reset("PartitionName=main DefMemPerCPU=1024");
	limits.price = (struct price){ .cpu = 1, .memory = 1.0 / 1024 };
	limits.per_job[RESOURCE_BILLING] = 6;
	CHECK_INT(DECIDE(.cpus_per_task = 4)->memory.size, 1024);
	partitions[MAIN].default_memory = (struct memory){ MEMORY_PER_CPU, 100 };
	CHECK_INT(DECIDE(.cpus_per_task = 3)->memory.size, 1024);
	CHECK_INT(DECIDE(.cpus_per_task = 4)->memory.size, 0);
	limits.per_node[RESOURCE_BILLING] = 5;
	CHECK_INT(DECIDE(.cpus_per_task = 3)->memory.size, 0);
}

TEST(a_route_heeds_a_cap_on_billing)
{
	site_reset("Route=large");
	limits.price.cpu = 2;
	limits.per_job[RESOURCE_BILLING] = 6;
	CHECK(DECIDE(.cpus_per_task = 3)->route);
	CHECK(!DECIDE(.cpus_per_task = 4)->route);
}

TEST(none_has_the_spellings_of_slurm_in_a_size_a_count_and_a_cap_on_time)
{
	site_reset("PartitionName=DEFAULT DefMemPerCPU=1 MaxCPUsPerGPU=1 MaxInteractiveTime=1\n"
	           "PartitionName=gpu DefMemPerCPU=unlimited MaxCPUsPerGPU=INFINITE "
	           "MaxInteractiveTime=UNLIMITED");
	CHECK_TEXT(described(DECIDE(.partitions = "gpu", .gpus = { 1 }, .cpus_per_task = 2,
	                            .interactive = true)),
	           "");
}

TEST(a_partitions_own_unlimited_default_outranks_slurms)
{
	site_reset("PartitionName=main,debug DefaultTime=UNLIMITED");
	CHECK_INT(DECIDE(0)->time, 0);
	partitions[MAIN].default_time = partitions[DEBUG].default_time = 20;
	CHECK_INT(DECIDE(0)->time, MINUTES_UNLIMITED);
	CHECK_INT(DECIDE(.partitions = "debug")->time, 30);
}
