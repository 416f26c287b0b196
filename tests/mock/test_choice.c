/* Which job a login gets, and who needs none. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/array.h"
#include "common/file.h"
#include "tests/mock/login.h"

#define FROM_A_NODE "10.0.0.1 40000 10.0.0.2 22"

static void start_three(void)
{
	JOB(.id = 11, .cpus = "0");
	JOB(.id = 12, .cpus = "1-4");
	JOB(.id = 13, .cpus = "5,7");
	JOB(.id = 14, .cpus = "8-15", .bobs = true);
}

static char *manual_page(const char *name)
{
	char path[PATH_MAX];
	struct error err;

	REQUIRE(file_join(path, getenv("top_srcdir"), name));
	char *page = file_read_text(path, 1 << 20, &err);

	REQUIRE(page);
	return page;
}

static void write_scontrol(const char *body)
{
	unit_write("scontrol", "#!/bin/sh\n%s\n", body);
	REQUIRE(chmod("scontrol", 0755) == 0);
}

LOGIN_TEST(most_cpus_wins_or_the_newest_by_setting)
{
	start_three();
	const struct outcome *login = LOGIN(0);

	CHECK_HAS(login->cgroup, "/job_12/");
	char *page = manual_page("docs/logins.md");

	CHECK_HAS(login->told, "jobs here: 11 13. To pick");
	CHECK_HAS(page, login->told);
	CHECK_HAS(page, login->logged);
	free(page);
	CHECK_HAS(LOGIN(.settings = "Choose=newest")->cgroup, "/job_13/");
	REQUIRE(utimensat(AT_FDCWD, "spool/node_a_11.4294967292",
	                  (struct timespec[]){ { 0, 0 }, { time(NULL) + 9, 0 } }, 0) == 0);
	CHECK_HAS(LOGIN(.settings = "Choose=newest")->cgroup, "/job_11/");
}

LOGIN_TEST(the_users_file_picks_only_among_her_own_jobs)
{
	static const char *const spellings[] = { "11", "11\n", "\ufeff 11\r\n", "11;cluster\n",
		                                 "11 # mine" };

	start_three();
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		unit_write("alice/.ssh/slurm-job", "%s", spellings[i]);
		CHECK_HAS(LOGIN(0)->cgroup, "/job_11/");
	}
	unit_write("alice/.ssh/slurm-job", "14\n");
	const struct outcome *login = LOGIN(0);

	CHECK_HAS(login->cgroup, "/job_12/");
	CHECK_HAS(login->told, "names job 14, which is not running here");
	unit_write("alice/.ssh/slurm-job", "11_3\n");
	CHECK_HAS(LOGIN(0)->cgroup, "/job_12/");
}

LOGIN_TEST(the_users_file_is_read_with_her_rights_and_never_waited_for)
{
	start_three();
	unit_write("alice/.ssh/slurm-job", "11\n");
	REQUIRE(chmod("alice/.ssh/slurm-job", 0) == 0);
	CHECK_HAS(LOGIN(0)->cgroup, "/job_12/");
	REQUIRE(unlink("alice/.ssh/slurm-job") == 0 && mkfifo("alice/.ssh/slurm-job", 0666) == 0);
	CHECK_HAS(LOGIN(0)->cgroup, "/job_12/");
}

LOGIN_TEST(the_calling_job_comes_first_if_it_is_the_users)
{
	start_three();
	unit_write("alice/.ssh/slurm-job", "11\n");
	write_scontrol("[ \"$*\" = 'callerid " FROM_A_NODE " 4' ] && echo 13 node1");
	CHECK_HAS(LOGIN(.connection = FROM_A_NODE, .settings = "Timeout=30")->cgroup, "/job_13/");
	write_scontrol("[ \"$*\" = 'callerid fd00::1 1 fd00::2 22 6' ] && echo 13 node1");
	CHECK_HAS(LOGIN(.connection = "fd00::1 1 fd00::2 22", .settings = "Timeout=30")->cgroup,
	          "/job_13/");
	write_scontrol("echo 14 node1");
	CHECK_HAS(LOGIN(.connection = FROM_A_NODE)->cgroup, "/job_11/");
	write_scontrol("exec sleep 100");
	CHECK_HAS(LOGIN(.connection = FROM_A_NODE)->cgroup, "/job_11/");
}

LOGIN_TEST(nobody_is_asked_when_there_is_no_choice)
{
	JOB(.id = 7);
	write_scontrol("touch asked");
	CHECK_INT(LOGIN(.connection = FROM_A_NODE)->session, PAM_SUCCESS);
	CHECK(access("asked", F_OK) != 0);
}

static void check_exempt(const char *settings, const char *key)
{
	const struct outcome *login = LOGIN(.settings = settings);

	CHECK_INT(login->session, PAM_SUCCESS);
	CHECK_HAS(login->logged, key);
	CHECK_TEXT(login->cgroup, "");
	CHECK_INT(LOGIN(.settings = settings, .user = "alic")->account, PAM_PERM_DENIED);
}

LOGIN_TEST(each_exemption_covers_only_whom_it_names)
{
	char here[256], setting[PATH_MAX + 32];

	check_exempt("ExemptUsers=x, alice\nexemptusers=y", "admitted unconfined: ExemptUsers");
	check_exempt("ExemptGroups=\"wheel, hpc admins\"", "ExemptGroups");
	snprintf(setting, sizeof(setting), "ExemptUIDsBelow=%u", mock_alice() + 1);
	check_exempt(setting, "ExemptUIDsBelow");

	REQUIRE(getcwd(here, sizeof(here)));
	snprintf(setting, sizeof(setting), "ExemptFile=%s/names", here);
	CHECK_HAS(LOGIN(.settings = setting)->logged, "ExemptFile exempts nobody: cannot read");
	unit_write("names", "\ufeff# alic\r\n\r\n  alice \r\n");
	check_exempt(setting, "ExemptFile");
	REQUIRE(chmod("names", 0666) == 0);
	CHECK_INT(LOGIN(.settings = setting)->account, PAM_PERM_DENIED);
}

LOGIN_TEST(broken_settings_refuse_everyone_but_root)
{
	static const char *const cases[][2] = {
		{ "\nExemptUser=alice",
		  "settings:3: unknown key 'ExemptUser'; did you mean ExemptUsers?" },
		{ "Mode=log Choose=best", "settings:2: Choose: 'best' is neither cpus nor newest" },
		{ "ExemptUsers=alice bob", "settings:2: expected Key=Value, found 'bob'" },
		{ "ExemptFile=names", "not an absolute path" },
		{ "Timeout=0", "not from 1 to 60" },
	};

	JOB(.id = 7);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct outcome *login = LOGIN(.settings = cases[i][0]);

		CHECK_INT(login->account, PAM_PERM_DENIED);
		CHECK_HAS(login->logged, cases[i][1]);
		CHECK_HAS(login->told, "settings are broken");
		CHECK_INT(LOGIN(.settings = cases[i][0], .user = "root")->session, PAM_SUCCESS);
	}
	CHECK_HAS(LOGIN(.argument = "action_no_jobs=ignore")->logged, "unknown argument");
	REQUIRE(chmod("settings", 0666) == 0);
	CHECK_HAS(LOGIN(0)->logged, "can be written by anyone");
}

LOGIN_TEST(admitting_without_a_job_needs_certainty_that_there_is_none)
{
	JOB(.id = 1, .bobs = true);
	JOB(.id = 2, .conduct = IS_ENDING);
	CHECK_TEXT(LOGIN(.settings = "NoJob=admit")->logged,
	           "user alice: admitted unconfined: NoJob=admit\n");
	CHECK_HAS(LOGIN(.settings = "NoJob=admit", .user = "bob")->cgroup, "/job_1/");
	JOB(.id = 3, .suspended = true);
	CHECK_INT(LOGIN(.settings = "NoJob=admit")->account, PAM_PERM_DENIED);
	mock_reset();
	JOB(.id = 4, .conduct = STOPPED);
	CHECK_INT(LOGIN(.settings = "NoJob=admit Timeout=1")->account, PAM_PERM_DENIED);
}

LOGIN_TEST(log_mode_changes_nothing_and_says_what_it_would_do)
{
	JOB(.id = 7);
	const struct outcome *login = LOGIN(.settings = "Mode=log");

	CHECK_INT(login->session, PAM_SUCCESS);
	CHECK_TEXT(login->cgroup, "");
	CHECK_TEXT(login->environment, "");
	CHECK_TEXT(login->told, "");
	CHECK_TEXT(login->logged,
	           "user alice: would be confined: job 7, with 1 CPU and 1G of memory\n");

	login = LOGIN(.settings = "Mode=log", .user = "eve\x1b[2J");
	CHECK_INT(login->session, PAM_SUCCESS);
	CHECK_TEXT(login->told, "");
	CHECK_HAS(login->logged, "user eve?[2J: would be ");
}

LOGIN_TEST(the_template_loads_with_every_line_switched_on)
{
	char path[PATH_MAX], line[256], settings[4096] = "", *end = settings;

	snprintf(path, sizeof(path), "%s/conf/slurm_cgroup.conf", getenv("top_srcdir"));
	FILE *template = fopen(path, "re");

	REQUIRE(template);
	while (fgets(line, sizeof(line), template))
		end = stpcpy(end, line + (line[0] == '#' && line[1] >= 'A'));
	fclose(template);
	CHECK_HAS(LOGIN(.settings = settings, .user = "admin2")->logged, "unconfined: Exempt");
}

LOGIN_TEST(each_setting_that_replaces_an_option_of_pam_slurm_adopt_loads)
{
	char *page = manual_page("docs/from-pam-slurm-adopt.md"), key[32], value[32], setting[80];
	int count = 0;

	JOB(.id = 7);
	for (const char *cell = page; (cell = strstr(cell + 1, " | `"));) {
		if (sscanf(cell, " | `%31[A-Za-z0-9]=%31[^`]", key, value) != 2)
			continue;
		snprintf(setting, sizeof(setting), "%s=%s", key,
		         strcmp(value, "F") != 0 ? value : "/none");
		CHECK_INT(LOGIN(.settings = setting)->session, PAM_SUCCESS);
		count++;
	}
	CHECK(count >= 7);
	free(page);
}
