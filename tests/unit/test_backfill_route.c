#include "tests/unit/backfill.h"

TEST(routing_takes_the_first_partition_that_fits)
{
	site_reset("Route=absent,debug,gpu,main,large\nPartitionName=gpu RequireGPU=yes");
	CHECK_TEXT(DECIDE(.time = 30)->route, "debug");
	CHECK_TEXT(DECIDE(.time = 31)->route, "main");
	CHECK_TEXT(DECIDE(.gpus = { 8 })->route, "gpu");
	CHECK_TEXT(DECIDE(.memory = { MEMORY_PER_CPU, 3000 }, .cpus_per_task = 8)->route, "large");
	CHECK(!DECIDE(.tasks = 33)->route);
	CHECK(!DECIDE(.partitions = "mixed")->route);
	CHECK(!DECIDE(.picks_nodes = true)->route);
	CHECK_TEXT(DECIDE(.picks_nodes = true, .gpus = { 1 })->route, "gpu");
	partitions[DEBUG].max_nodes = 1;
	CHECK_TEXT(DECIDE(.tasks = 9)->route, "main");
}

TEST(a_route_has_the_sites_mode_and_lifts_no_rule_of_the_default_partition)
{
	site_reset(
		"PartitionName=DEFAULT Route=debug DefaultTime=20\nPartitionName=debug Mode=warn");
	CHECK_HAS(described(DECIDE(0)), "applied --partition=debug and would apply --time=");
	site_reset(
		"PartitionName=DEFAULT Route=debug DefaultTime=20 Mode=warn\nPartitionName=debug Mode=enforce");
	CHECK_HAS(described(DECIDE(0)), "would apply --partition=debug --time=");
	CHECK(DECIDE(0)->warn_only);
	site_reset("Route=debug Mode=warn\nPartitionName=main Mode=enforce RequireTime=yes");
	CHECK_HAS(described(DECIDE(0)), "refused: partition main");
}

TEST(a_component_is_routed_only_if_it_cannot_stay)
{
	site_reset("Route=debug,gpu");
	CHECK(!decide_on_component((struct request){ .time = 5 }, &(struct het){ 0 })->route);
	CHECK_TEXT(
		decide_on_component((struct request){ .gpus = { 1 } }, &(struct het){ 0 })->route,
		"gpu");
}

static uint32_t three_down(const struct partition *partition)
{
	return partition == &partitions[MAIN] ? 0 : 3;
}

TEST(a_job_waits_for_nodes_that_are_down_only_if_it_has_nowhere_else)
{
	site_reset("Route=debug,gpu");
	cluster.nodes_down = three_down;
	CHECK_TEXT(DECIDE(.tasks = 8)->route, "debug");
	CHECK(!DECIDE(.tasks = 9)->route);
	CHECK_TEXT(DECIDE(.gpus = { 3 })->route, "gpu");
}
