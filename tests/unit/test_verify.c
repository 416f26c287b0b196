#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/array.h"
#include "common/units.h"
#include "tests/unit/unit.h"
#include "tools/sguard/verify/child.h"
#include "tools/sguard/verify/judge.h"

#define SCOPE "0::/system.slice/node1_slurmstepd.scope"
#define V1(memory, cpuset)                                                                         \
	"9:cpu,cpuacct:/user.slice 7:memory:" memory " 3:cpuset:" cpuset " 1:name=systemd:/a 0::/a "

static struct verdict verdict;

static struct node node_from(const char *line)
{
	struct node node;

	REQUIRE(node_parse(line, &node));
	return node;
}

TEST(a_node_is_read_from_sinfo)
{
	struct node node =
		node_from("main* gpu-01 64 2 7-00:00:00 n/a up shard:8,gpu:a100:4(S:0,1)");

	CHECK_TEXT(node.partition, "main");
	CHECK_TEXT(node.host, "gpu-01");
	CHECK_INT(node.cpus, 64);
	CHECK_INT(node.threads_per_core, 2);
	CHECK_INT(node.max_minutes, 7 * 24 * 60);
	CHECK(node.is_default && node.is_up && node.has_gpus && !node.has_default_time);

	node = node_from("old n1 4 1 infinite 30:00 down notgpu:1");
	CHECK_INT(node.max_minutes, MINUTES_UNLIMITED);
	CHECK(!node.is_default && !node.is_up && !node.has_gpus && node.has_default_time);
	CHECK(!node_parse("main n1 0 1 30:00 n/a up (null)", &node));
	CHECK(!node_parse("main n1 4", &node));
}

TEST(a_reply_with_a_number_missing_or_to_spare_is_refused)
{
	unsigned numbers[2];

	CHECK(numbers_parse("1 4", numbers, 2) && numbers[0] == 1 && numbers[1] == 4);
	CHECK(!numbers_parse(" 4", numbers, 2));
	CHECK(!numbers_parse("1 4 4", numbers, 2));
	CHECK(!numbers_parse("-1 4", numbers, 2));
}

TEST(maxtime_or_maxwall_is_a_default_only_if_somebody_chose_it)
{
	static const struct {
		const char *node, *notice, *walls;
		uint32_t minutes;
		enum outcome outcome;
	} cases[] = {
		{ "p n 4 1 1:00:00 n/a up x", "", "", 59, PASSED },
		{ "p n 4 1 1:00:00 n/a up x", "", NULL, 60, FAILED },
		{ "p n 4 1 1:00:00 n/a up x", "sbatch: applied --time=01:00:00", NULL, 60, PASSED },
		{ "p n 4 1 1:00:00 1:00:00 up x", "", NULL, 60, PASSED },
		{ "p n 4 1 infinite infinite up x", "--time", NULL, MINUTES_UNLIMITED, FAILED },
		{ "p n 4 1 infinite n/a up x", "", " 600  60 ", 60, FAILED },
		{ "p n 4 1 infinite n/a up x", "", " 600  160 ", 60, PASSED },
		{ "p n 4 1 infinite n/a up x", "", "unknown", 60, SKIPPED },
		{ "p n 4 1 infinite n/a up x", "", NULL, 60, SKIPPED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct node node = node_from(cases[i].node);

		judge_time(&verdict, &node, cases[i].minutes, cases[i].notice, cases[i].walls);
		CHECK_INT(verdict.outcome, cases[i].outcome);
	}
}

TEST(a_refusal_counts_only_if_it_blames_the_time_limit)
{
	CHECK(refusal_is_for_time("sbatch: error: Requested time limit is invalid"));
	CHECK(refusal_is_for_time("sbatch: error: add --time"));
	CHECK(!refusal_is_for_time("sbatch: applied --time=01:00:00 sbatch: error: Job violates "
	                           "accounting/QOS policy (job submit limit, user's size and/or "
	                           "time limits)"));
}

TEST(a_job_may_reach_its_whole_cores_and_no_more)
{
	static const struct {
		unsigned slurm_cpus, threads, allocated, reached, online;
		enum outcome outcome;
	} cases[] = {
		{ 4, 1, 1, 1, 4, PASSED },    { 4, 1, 1, 2, 4, FAILED },
		{ 64, 2, 2, 2, 64, PASSED },  { 64, 2, 1, 2, 64, PASSED },
		{ 32, 2, 1, 2, 64, PASSED },  { 32, 2, 1, 4, 64, FAILED },
		{ 64, 2, 2, 62, 64, FAILED }, { 4, 1, 4, 4, 4, SKIPPED },
		{ 4, 1, 0, 1, 4, SKIPPED },   { 128, 1, 1, 2, 2, FAILED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct node node = { .cpus = cases[i].slurm_cpus,
			             .threads_per_core = cases[i].threads };

		judge_cpus(&verdict, &node, cases[i].allocated, cases[i].reached, cases[i].online);
		CHECK_INT(verdict.outcome, cases[i].outcome);
	}
}

TEST(gpus_that_could_not_be_tried_never_pass)
{
	static const struct {
		unsigned allocated;
		struct gpu_files files;
		enum outcome own, other;
	} cases[] = {
		{ 1, { 1, 7, 8 }, PASSED, PASSED },   { 1, { 2, 6, 8 }, PASSED, FAILED },
		{ 1, { 0, 7, 8 }, FAILED, SKIPPED },  { 1, { 1, 0, 1 }, PASSED, SKIPPED },
		{ 1, { 0, 0, 0 }, SKIPPED, SKIPPED }, { 0, { 1, 1, 2 }, SKIPPED, FAILED },
		{ 1, { 1, 0, 2 }, SKIPPED, SKIPPED }, { 1, { 1, 6, 8 }, SKIPPED, SKIPPED },
		{ 1, { 7, 0, 8 }, SKIPPED, FAILED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		judge_own_gpu(&verdict, cases[i].allocated, cases[i].files);
		CHECK_INT(verdict.outcome, cases[i].own);
		judge_other_gpu(&verdict, cases[i].allocated, cases[i].files);
		CHECK_INT(verdict.outcome, cases[i].other);
	}
}

TEST(only_a_kill_proves_the_memory_limit)
{
	for (unsigned status = 0; status < 256; status++) {
		judge_memory(&verdict, 256, 512, status);
		CHECK_INT(verdict.outcome, status == 137 ? PASSED : status == 0 ? FAILED : SKIPPED);
	}
}

TEST(a_login_must_be_in_the_job_in_every_hierarchy_that_has_it)
{
	static const char v2[] = SCOPE "/job_1/step_0/user/task_0 ";
	static const char v1[] = V1("/slurm/uid_7/job_1/step_0", "/slurm/uid_7/job_1/step_0");
	static const struct {
		const char *job, *login;
		enum outcome outcome;
	} cases[] = {
		{ v2, SCOPE "/job_1/step_extern/user/task_0 ", PASSED },
		{ v2, SCOPE "/job_12/step_extern/user/task_0 ", SKIPPED },
		{ v2, "0::/user.slice/user-7.slice/session-1.scope ", FAILED },
		{ v2, "", SKIPPED },
		{ "0::/system.slice/slurmd.service ", "0::/system.slice/slurmd.service ", FAILED },
		{ v1, V1("/slurm/uid_7/job_1/step_extern", "/slurm/uid_7/job_1/step_extern"),
		  PASSED },
		{ v1, V1("/user.slice", "/slurm/uid_7/job_1/step_extern"), FAILED },
		{ V1("/slurm/uid_7/job_1/step_0", "/"), V1("/slurm/uid_7/job_1/step_extern", "/"),
		  PASSED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		judge_login(&verdict, cases[i].job, cases[i].login);
		CHECK_INT(verdict.outcome, cases[i].outcome);
	}
}

TEST(a_manager_that_could_not_be_tried_never_passes)
{
	static const struct {
		const char *reply;
		enum outcome outcome;
	} cases[] = {
		{ "fenced", PASSED },      { "masked", PASSED },
		{ "down", SKIPPED },       { "unreachable", SKIPPED },
		{ "unrunnable", SKIPPED }, { "0::/user.slice/user@7.service/a.service ", FAILED },
		{ "absent", SKIPPED },     { SCOPE "/job_1/step_extern/user/a.service ", PASSED },
		{ "silent", SKIPPED },     { "", SKIPPED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		judge_manager(&verdict, SCOPE "/job_1/step_0/user/task_0 ", cases[i].reply);
		CHECK_INT(verdict.outcome, cases[i].outcome);
	}
}

TEST(a_refusal_by_pam_fails_and_a_missing_key_skips)
{
	judge_no_login(&verdict, "no job here. Connection closed by 10.0.0.1 port 22");
	CHECK_INT(verdict.outcome, FAILED);
	judge_no_login(&verdict, "alice@n1: Permission denied (publickey).");
	CHECK_INT(verdict.outcome, SKIPPED);
	judge_no_login(&verdict, "kex_exchange_identification: Connection closed by remote host");
	CHECK_INT(verdict.outcome, SKIPPED);
}

static void start_shell(struct child *child, const char *script, int interrupt)
{
	const struct runner runner = { getpwuid(getuid()), interrupt };
	struct error err;

	REQUIRE(runner.user);
	REQUIRE(child_start(child, &runner, (const char *[]){ "sh", "-c", script, NULL }, &err));
}

TEST(replies_are_found_among_any_chatter)
{
	for (int round = 0; round < 30; round++) {
		unsigned noise =
			round % 2 ? unit_random(3 * REPLY_MAX) : REPLY_MAX - (unsigned)round;
		struct child child;
		char script[160];

		snprintf(
			script, sizeof(script),
			"head -c %u /dev/zero | tr '\\0' x; echo; printf 'a@sguard one\\r\\n@sguard two'",
			noise);
		start_shell(&child, script, -1);
		CHECK_INT(child_hear(&child, 60), HEARD_REPLY);
		CHECK_TEXT(child.reply, "one");
		CHECK_INT(child_hear(&child, 60), HEARD_REPLY);
		CHECK_TEXT(child.reply, "two");
		CHECK_INT(child_hear(&child, 60), HEARD_END);
		CHECK(child_stop(&child, 60));
	}
}

TEST(a_failed_command_is_quoted_without_its_control_characters)
{
	struct child child;
	struct error err;

	start_shell(&child, "printf 'no\\033[2J\\nway\\n' >&2; exit 1", -1);
	child_explain(&child, child_hear(&child, 60), &err);
	CHECK_TEXT(err.text, "no?[2J way");
	CHECK(!child_stop(&child, 60));
}

TEST(a_child_inherits_no_job_options_and_no_open_files)
{
	int secret = fcntl(STDERR_FILENO, F_DUPFD, 77);
	struct child child;

	REQUIRE(secret == 77);
	setenv("SBATCH_TIMELIMIT", "5", 1);
	setenv("SLURM_CONF", "/kept", 1);
	start_shell(&child,
	            "echo @sguard $SBATCH_TIMELIMIT $SLURM_CONF $(ls /proc/$$/fd | grep -c 77)",
	            -1);
	CHECK(child_stop(&child, 60));
	CHECK_TEXT(child.reply, "/kept 0");
	close(secret);
}

TEST(an_interrupt_ends_the_wait_and_the_stop_ends_the_child)
{
	struct child child;
	int interrupt[2];

	REQUIRE(pipe(interrupt) == 0 && write(interrupt[1], "!", 1) == 1);
	start_shell(&child, "exec sleep 600", interrupt[0]);
	pid_t pid = child.pid;

	CHECK_INT(child_hear(&child, 600), HEARD_NOTHING);
	CHECK(!child_stop(&child, 600));
	CHECK(kill(pid, 0) != 0);
	close(interrupt[0]);
	close(interrupt[1]);
}
