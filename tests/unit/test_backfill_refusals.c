#include "tests/unit/backfill.h"

static const struct decision *decide_with_gres(const char *partition, enum gpu_scope scope,
                                               const char *list)
{
	struct request request = { .partitions = partition };

	request_add_gres(&request, scope, list);
	return decide_on(request);
}

static uint32_t gpus_in(const char *list)
{
	struct request request = { 0 };

	request_add_gres(&request, GPUS_PER_NODE, list);
	return request.gpus[GPUS_PER_NODE];
}

TEST(every_spelling_of_a_gpu_request_is_read)
{
	CHECK_INT(gpus_in("gres:gpu"), 1);
	CHECK_INT(gpus_in("gres/gpu:2"), 2);
	CHECK_INT(gpus_in("cpu=4,gres/gpu:a100=3"), 3);
	CHECK_INT(gpus_in("gres/gpu:2080ti"), 1);
	CHECK_INT(gpus_in("gres/gpu:1g.5gb:2,gres/gpu:3090:4"), 6);
	CHECK_INT(gpus_in("gres/gpu:1,gres/gpu:2"), 2);
	CHECK_INT(gpus_in("gpu:a:2(S:0,1),gpu:b:1k(S:1)"), 1026);
	CHECK_INT(gpus_in("gres/gpu:0,gres/gpumem:8G,gres/shard:2"), 0);
	CHECK_INT(gpus_in("gres/gpu:99999999999999999999g"), UINT32_MAX);
}

TEST(a_time_above_max_time_is_refused_only_when_nothing_allows_it)
{
	site_reset(NULL);
	CHECK_TEXT(described(DECIDE(.partitions = "debug", .time = 45)),
	           "refused: partition debug allows 00:30:00 and the job asks for 00:45:00; "
	           "use --time=00:30:00 or less; it fits as it is with --partition=main");
	CHECK(!DECIDE(.partitions = "debug", .time = 30)->refusal);
	CHECK(!DECIDE(.partitions = "debug", .time = 45, .time_min = 30)->refusal);
	CHECK(!DECIDE(.partitions = "debug,main", .time = 45)->refusal);
	limits.lifts_max_time = true;
	CHECK(!DECIDE(.partitions = "debug", .time = 45)->refusal);
}

TEST(more_than_any_node_has_is_refused)
{
	site_reset(NULL);
	CHECK(!DECIDE(.memory = { MEMORY_PER_NODE, 16000 })->refusal);
	CHECK_HAS(described(DECIDE(.memory = { MEMORY_PER_NODE, 16001 })),
	          "use --mem=16000M or less; it fits as it is with --partition=large");
	CHECK_INT(DECIDE(.cpus_per_task = 9)->refusal, REFUSAL_CPUS);
	CHECK_INT(DECIDE(.tasks = 17, .min_nodes = 2, .max_nodes = 2)->refusal, REFUSAL_CPUS);
	CHECK(!DECIDE(.tasks = 17)->refusal);
	CHECK(!DECIDE(.tasks = 17, .max_nodes = 1, .overcommit = true)->refusal);
	CHECK(!DECIDE(.tasks = 4, .tasks_per_node = 64, .cpus_per_node = 64)->refusal);
	CHECK_INT(decide_with_gres("gpu", GPUS_PER_NODE, "gres/gpu:3")->refusal, REFUSAL_GPUS);
	CHECK(!decide_with_gres("gpu", GPUS_PER_JOB, "gres/gpu:a100:3")->refusal);
	hardware_clear(&partitions[MAIN].hardware);
	CHECK(!DECIDE(.cpus_per_task = 9, .gpus = { 1 })->refusal);
}

TEST(a_wrong_gpu_type_lists_the_real_ones_and_stays_text)
{
	site_reset(NULL);
	CHECK_TEXT(described(decide_with_gres("main", GPUS_PER_NODE, "gres/gpu:A100\033[2J\n:1")),
	           "refused: there is no GPU of type A100?[2J?; the types are a100");
	CHECK_HAS(described(decide_with_gres("main", GPUS_PER_NODE, "gres/gpu:a100:1")),
	          "main has no GPU of type a100; it fits as it is with --partition=gpu");
}

TEST(gpu_rules_allow_exactly_their_limit)
{
	site_reset("PartitionName=gpu RequireGPU=yes MaxCPUsPerGPU=2 MaxMemPerGPU=4G");
	CHECK_INT(DECIDE(.partitions = "gpu")->refusal, REFUSAL_GPUS);
	CHECK(!decide_with_gres("gpu", GPUS_PER_NODE, "gres/shard:1")->refusal);
	CHECK(!DECIDE(.partitions = "gpu", .gpus = { 2 }, .tasks = 4,
	              .memory = { MEMORY_PER_CPU, 2048 })
	               ->refusal);
	CHECK_INT(DECIDE(.partitions = "gpu", .gpus = { 2 }, .tasks = 5)->refusal, REFUSAL_CPUS);
	CHECK_INT(DECIDE(.partitions = "gpu", .gpus = { 2 }, .tasks = 4,
	                 .memory = { MEMORY_PER_CPU, 2049 })
	                  ->refusal,
	          REFUSAL_MEMORY);
}

TEST(unlimited_time_is_refused_where_the_policy_sets_a_default)
{
	site_reset(
		"PartitionName=main,large DefaultTime=60\nPartitionName=large AllowUnlimited=yes\nPartitionName=gpu AllowUnlimited=no");
	CHECK(DECIDE(.partitions = "main", .time = MINUTES_UNLIMITED)->refusal);
	CHECK(DECIDE(.partitions = "gpu", .time = MINUTES_UNLIMITED)->refusal);
	CHECK(!DECIDE(.partitions = "large", .time = MINUTES_UNLIMITED)->refusal);
	CHECK(!DECIDE(.partitions = "mixed", .time = MINUTES_UNLIMITED)->refusal);
}

TEST(an_interactive_cap_is_also_the_default_where_there_is_none)
{
	site_reset("PartitionName=main MaxInteractiveTime=20");
	CHECK_INT(DECIDE(.interactive = true)->time, 20);
	CHECK_INT(DECIDE(.interactive = true, .partitions = "large,main")->time, 20);
	CHECK(!DECIDE(.interactive = true, .time = 20)->refusal);
	CHECK(DECIDE(.interactive = true, .time = 21)->refusal);
	CHECK_TEXT(described(DECIDE(0)), "");
}

TEST(no_list_of_partitions_lifts_the_interactive_cap)
{
	site_reset("PartitionName=main MaxInteractiveTime=120");
	CHECK_INT(DECIDE(.interactive = true, .partitions = "main,debug", .time_min = 31,
	                 .picks_nodes = true)
	                  ->time,
	          120);
	partitions[LARGE].bans_untimed = true;
	CHECK_INT(DECIDE(.interactive = true, .partitions = "main,large")->time, 120);
}

TEST(a_partition_in_warn_mode_does_not_shield_one_that_enforces)
{
	site_reset("PartitionName=DEFAULT RequireTime=yes\nPartitionName=main Mode=warn");
	CHECK_HAS(described(DECIDE(0)), "would refuse: ");
	CHECK(DECIDE(0)->warn_only);
	CHECK(!DECIDE(.partitions = "main,large")->warn_only);
}

TEST(exemptions_add_up_and_need_every_listed_qos)
{
	site_reset(
		"ExemptUsers=ann ExemptQOS=low\nPartitionName=main RequireGPU=yes ExemptQOS=idle ExemptAccounts=Staff");
	CHECK(!DECIDE(.user = "ann")->refusal);
	CHECK(DECIDE(.user = "anna")->refusal);
	limits.qos = "low,idle";
	CHECK(!DECIDE(0)->refusal);
	limits.qos = "low,normal";
	CHECK(DECIDE(0)->refusal);
	limits.account = "staff";
	CHECK(!DECIDE(0)->refusal);
}

TEST(an_update_is_judged_by_what_it_changes)
{
	site_reset("PartitionName=main RequireGPU=yes DefaultTime=60");
	CHECK(!DECIDE(.partitions = "main", .changing = FIELD_MEMORY | FIELD_ACCOUNTING)->refusal);
	CHECK_INT(DECIDE(.partitions = "main", .changing = FIELD_MEMORY)->time, 0);
	CHECK(DECIDE(.partitions = "main", .changing = FIELD_PARTITION)->refusal);
	CHECK_HAS(described(DECIDE(.partitions = "debug", .time = 60, .changing = FIELD_PARTITION)),
	          "use TimeLimit=00:30:00");
}

TEST(overcommit_does_not_hide_cpus_from_the_gpu_caps)
{
	site_reset("PartitionName=gpu MaxCPUsPerGPU=2");
	CHECK(!DECIDE(.partitions = "gpu", .gpus = { 1 }, .tasks = 8, .overcommit = true)->refusal);
	CHECK_INT(DECIDE(.partitions = "gpu", .gpus = { 1 }, .cpus_per_task = 4, .overcommit = true)
	                  ->refusal,
	          REFUSAL_CPUS);
}

TEST(the_gpu_memory_cap_bounds_slurms_own_default)
{
	site_reset("PartitionName=gpu MaxMemPerGPU=4000");
	partitions[GPU].default_memory = (struct memory){ MEMORY_PER_CPU, 2000 };
	CHECK_INT(DECIDE(.partitions = "gpu", .gpus = { 1 }, .cpus = 2, .cpus_per_task = 2)
	                  ->memory.unit,
	          MEMORY_UNSET);
	CHECK_INT(DECIDE(.partitions = "gpu", .gpus = { 1 }, .cpus = 4, .cpus_per_task = 4)
	                  ->memory.size,
	          1000);
}

TEST(a_move_to_a_closed_partition_keeps_its_alternates_rules)
{
	site_reset("PartitionName=gpu RequireGPU=yes");
	partitions[MAIN].closed = true;
	partitions[MAIN].alternate = "gpu";
	CHECK_INT(DECIDE(.partitions = "main", .changing = FIELD_PARTITION)->refusal, REFUSAL_GPUS);
}

TEST(a_move_that_other_tasks_share_gets_no_default)
{
	site_reset("PartitionName=main DefaultTime=60");
	CHECK_INT(DECIDE(.partitions = "main", .changing = FIELD_PARTITION)->time, 60);
	CHECK_INT(DECIDE(.partitions = "main", .changing = FIELD_PARTITION, .shared_update = true)
	                  ->time,
	          0);
}

TEST(a_partition_that_only_warns_lifts_no_rule_of_another)
{
	site_reset(
		"PartitionName=main MaxInteractiveTime=45\nPartitionName=large Mode=warn RequireTime=yes");
	const struct decision *decision = DECIDE(.partitions = "large,main", .interactive = true);

	CHECK(!decision->warn_only && !decision->refusal);
	CHECK_INT(decision->time, 45);
}
