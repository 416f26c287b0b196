/* Entering a job, in each layout, and refusing whenever that cannot be done. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/array.h"
#include "tests/mock/login.h"

#define SCOPE "/system.slice/slurmstepd.scope"

static void check_refused(const struct outcome *login, const char *reason)
{
	CHECK(login->account == PAM_PERM_DENIED || login->session == PAM_SESSION_ERR);
	CHECK_HAS(login->told, reason);
	CHECK_HAS(login->logged, reason);
}

LOGIN_TEST(a_login_enters_its_job_and_is_told_and_logged_once)
{
	JOB(.id = 7, .cpus = "0-2,8\n");
	const struct outcome *login = LOGIN(0);

	CHECK_INT(login->account, PAM_SUCCESS);
	CHECK_INT(login->session, PAM_SUCCESS);
	CHECK_TEXT(login->cgroup, SCOPE "/job_7/step_extern/user/task_0");
	CHECK_TEXT(login->environment, "SLURM_JOB_ID=7\n");
	CHECK_TEXT(login->told, "This login is in Slurm job 7, with 4 CPUs and 1G of memory.\n");
	CHECK_TEXT(login->logged, "user alice: confined: job 7, with 4 CPUs and 1G of memory\n");
	CHECK_TEXT(LOGIN(.silent = true)->told, "");
}

LOGIN_TEST(every_cgroup_v2_layout_is_entered)
{
	static const struct {
		struct mock_job job;
		const char *leaf;
	} layouts[] = {
		{ { 1, R22_05, .node_index = 3 }, SCOPE "/job_1/step_extern/user/task_3" },
		{ { 2, R24_11, .without_accounting = true },
		  SCOPE "/job_2/step_extern/user/task_special" },
		{ { 3, R24_11, .scope = "/lxc/c1/hpc.slice/n1_slurmstepd.scope" },
		  "/lxc/c1/hpc.slice/n1_slurmstepd.scope/job_3/step_extern/user/task_0" },
		{ { 4, .release = R25_05 }, SCOPE "/job_4/step_extern/user/task_0" },
		{ { 5, .release = R25_11 }, SCOPE "/job_5/step_extern/user/task_0" },
		{ { 6, .release = R26_05 }, SCOPE "/s441MBB6/step_extern/user/task_0" },
		{ { 7, .conduct = ANSWERS_BYTE_BY_BYTE }, SCOPE "/job_7/step_extern/user/task_0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		mock_reset();
		mock_start(layouts[i].job);
		const struct outcome *login = LOGIN(0);

		CHECK_INT(login->session, PAM_SUCCESS);
		CHECK_TEXT(login->cgroup, layouts[i].leaf);
	}
}

LOGIN_TEST(cgroup_v1_is_entered_in_every_hierarchy)
{
	JOB(.id = 7, .release = R22_05, .v1 = true, .cpus = "2-3\n");
	const struct outcome *login = LOGIN(0);

	CHECK_HAS(login->logged, "confined: job 7, with 2 CPUs and 1G");
	CHECK_TEXT(mock_cgroup_of(login->pid, "cgroup/freezer/slurm_node/uid_1000"),
	           "/job_7/step_extern");
	CHECK_HAS(mock_cgroup_of(login->pid, "cgroup/cpuset"), "/job_7/step_extern");
	CHECK_HAS(mock_cgroup_of(login->pid, "cgroup/devices"), "/job_7/step_extern");
	CHECK_HAS(mock_cgroup_of(login->pid, "cgroup/memory"), "/job_7/step_extern/task_0");
	CHECK_HAS(mock_cgroup_of(login->pid, "cgroup/cpu"), "/job_7/step_extern/task_0");
	CHECK_TEXT(mock_cgroup_of(login->pid, "cgroup/systemd"), "/system.slice/slurmd.service");

	mock_reset();
	JOB(.id = 8, .release = R25_05, .v1 = true);
	login = LOGIN(0);
	CHECK_INT(login->session, PAM_SUCCESS);
	CHECK_HAS(mock_cgroup_of(login->pid, "cgroup/devices"), "/job_8/step_extern");
	CHECK_TEXT(mock_cgroup_of(login->pid, "cgroup/systemd"), "/system.slice/slurmd.service");
}

LOGIN_TEST(one_failed_v1_controller_refuses_the_login)
{
	JOB(.id = 7, .v1 = true, .without_accounting = true);
	CHECK_INT(LOGIN(0)->session, PAM_SUCCESS);
	REQUIRE(unlink("cgroup/devices/slurm_node/uid_1000/job_7/step_extern/cgroup.procs") == 0);
	check_refused(LOGIN(0), "cannot enter job 7: cannot move into");
}

LOGIN_TEST(a_user_without_a_job_is_refused_by_either_phase)
{
	JOB(.id = 7, .bobs = true);
	const struct outcome *login = LOGIN(.settings = "HelpLine=\"请联系 100%s \\#hpc\"");

	CHECK_INT(login->account, PAM_PERM_DENIED);
	check_refused(login, "you have no job running on");
	CHECK_HAS(login->told, ".\n请联系 100%s #hpc\n");
	CHECK_INT(LOGIN(.skip_account = true)->session, PAM_SESSION_ERR);
	CHECK_INT(LOGIN(.skip_account = true, .user = "bob")->session, PAM_SUCCESS);
	CHECK_INT(LOGIN(.user = "nobody-at-all")->account, PAM_USER_UNKNOWN);
}

LOGIN_TEST(a_job_that_cannot_be_entered_is_refused_with_the_reason)
{
	static const struct {
		struct mock_job job;
		const char *reason;
	} cases[] = {
		{ { 1, .suspended = true }, "is suspended" },
		{ { 2, .suspended = true, .v1 = true }, "is suspended" },
		{ { 3, .conduct = IS_ENDING }, "is ending" },
		{ { 4, .conduct = KEEPS_STARTING }, "is still starting" },
		{ { 5, .without_cgroup = true }, "has no cgroup" },
		{ { 6, .conduct = KERNEL_IGNORES_MOVE }, "the kernel left the login in '/user" },
		{ { 7, R26_05, .conduct = KERNEL_IGNORES_MOVE }, "the kernel left the login" },
		{ { 8, .conduct = ENDS_DURING_ENTRY }, "is ending" },
		{ { 9, .conduct = STALLS_DURING_ENTRY }, "no answer from its slurmstepd" },
		{ { 10, .bad_namespace = true }, "cannot join its namespaces: Invalid argument" },
		{ { 11, R26_05, .bad_namespace = true }, "cannot join its namespaces: Invalid" },
		{ { 12, .conduct = STOPPED }, "no job of yours answered" },
		{ { 13, .conduct = SPEAKS_GARBAGE }, "no job of yours answered" },
		{ { 14, .conduct = CRASHED }, "you have no job running" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		mock_reset();
		mock_start(cases[i].job);
		check_refused(LOGIN(.settings = "Timeout=2"), cases[i].reason);
	}
}

LOGIN_TEST(a_refused_login_leaves_the_ending_job)
{
	JOB(.id = 7, .conduct = ENDS_DURING_ENTRY);
	CHECK_TEXT(mock_cgroup_of(LOGIN(0)->pid, "cgroup/user.slice"), "/session-1.scope");
}

LOGIN_TEST(no_folder_or_file_is_made_in_slurms_tree)
{
	JOB(.id = 7, .without_accounting = true);
	REQUIRE(unlink("cgroup" SCOPE "/job_7/step_extern/user/task_special/cgroup.procs") == 0);
	check_refused(LOGIN(0), "cannot move into");
	CHECK(rmdir("cgroup" SCOPE "/job_7/step_extern/user/task_special") == 0);
	CHECK(access("cgroup" SCOPE "/job_7/step_extern/user/task_0", F_OK) != 0);
}

LOGIN_TEST(a_login_is_found_after_one_with_a_longer_pid)
{
	JOB(.id = 7);
	unit_write("cgroup" SCOPE "/job_7/step_extern/user/task_0/cgroup.procs", "123456789");
	CHECK_HAS(LOGIN(0)->cgroup, "/job_7/");
}

/* Holds up whoever next opens the file for writing, as a busy kernel holds up a move. */
static pid_t delay_writer(const char *path, unsigned seconds)
{
	sigset_t broken;
	int ready[2], signal_number;
	char byte;

	REQUIRE(pipe(ready) == 0);
	pid_t pid = fork();

	if (pid == 0) {
		sigemptyset(&broken);
		sigaddset(&broken, SIGIO);
		sigprocmask(SIG_BLOCK, &broken, NULL);
		if (fcntl(open(path, O_RDONLY), F_SETLEASE, F_RDLCK) != 0)
			_exit(1);
		close(ready[1]);
		alarm(60);
		sigwait(&broken, &signal_number);
		_exit((int)sleep(seconds));
	}
	close(ready[1]);
	REQUIRE(pid > 0 && read(ready[0], &byte, 1) == 0);
	close(ready[0]);
	return pid;
}

LOGIN_TEST(a_slow_move_does_not_use_up_the_timeout)
{
	int status;

	JOB(.id = 7, .conduct = ANSWERS_BYTE_BY_BYTE);
	pid_t kernel =
		delay_writer("cgroup" SCOPE "/job_7/step_extern/user/task_0/cgroup.procs", 2);

	CHECK_INT(LOGIN(0)->session, PAM_SUCCESS);
	CHECK(waitpid(kernel, &status, 0) == kernel && status == 0);
}

LOGIN_TEST(a_starting_job_is_waited_for)
{
	JOB(.id = 7, .conduct = STARTS_SOON);
	CHECK_HAS(LOGIN(0)->cgroup, "/job_7/");
}

LOGIN_TEST(broken_steps_keep_nobody_out_of_a_job_that_answers)
{
	static const enum conduct conducts[] = { STOPPED, CRASHED, SPEAKS_GARBAGE, IS_ENDING,
		                                 KEEPS_STARTING };

	for (uint32_t i = 0; i < ARRAY_SIZE(conducts); i++)
		JOB(.id = i + 1, .conduct = conducts[i], .cpus = "0-7");
	JOB(.id = 8, .suspended = true, .cpus = "0-7");
	JOB(.id = 9);
	/* More logins than the stopped step's queue of connections holds. */
	for (int i = 0; i < 11; i++)
		CHECK_HAS(LOGIN(.settings = "Timeout=2")->cgroup, "/job_9/");
}

LOGIN_TEST(a_job_that_ends_during_entry_gives_way_to_the_next)
{
	JOB(.id = 7, .conduct = ENDS_DURING_ENTRY, .cpus = "0-7", .without_accounting = true);
	JOB(.id = 8, .v1 = true);
	CHECK_TEXT(LOGIN(0)->environment, "SLURM_JOB_ID=8\n");
}

LOGIN_TEST(more_jobs_than_are_asked_at_once_are_all_heard)
{
	for (uint32_t id = 1; id <= 600; id++)
		JOB(.id = id, .release = R26_05, .bobs = id % 200, .cpus = id == 400 ? "0-1" : "0");
	const struct outcome *login = LOGIN(.settings = "Timeout=60");

	CHECK_TEXT(login->environment, "SLURM_JOB_ID=400\n");
	CHECK_HAS(login->told, " 200");
	CHECK_HAS(login->told, " 600");
}

LOGIN_TEST(the_spool_folder_comes_from_slurm_conf_or_the_settings)
{
	char here[256], setting[PATH_MAX + 64];

	REQUIRE(getcwd(here, sizeof(here)));
	JOB(.id = 7, .spool = "nodes/other-name/d");
	unit_write("slurm.conf", "half an edit\nInclude more.conf\n");
	unit_write("more.conf", "slurmdspooldir = %s/nodes/%%n/d\n", here);
	CHECK_HAS(LOGIN(0)->cgroup, "/job_7/");

	unit_write("slurm.conf", "SlurmdSpoolDir=%s/gone\n", here);
	check_refused(LOGIN(.settings = "NoJob=admit"), "/gone is missing");
	snprintf(setting, sizeof(setting), "SlurmConf=%s/none SpoolDir=%s/nodes/%%h/d", here, here);
	CHECK_HAS(LOGIN(.settings = setting)->cgroup, "/job_7/");
}

LOGIN_TEST(x11_and_namespaces_follow_the_settings)
{
	JOB(.id = 7, .display = 12, .bad_namespace = true);
	CHECK_TEXT(LOGIN(.settings = "JoinNamespaces=no")->environment,
	           "SLURM_JOB_ID=7\nDISPLAY=localhost:12.0\nXAUTHORITY=/tmp/.Xauthority-mock\n");
	CHECK_TEXT(LOGIN(.settings = "JoinNamespaces=no X11=no")->environment, "SLURM_JOB_ID=7\n");
}

LOGIN_TEST(ulimit_pam_adopt_is_applied_where_slurm_would)
{
	JOB(.id = 7);
	CHECK(LOGIN(0)->resident_limit == RLIM_INFINITY);
	unit_write("slurm.conf", "SlurmdSpoolDir=spool\nLaunchParameters=a,ulimit_pam_adopt\n");
	CHECK_INT(LOGIN(0)->resident_limit, 1 << 30);
#ifndef __SANITIZE_ADDRESS__
	unit_write("slurm.conf",
	           "SlurmdSpoolDir=spool LaunchParameters=ulimit_pam_adopt VSizeFactor=150");
	CHECK_INT(LOGIN(0)->virtual_limit, 3 << 29);
#endif
	mock_reset();
	JOB(.id = 8, .release = R22_05);
	CHECK(LOGIN(0)->resident_limit == RLIM_INFINITY);
}

LOGIN_TEST(a_running_user_manager_that_cannot_be_restarted_refuses_the_login)
{
	char invocation[64];

	JOB(.id = 7);
	snprintf(invocation, sizeof(invocation), "run/systemd/units/invocation:user@%u.service",
	         mock_alice());
	unit_write("run/systemd/units/invocation:user@0.service", "\n");
	CHECK_INT(LOGIN(0)->session, PAM_SUCCESS);
	REQUIRE(symlink("an-id", invocation) == 0);
	check_refused(LOGIN(0), "would let the login out of its job (cannot");
	CHECK_INT(LOGIN(.settings = "UserManager=stock")->session, PAM_SUCCESS);
}
