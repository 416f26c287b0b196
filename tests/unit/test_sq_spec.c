#include <stdio.h>

#include "common/array.h"
#include "tests/unit/unit.h"
#include "tools/sq/spec.h"

TEST(lists_match_whole_names)
{
	CHECK_INT(tres_count("cpu=4,gres/gpu:a=9,gres/gpu=2", "gres/gpu"), 2);
	CHECK_INT(tres_count("cpu=4", "node"), 0);
	CHECK(lists_meet("a,gpu", "cpu,gpu"));
	CHECK(!lists_meet("gpu2,xgpu", "gpu,"));
	CHECK_INT(parameter_value("bf_continue,BF_Interval=5", "bf_interval", 30), 5);
	CHECK_INT(parameter_value(NULL, "bf_interval", 30), 30);
}

TEST(scontrol_gets_tasks_without_stride_or_throttle)
{
	char *list = tasks_among("1-9:4,20,30-31%4", NULL);

	CHECK_TEXT(list, "1,5,9,20,30-31");
	free(list);
	list = tasks_among("1-9:4,20-40%4", "2-22,25,39-50]");
	CHECK_TEXT(list, "5,9,20-22,25,39-40");
	free(list);
}

TEST(array_tasks_are_counted_as_if_listed)
{
	CHECK_INT(tasks_count("1-9:2,20,30-31%4", 0, UINT32_MAX), 8);
	for (int round = 0; round < 2000; round++) {
		uint32_t from = unit_random(20), to = from + unit_random(30);
		uint32_t step = 1 + unit_random(5), first = unit_random(50);
		uint32_t last = first + unit_random(20), listed = 0;
		char tasks[40];

		snprintf(tasks, sizeof(tasks), "%u-%u:%u", from, to, step);
		for (uint32_t task = from; task <= to; task += step)
			listed += task >= first && task <= last;
		REQUIRE(tasks_count(tasks, first, last) == listed);
	}
}

TEST(features_are_read_from_left_to_right)
{
	CHECK(features_match(NULL, NULL));
	CHECK(features_match("a&b", "b,a"));
	CHECK(!features_match("a,b", "a,bb"));
	CHECK(features_match("a|b", "b"));
	CHECK(!features_match("a|b&c", "a"));
	CHECK(features_match("a|(b&c)", "a"));
	CHECK(!features_match("(a|b)&(c|d)", "a,b"));
	CHECK(features_are_simple("(a|b)&c"));
	CHECK(!features_are_simple("[a|b]"));
	CHECK(!features_are_simple("a*2"));
	CHECK(!features_are_simple("((a))"));
}

TEST(job_ids_are_parsed_strictly)
{
	static const char *const bad[] = { "",     "0",     "-1",         " 1",    "1x",
		                           "1_",   "1_2_3", "4294967296", "1+",    "1_[",
		                           "1_[]", "1_[x]", "1_[2-3",     "1_[2]3" };
	struct job_id id;

	CHECK(job_id_parse("12_3", &id) && id.number == 12 && tasks_count(id.tasks, 3, 3));
	CHECK(job_id_parse("12+0", &id) && id.is_component);
	CHECK(job_id_parse("12_[4-9%2]", &id) && id.number == 12 &&
	      tasks_count(id.tasks, 0, 99) == 6);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK(!job_id_parse(bad[i], &id));
}

TEST(a_hostlist_must_be_whole_and_of_bounded_size)
{
	static const char *const bad[] = { "",
		                           "n[",
		                           "n]",
		                           "n[]",
		                           "n[2-1]",
		                           "n[a]",
		                           "a,,b",
		                           "a b",
		                           "n[1-99999]",
		                           "r[1-999]n[1-999]",
		                           "n[1-99999999999]" };

	CHECK(hostlist_is_valid("n[01-04,09],r[1-2]n[1-8]-ib,head"));
	CHECK(hostlist_is_valid("n[1-50000]"));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK(!hostlist_is_valid(bad[i]));
}
