#include <stdio.h>
#include <unistd.h>

#include "tests/unit/unit.h"
#include "tools/sguard/strays/places.h"
#include "tools/sguard/strays/process.h"

#define SCOPE "/system.slice/node1_slurmstepd.scope"

TEST(no_process_name_shifts_the_figures)
{
	for (int round = 0; round < 2000; round++) {
		static const char letters[] = "() 1\nS";
		struct process process;
		char name[16] = "", text[256];

		for (size_t i = 0, length = unit_random(sizeof(name)); i < length; i++)
			name[i] = letters[unit_random(sizeof(letters) - 1)];
		snprintf(
			text, sizeof(text),
			"42 (%s) S 7 42 42 0 -1 4194304 9 0 0 0 100 23 5 5 20 0 1 0 555 8192 77 0\n",
			name);
		REQUIRE(process_parse_stat(text, &process));
		CHECK_TEXT(process.name, name);
		CHECK(process.pid == 42 && process.parent == 7 && process.cpu_ticks == 123);
		CHECK(process.start_ticks == 555 && process.resident_pages == 77);
	}
}

TEST(a_live_process_is_read_and_a_missing_one_is_not)
{
	struct process process;
	char command[512];

	REQUIRE(process_read(getpid(), &process));
	CHECK(process.uid == getuid() && process.parent == getppid() && process.resident_pages > 0);
	process_command(&process, command, sizeof(command));
	CHECK_HAS(command, "test_strays");
	CHECK(!process_read(-1, &process));
	CHECK(!process_parse_stat("42 (cut) S 7 42", &process));
}

TEST(a_v2_job_has_any_name_and_a_live_slurmstepd)
{
	unit_write("tree" SCOPE "/s441MBB8XNT100/step_extern/slurm/cgroup.procs", "17\n");
	unit_write("tree" SCOPE "/job_2/step_extern/slurm/cgroup.procs", "%s", "");
	unit_write("tree" SCOPE "/job_2/step_extern/user/cgroup.procs", "18\n");
	unit_write("tree/other.scope/job_3/step_0/slurm/cgroup.procs", "19\n");

	CHECK(place_is_job("tree", SCOPE "/s441MBB8XNT100", geteuid()));
	CHECK(!place_is_job("tree", SCOPE "/job_2", geteuid()));
	CHECK(!place_is_job("tree", "/other.scope/job_3", geteuid()));
	CHECK(!place_is_job("tree", SCOPE, geteuid()));
	CHECK(!place_is_job("tree", "", geteuid()));
}

TEST(a_tree_that_a_user_made_holds_no_jobs)
{
	unit_write("tree" SCOPE "/job_1/step_0/slurm/cgroup.procs", "17\n");
	unit_write("tree/slurm/uid_7/job_1/cgroup.procs", "17\n");

	CHECK(place_is_job("tree", "/slurm/uid_7/job_1", geteuid()));
	CHECK(!place_is_job("tree", "/slurm/uid_7/job_1", geteuid() + 1));
	CHECK(!place_is_job("tree", SCOPE "/job_1", geteuid() + 1));
}

TEST(a_v1_job_is_told_by_its_path)
{
	CHECK_INT(place_v1_job_length("/slurm_n1/uid_7/job_12/step_0"), 22);
	CHECK_INT(place_v1_job_length("/slurm/uid_7"), 0);
	CHECK_INT(place_v1_job_length("/slurmd.service/uid_7/job_12"), 0);
	CHECK_INT(place_v1_job_length("/uid_7/job_12"), 0);
}

TEST(only_systemds_own_places_hold_a_user_manager)
{
	CHECK(place_is_user_manager("/user.slice/user-7.slice/user@7.service"));
	CHECK(place_is_user_manager("/user.slice/user-7.slice/user@7.service/init.scope"));
	CHECK(!place_is_user_manager("/user.slice/user-7.slice/user@7.service/a/init.scope"));
	CHECK(!place_is_user_manager("/user.slice/user-7.slice/user@7.service/user@7.service"));
}
