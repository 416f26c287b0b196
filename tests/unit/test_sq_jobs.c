#include <locale.h>
#include <stdlib.h>

#include "tests/unit/sq_cluster.h"
#include "tests/unit/unit.h"
#include "tools/sq/hint.h"
#include "tools/sq/screen.h"
#include "tools/sq/spec.h"

TEST(the_queue_is_ordered_as_the_scheduler_orders_it)
{
	const struct job queue[] = {
		{ .id = 9, .priority = 1, .reservation = "r" },
		{ .id = 8, .priority = 1, .tier = 2 },
		{ .id = 7, .priority = 5, .submit = 9 },
		{ .id = 6, .priority = 1, .submit = 1 },
		{ .id = 5, .priority = 1, .submit = 2, .array_id = 2, .task = 1 },
		{ .id = 2, .priority = 1, .submit = 2, .array_id = 2, .task = NO_TASK },
		{ .id = 3, .priority = 1, .submit = 2 },
		{ .id = 1, .priority = 0, .tier = 9 },
	};

	for (size_t i = 1; i < sizeof(queue) / sizeof(*queue); i++)
		CHECK(job_order(&queue[i - 1], &queue[i]) < 0 &&
		      job_order(&queue[i], &queue[i - 1]) > 0);
}

TEST(only_a_job_that_could_start_is_due)
{
	struct job job = { .priority = 1, .reason = "Resources" };

	CHECK_TEXT(words_start(job_own_start(&job, NOW), NOW).text, "no estimate");
	job.start = NOW - 5;
	CHECK_TEXT(words_start(job_own_start(&job, NOW), NOW).text, "soon");
	job.reason = "QOSMaxJobsPerUserLimit";
	CHECK_TEXT(words_start(job_own_start(&job, NOW), NOW).text, "no estimate");
}

TEST(the_components_of_a_job_start_with_the_last)
{
	struct cluster *cluster = cluster_create(1);
	struct job *jobs = cluster_plan(cluster, 0, NOW);

	cluster_plan(cluster, 0, NOW + HOUR);
	cluster_plan(cluster, 0, NOW);
	cluster_plan(cluster, 0, NOW + 2 * HOUR);
	jobs[0].het_id = jobs[1].het_id = jobs[2].het_id = jobs[0].id;
	for (size_t j = 0; j < 3; j++)
		CHECK_INT(job_expected_start(&cluster->snapshot, &jobs[j]), NOW + HOUR);
	jobs[0].start = 0;
	CHECK_INT(job_expected_start(&cluster->snapshot, &jobs[2]), 0);
}

TEST(an_array_task_is_found_among_those_that_wait)
{
	struct job job = { .id = 7, .array_id = 7, .task = NO_TASK, .tasks = "4-8:2%1" };

	CHECK(job_matches(&job, &(struct job_id){ 7, .tasks = "6" }));
	CHECK(!job_matches(&job, &(struct job_id){ 7, .tasks = "5" }));
	CHECK(!job_matches(&job, &(struct job_id){ 7, .tasks = "1-3,9-20" }));
	CHECK_TEXT(words_job_id(&job), "7_[4-8:2%1]");
}

TEST(a_hint_needs_evidence)
{
	struct cluster *cluster = cluster_create(1);
	const struct job *pending = cluster_submit(cluster, 1, 1, 600);
	struct job *done = cluster_submit(cluster, 1, 1, 600);
	struct job *running = cluster_submit(cluster, 1, 1, 600);
	struct job_list list = { &pending, 1 };
	struct hint hints[HINT_KIND_COUNT];

	done->phase = JOB_IS_OVER;
	done->elapsed = 600;
	running->phase = JOB_IS_ACTIVE;
	hints_find(&cluster->snapshot, list, hints);
	CHECK(!hints[HINT_FAR_ABOVE_USE].job && !hints[HINT_PARTITION_MAXIMUM].job);
	done->phase = JOB_IS_COMPLETED;
	hints_find(&cluster->snapshot, list, hints);
	CHECK(hints[HINT_FAR_ABOVE_USE].job == pending && hints[HINT_FAR_ABOVE_USE].used == 600);
	running->elapsed = 5 * HOUR;
	cluster->partition.max_minutes = 600;
	hints_find(&cluster->snapshot, list, hints);
	CHECK(!hints[HINT_FAR_ABOVE_USE].job && hints[HINT_PARTITION_MAXIMUM].job == pending);
}

TEST(amounts_are_short_and_never_rounded_up)
{
	CHECK_TEXT(words_duration(59).text, "59s");
	CHECK_TEXT(words_duration(13 * HOUR + 1259).text, "13h 20m");
	CHECK_TEXT(words_duration(48 * HOUR + 60).text, "2d");
	CHECK_TEXT(words_memory(1023).text, "1023M");
	CHECK_TEXT(words_memory(8191).text, "7.9G");
	CHECK_TEXT(words_memory(256000).text, "250G");
	CHECK_TEXT(words_count(0).text, "0");
	CHECK_TEXT(words_count(UINT64_MAX).text, "18446744073709551615");
	CHECK_TEXT(words_hundredths(1205).text, "12.05");
}

TEST(a_moment_has_as_much_of_the_date_as_it_needs)
{
	setenv("TZ", "UTC", 1);
	tzset();
	CHECK_TEXT(words_moment(NOW + HOUR, NOW).text, "09:00");
	CHECK_TEXT(words_moment(NOW + 24 * HOUR, NOW).text, "01-16 08:00");
	CHECK_TEXT(words_moment(NOW + HOUR * 24 * 365, NOW).text, "2028-01-15");
}

TEST(names_in_a_command_are_one_word)
{
	CHECK_TEXT(words_quoted("gpu-a.1"), "gpu-a.1");
	CHECK_TEXT(words_quoted("a b;$(it's)"), "'a b;$(it'\\''s)'");
}

TEST(a_bar_is_empty_or_full_only_when_that_is_so)
{
	CHECK_TEXT(screen_bar(0, 0, 1000).text, "..........");
	CHECK_TEXT(screen_bar(1, 200, 1000).text, "#.......xx");
	CHECK_TEXT(screen_bar(999, 0, 1000).text, "#########.");
	CHECK_TEXT(screen_bar(1200, 0, 1000).text, "##########");
}

TEST(a_chinese_character_is_two_columns_wide)
{
	REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
	CHECK_INT(words_width("13小时", 8), 6);
	setlocale(LC_CTYPE, "C");
}
