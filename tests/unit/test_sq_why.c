#include <stdlib.h>

#include "tests/unit/sq_cluster.h"
#include "tests/unit/unit.h"
#include "tools/sq/why.h"

static struct diagnosis diagnosis;

static enum verdict why(const struct cluster *cluster, const struct job *job)
{
	diagnosis = why_diagnose(&cluster->snapshot, job);
	return diagnosis.verdict;
}

static const char *arguments(const struct job *job, const struct change *change)
{
	static char *text;

	free(text);
	text = change->merit > 0 ? change_arguments(job->request, &change->request) : NULL;
	return text ? text : "none";
}

TEST(a_blocked_job_is_told_by_whom_and_how_short_to_be)
{
	struct cluster *cluster = cluster_create(2);
	const struct job *late = cluster_plan(cluster, 0, NOW + 2 * HOUR);
	const struct job *early = cluster_plan(cluster, 1, NOW + HOUR);
	const struct job *job = cluster_submit(cluster, 2, 1000, 600);

	CHECK_INT(why(cluster, job), VERDICT_BLOCKED);
	REQUIRE(diagnosis.blocker_count == 2);
	CHECK(diagnosis.blockers[0] == early && diagnosis.blockers[1] == late);
	CHECK_INT(diagnosis.ahead.jobs, 2);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " TimeLimit=01:58:00");
	cluster->requests[2].has_time_min = true;
	why(cluster, job);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " TimeMin=01:58:00 TimeLimit=01:58:00");
}

TEST(a_job_that_names_its_node_is_blocked_only_there)
{
	struct cluster *cluster = cluster_create(3);

	cluster_plan(cluster, 0, NOW + HOUR);
	cluster_reserve(cluster, 2, NOW, NOW + HOUR);

	const struct job *there = cluster_plan(cluster, 1, NOW + 2 * HOUR);
	const struct job *job = cluster_submit(cluster, 2, 1000, 600);

	cluster->requests[2].required = cluster->each[1];
	CHECK_INT(why(cluster, job), VERDICT_BLOCKED);
	CHECK(diagnosis.blocker_count == 1 && diagnosis.blockers[0] == there);
	CHECK(!diagnosis.reservation);
}

TEST(the_reservation_named_is_the_one_that_sets_the_advice)
{
	struct cluster *cluster = cluster_create(2);
	const struct job *job = cluster_submit(cluster, 2, 1000, 600);
	struct reservation both[] = {
		{ "repair", cluster->all, .start = NOW + HOUR, .end = NOW + 2 * HOUR },
		{ "class", cluster->each[1], .start = NOW, .end = NOW + HOUR },
	};

	cluster->snapshot.reservations = both;
	cluster->snapshot.reservation_count = 2;
	CHECK_INT(why(cluster, job), VERDICT_BLOCKED);
	CHECK(diagnosis.reservation == &both[0]);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " TimeLimit=00:58:00");
}

TEST(plans_of_jobs_behind_do_not_block)
{
	struct cluster *cluster = cluster_create(1);
	const struct job *job = cluster_submit(cluster, 2, 1000, 600);

	cluster_plan(cluster, 0, NOW + HOUR);
	CHECK_INT(why(cluster, job), VERDICT_UNEXAMINED);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), "none");
}

TEST(the_reservation_of_others_blocks_and_the_end_of_its_own_does_not)
{
	struct cluster *cluster = cluster_create(1);
	struct job *job = cluster_submit(cluster, 2, 1000, 600);

	cluster_reserve(cluster, 0, NOW + HOUR, NOW + 2 * HOUR);
	job->reason = "Reservation";
	CHECK_INT(why(cluster, job), VERDICT_BLOCKED);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " TimeLimit=00:58:00");
	job->reservation = "repair";
	CHECK_INT(why(cluster, job), VERDICT_HELD);
	cluster->reservation.start = NOW;
	job->reason = "None";
	CHECK_INT(why(cluster, job), VERDICT_UNEXAMINED);
}

TEST(a_flexible_reservation_does_not_bind_its_jobs)
{
	struct cluster *cluster = cluster_create(2);
	struct job *job = cluster_submit(cluster, 8, 1000, 60);

	cluster_reserve(cluster, 0, NOW, NOW + 2 * HOUR);
	cluster_use(cluster, 0, 8, 0);
	job->reservation = "repair";
	CHECK_INT(why(cluster, job), VERDICT_NO_RESOURCES);
	cluster->reservation.anywhere = true;
	CHECK_INT(why(cluster, job), VERDICT_UNEXAMINED);
}

TEST(nodes_of_others_and_sliced_gpus_are_not_free)
{
	struct cluster *cluster = cluster_create(1);
	const struct job *job = cluster_submit(cluster, 1, 1000, 60);

	cluster_use(cluster, 0, 1, 0);
	cluster->requests[0].exclusive_to_user = true;
	CHECK_INT(why(cluster, job), VERDICT_NO_RESOURCES);
	cluster->nodes[0].owner = job->uid;
	cluster->nodes[0].gpus = cluster->requests[0].gpus = 1;
	CHECK_INT(why(cluster, job), VERDICT_UNEXAMINED);
	cluster->nodes[0].gpus_sliced = true;
	CHECK_INT(why(cluster, job), VERDICT_NO_RESOURCES);
	CHECK_INT(diagnosis.short_of, BUSY_GPUS);
}

TEST(a_job_is_told_which_resource_is_short)
{
	struct cluster *cluster = cluster_create(1);
	const struct job *job = cluster_submit(cluster, 4, 8000, 60);

	cluster_use(cluster, 0, 1, 10000);
	CHECK_INT(why(cluster, job), VERDICT_NO_RESOURCES);
	CHECK_INT(diagnosis.short_of, BUSY_MEMORY);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " MinMemoryNode=6000");
	cluster_use(cluster, 0, 4, 0);
	why(cluster, job);
	CHECK_INT(diagnosis.short_of, BUSY_MEMORY | BUSY_CPUS);
	CHECK_TEXT(arguments(job, &diagnosis.to_start),
	           " CPUsPerTask=3 MinCPUsNode=3 NumCPUs=3 MinMemoryNode=6000");
}

TEST(a_small_cut_in_cores_beats_a_deep_cut_in_time)
{
	struct cluster *cluster = cluster_create(2);

	cluster_plan(cluster, 0, NOW + HOUR);
	cluster_use(cluster, 1, 1, 0);

	const struct job *job = cluster_submit(cluster, 8, 1000, 600);

	why(cluster, job);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " CPUsPerTask=7 MinCPUsNode=7 NumCPUs=7");
	cluster->requests[1].fixed_size = true;
	why(cluster, job);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " TimeLimit=00:58:00");
}

TEST(memory_per_cpu_is_charged_for_whole_cores)
{
	struct cluster *cluster = cluster_create(1);
	struct job *job = cluster_submit(cluster, 3, 5000, 60);

	cluster->requests[0].memory_kind = MEMORY_PER_CPU;
	CHECK_INT(why(cluster, job), VERDICT_UNEXAMINED);
	cluster->nodes[0].cpu_unit = 2;
	job->reason = "PartitionConfig";
	CHECK_INT(why(cluster, job), VERDICT_IMPOSSIBLE);
	CHECK_TEXT(arguments(job, &diagnosis.to_queue), " MinMemoryCPU=4000");
}

TEST(a_queued_job_is_called_impossible_only_on_plain_grounds)
{
	struct cluster *cluster = cluster_create(2);
	const struct job *job = cluster_submit(cluster, 1, 1000, 60);

	cluster->nodes[0].gpus = cluster->nodes[1].gpus = 2;
	cluster->requests[0].gpus = 4;
	CHECK_INT(why(cluster, job), VERDICT_IMPOSSIBLE);
	cluster->requests[0].gpu_scope = GPUS_PER_JOB;
	CHECK_INT(why(cluster, job), VERDICT_BLOCKED);
}

TEST(a_job_over_a_limit_gets_a_change_to_queue_and_one_to_start)
{
	struct cluster *cluster = cluster_create(1);

	cluster_plan(cluster, 0, NOW + HOUR);
	cluster->partition.caps.job[MINUTES] = 240;

	struct job *job = cluster_submit(cluster, 1, 1000, NO_LIMIT);

	job->reason = "PartitionTimeLimit";
	CHECK_INT(why(cluster, job), VERDICT_LIMIT);
	CHECK_TEXT(arguments(job, &diagnosis.to_queue), " TimeLimit=04:00:00");
	CHECK_TEXT(arguments(job, &diagnosis.to_start), " TimeLimit=00:58:00");
}

TEST(nothing_is_proposed_on_a_guess)
{
	struct cluster *cluster = cluster_create(1);
	struct job *job = cluster_submit(cluster, 8, 1000, 60);

	cluster_use(cluster, 0, 4, 0);
	cluster->snapshot.jobs_hidden = true;
	CHECK_INT(why(cluster, job), VERDICT_NO_RESOURCES);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), "none");
	cluster->snapshot.jobs_hidden = false;
	cluster->requests[0].opaque = true;
	why(cluster, job);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), "none");
	cluster->requests[0].opaque = false;
	job->reason = "QOSGrpBillingMinutes";
	CHECK_INT(why(cluster, job), VERDICT_LIMIT);
	CHECK_TEXT(arguments(job, &diagnosis.to_start), "none");
}

static const struct reason *coded(const char *code)
{
	return reason_of(&(struct job){ .reason = code });
}

TEST(reason_codes_have_their_meaning)
{
	CHECK_INT(coded("JobHeldAdmin")->verdict, VERDICT_HELD);
	CHECK_INT(coded("DependencyNeverSatisfied")->verdict, VERDICT_IMPOSSIBLE);
	CHECK_INT(coded("QOSNotAllowed")->verdict, VERDICT_IMPOSSIBLE);
	CHECK_HAS(coded("QOSMaxWallDurationPerJobLimit")->meaning, "QOS allows one job");
	CHECK_HAS(coded("QOSMaxGRESPerUser")->meaning, "user's jobs");
	CHECK_HAS(coded("AssocGrpCPUMinutesLimit")->meaning, "time budget");
	CHECK_HAS(coded("AssocGrpCPURunMinutesLimit")->meaning, "time left");
	CHECK_HAS(coded("AssocMaxJobsLimit")->meaning, "as many jobs");
	CHECK_INT(coded("SomethingNew")->verdict, VERDICT_UNKNOWN);
}

/* Whether the job would start with the changed request and so much more. */
static bool starts_with(struct cluster *cluster, struct job *job, struct request request,
                        uint64_t minutes, uint64_t memory)
{
	request.minutes += minutes;
	request.memory += memory;
	cluster->requests[job->id - 1] = request;
	return why(cluster, job) == VERDICT_UNEXAMINED;
}

TEST(a_proposed_change_fits_and_a_smaller_one_does_not)
{
	unsigned proposed = 0;

	for (int round = 0; round < 1000; round++) {
		struct cluster *cluster = cluster_random(6);
		struct job *job = cluster_submit(cluster, 1 + unit_random(8),
		                                 200 + unit_random(8000), 1 + unit_random(900));
		struct request *asked = &cluster->requests[job->id - 1];

		asked->tasks = asked->min_nodes = asked->max_nodes = 1 + unit_random(3);
		asked->memory_kind = unit_random(2) ? MEMORY_PER_NODE : MEMORY_PER_CPU;
		why(cluster, job);

		struct request before = *asked, after = diagnosis.to_start.request;

		if (diagnosis.to_start.merit <= 0)
			continue;
		proposed++;
		REQUIRE(starts_with(cluster, job, after, 0, 0));
		REQUIRE(after.minutes == before.minutes || !starts_with(cluster, job, after, 1, 0));
		REQUIRE(after.memory == before.memory || !starts_with(cluster, job, after, 0, 1));
	}
	CHECK(proposed > 300);
}
