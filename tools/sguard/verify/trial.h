/* One run of "sguard verify": Slurm's commands and ssh, as a user would type them. */
#pragma once

#include "tools/sguard/verify/child.h"
#include "tools/sguard/verify/judge.h"

/* How long any one step may take. */
enum { PATIENCE_SECONDS = 60 };

struct request {
	const char *node;
	const char *partition, *account, *qos, *reservation; /* each may be NULL */
	unsigned wait_seconds;
	const char *exemption; /* the key that exempts the user, if the node is this machine */
};

struct trial {
	struct request request;
	struct runner runner;
	struct node node;
	char name[48]; /* of our jobs, and of no others */
	struct child job, login;
};

/* Looks the node up and chooses its partition. */
bool trial_begin(struct trial *trial, struct error *err);

/*
 * Submits a job with no time limit, reads the limit that it got and cancels it. Either way,
 * said is left with sbatch's words.
 */
bool trial_submit_untimed(struct trial *trial, uint32_t *minutes, struct error *said);

/* Each starts a shell that knows the functions of probe.sh. */
bool trial_start_job(struct trial *trial, struct error *err);
bool trial_log_in(struct trial *trial, struct error *err);

/* What the running job was given. */
bool trial_job_memory(const struct trial *trial, uint64_t *megabytes, struct error *err);

/* Runs a command in such a shell. Its output is then in shell->reply. */
enum hearing trial_ask(struct child *shell, const char *command);

/* Lets the job finish, and waits until Slurm has cleaned up after it. */
bool trial_end_job(struct trial *trial, struct error *err);

/* Removes whatever is left, even after an interrupt. */
bool trial_clean_up(struct trial *trial, struct error *err);
