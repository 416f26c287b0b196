/* Between slurmctld's records and the rules' plain structs. The controller's locks are held. */
#pragma once

#include "job_submit_backfill/slurmctld/slurm.h"

#include "job_submit_backfill/rules.h"

/* Who submits what: the context of struct cluster's callbacks. */
struct applicant {
	const job_desc_msg_t *job;
	const struct request *request;
	time_t now;
	uint32_t job_id;       /* in an update */
	bool accounted;        /* slurmdbd is in use, and its locks are held */
	char *default_account; /* once it is known */
};

/* job.c */
struct memory memory_read(uint64_t value);
void job_read(const job_desc_msg_t *job, time_t now, struct request *request);
void job_change(job_desc_msg_t *job, const struct decision *decision);

/* update.c: the job as it would be after the update. Returns the enum request_field bits. */
unsigned update_merge(const job_desc_msg_t *update, const job_record_t *record,
                      job_desc_msg_t *job);

bool record_is_readable(const job_record_t *record);

/* Walks the whole queue: only for srun and salloc, for which Slurm does the same. */
void records_visit(int (*visit)(void *record, void *context), void *context);

/* outer.c: how the job that an salloc may be run from counts its memory. */
enum memory_unit outer_memory(const job_desc_msg_t *job);

/* partitions.c, which keeps a cache: one thread at a time. */
void partitions_view(struct applicant *applicant, struct cluster *cluster);
bool partitions_doubt_hardware(time_t now);
void partitions_forget(void);
part_record_t *partition_record(const struct partition *partition);

/* The most of one TRES that any node of a surveyed partition has. */
uint64_t partition_node_tres(const struct partition *partition, size_t tres);

/* het.c: NULL unless the job may be a component of a heterogeneous one. */
struct het *het_continue(job_desc_msg_t *job, struct request *request);
void het_share(struct decision *decision);

/* notice.c */
void notice_give(const job_desc_msg_t *job, const struct decision *decision,
                 const struct line *summary, char **message);
void notice_log(const struct applicant *applicant, const struct line *summary);

/* quota.c: whether the partition's own limits on the number of jobs let this one in. */
bool quota_has_room(const job_desc_msg_t *job, const part_record_t *part,
                    slurmdb_assoc_rec_t *association);

/* limits.c, access.c */
void limits_read(void *context, const struct partition *partition, struct limits *limits);
bool access_granted(void *context, const struct partition *partition);
slurmdb_assoc_rec_t *applicant_association(struct applicant *applicant, part_record_t *part);

/* Calls visit for each QOS that the job may run under, or once with NULL. */
void applicant_each_qos(const struct applicant *applicant, slurmdb_assoc_rec_t *association,
                        void (*visit)(const slurmdb_qos_rec_t *qos, void *context), void *context);
