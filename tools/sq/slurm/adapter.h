/* What the files of the libslurm adapter share. */
#pragma once

/* From 26.05, keeps the calls that take a job id and not a step id. */
#define SLURM_BACKWARD_COMPAT

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>

#include "tools/sq/load.h"

/* Says why the last call to libslurm failed, and returns false. */
bool rpc_failed(struct error *err);

static inline uint64_t limit32(uint32_t value)
{
	return value == INFINITE || value == NO_VAL ? NO_LIMIT : value;
}

/* Whose jobs the advice is for. Account and QOS are NULL without accounting. */
struct identity {
	uid_t uid;
	const char *user, *account, *qos;
	const char *accounts; /* the account and those above it */
	bool is_caller;
};

/* nodes.c */
bool nodes_fetch(struct snapshot *snapshot, const slurm_conf_t *conf, bool all, struct error *err);
/* Leaves out names that are not known; *unknown, unless NULL, gets the first of them. */
int32_t *nodes_named(const struct snapshot *snapshot, const char *hostlist, char **unknown);

/* partitions.c */
/*
 * Partitions load on a second thread while something else does. The waiting is passed whether that
 * other load succeeded, and returns whether both did.
 */
void partitions_request(bool all);
bool partitions_await(struct snapshot *snapshot, bool so_far, struct error *err);
const partition_info_t *partition_info(size_t index);
void partition_set_rules(struct partition *partition, const partition_info_t *info,
                         const slurm_conf_t *conf, const struct identity *who);
bool partition_admits(const partition_info_t *info, const struct identity *who);
bool groups_have_caller(const char *groups);

/* jobs.c */
bool jobs_fetch(job_info_msg_t **reply, bool all, struct error *err);
void jobs_convert(struct snapshot *snapshot, const job_info_msg_t *reply);

/* request.c */
struct request *request_convert(const slurm_job_info_t *info, const slurm_conf_t *conf);

/* limits.c */
bool limits_fetch(struct identity *who, assoc_mgr_info_msg_t **reply, struct error *err);
/* Who, or if the partition admits only another of their accounts or QOS, that one, noted there. */
struct identity identity_admitted(struct partition *partition, const partition_info_t *info,
                                  const assoc_mgr_info_msg_t *reply, const struct identity *who);
void limits_apply(struct partition *partition, const char *partition_qos,
                  const assoc_mgr_info_msg_t *reply, const struct identity *who);

/* Slurm 25.11 renamed these bits. */
#ifndef CR_MEMORY
#define CR_CORE SELECT_CORE
#define CR_MEMORY SELECT_MEMORY
#define CR_ONE_TASK_PER_CORE SELECT_ONE_TASK_PER_CORE
#endif
