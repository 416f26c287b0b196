/* A mock compute node in the test's folder: spool/, cgroup/, proc/ and a process for each step. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum release { R22_05 = 38, R23_02, R24_11 = 42, R25_05, R25_11, R26_05 };

enum conduct {
	ANSWERS,
	STOPPED,
	CRASHED,
	SPEAKS_GARBAGE,
	ANSWERS_BYTE_BY_BYTE,
	STARTS_SOON,
	KEEPS_STARTING,
	IS_ENDING,
	ENDS_DURING_ENTRY,
	STALLS_DURING_ENTRY,
	KERNEL_IGNORES_MOVE,
};

/* Zeroes give alice a running job with one CPU and 1 GB, on Slurm 24.11 and cgroup v2. */
struct mock_job {
	uint32_t id;
	enum release release;
	enum conduct conduct;
	bool bobs, v1, suspended, without_cgroup, without_accounting;
	const char *cpus;
	const char *scope; /* the cgroup that holds the jobs */
	const char *spool;
	uint32_t node_index;
	int32_t display;
	bool bad_namespace; /* hands over a descriptor that is no namespace */
};

void mock_start(struct mock_job job);
/* Ends the steps of the last test. */
void mock_reset(void);

/*
 * Plays the kernel: empties each cgroup.procs. They are plain files, in which a shorter pid would
 * leave the last digits of the one before.
 */
void mock_forget_logins(void);
/* Plays the kernel: shows in proc/PID/cgroup the cgroup.procs files that have the pid. */
void mock_show_moves(pid_t pid, bool v1);
/* The first cgroup.procs below that folder which has the pid, without that folder; or "". */
const char *mock_cgroup_of(pid_t pid, const char *folder);

/* A step's main loop. It keeps the step's files under cgroup/ in job_path. */
_Noreturn void mock_serve(int listener, const struct mock_job *job, const char *job_path);

uid_t mock_alice(void);
