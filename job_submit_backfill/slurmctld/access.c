/* The submitter in accounting's eyes, and the partitions that are open to them. */
#include "job_submit_backfill/slurmctld/adapter.h"

#include <stdio.h>

#include "common/text.h"

/* Nothing is enforced in these lookups, so they log nothing: a rejection is Slurm's to make. */
static slurmdb_assoc_rec_t *association_find(uint32_t uid, char *account, char *partition)
{
	slurmdb_assoc_rec_t wanted = { .uid = uid, .acct = account, .partition = partition };
	slurmdb_assoc_rec_t *found = NULL;

	assoc_mgr_fill_in_assoc(acct_db_conn, &wanted, 0, &found, true);
	return found;
}

slurmdb_assoc_rec_t *applicant_association(struct applicant *applicant, part_record_t *part)
{
	const job_desc_msg_t *job = applicant->job;
	char *account = job->account ? job->account : applicant->default_account;
	slurmdb_assoc_rec_t *found = association_find(job->user_id, account, part->name);

	/* Finding the default account takes a walk over all users. */
	if (found && !job->account)
		applicant->default_account = found->acct;
	if (!found && job->account && !(accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS))
		found = association_find(job->user_id, NULL, part->name);
	return found;
}

static const slurmdb_qos_rec_t *qos_find(char *name, slurmdb_assoc_rec_t *association)
{
	slurmdb_qos_rec_t wanted = { .name = name }, *found = NULL;

	assoc_mgr_get_default_qos_info(association, &wanted);
	assoc_mgr_fill_in_qos(acct_db_conn, &wanted, 0, &found, true);
	return found;
}

void applicant_each_qos(const struct applicant *applicant, slurmdb_assoc_rec_t *association,
                        void (*visit)(const slurmdb_qos_rec_t *qos, void *context), void *context)
{
	const char *names = applicant->job->qos;

	if (!name_next(&names))
		visit(qos_find(NULL, association), context);
	for (size_t length; (length = name_next(&names)); names += length) {
		char name[256];

		snprintf(name, sizeof(name), "%.*s", (int)length, names);
		visit(qos_find(name, association), context);
	}
}

/* Slurm's validate_group() may ask the directory server, so only its list of members is used. */
static bool group_is_allowed(const part_record_t *part, uint32_t uid)
{
	if (!part->allow_groups || uid == 0 || uid == slurm_conf.slurm_user_id)
		return true;
#ifdef HAVE_PART_RECORD_T_ALLOW_UIDS_CNT
	for (int i = 0; i < part->allow_uids_cnt; i++)
#else
	for (int i = 0; part->allow_uids && part->allow_uids[i]; i++)
#endif
		if (part->allow_uids[i] == uid)
			return true;
	return false;
}

static bool has_qos(bitstr_t *set, const slurmdb_qos_rec_t *qos)
{
	return qos && qos->id < bit_size(set) && bit_test(set, qos->id);
}

struct qos_access {
	const part_record_t *part;
	bool allowed;
};

static void check_qos(const slurmdb_qos_rec_t *qos, void *context)
{
	struct qos_access *access = context;

	if (access->part->allow_qos_bitstr)
		access->allowed &= has_qos(access->part->allow_qos_bitstr, qos);
	else if (access->part->deny_qos_bitstr)
		access->allowed &= !has_qos(access->part->deny_qos_bitstr, qos);
}

static bool accounting_allows(struct applicant *applicant, part_record_t *part)
{
	slurmdb_assoc_rec_t *association = NULL;
	struct qos_access qos = { part, true };

	if (applicant->accounted) {
		association = applicant_association(applicant, part);
		if (!association && (accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS))
			return false;
		if (!quota_has_room(applicant->job, part, association))
			return false;
		applicant_each_qos(applicant, association, check_qos, &qos);
	} else {
		check_qos(NULL, &qos);
	}
	if (!qos.allowed || (!part->allow_accounts && !part->deny_accounts))
		return qos.allowed;
	const char *account = association ? association->acct : applicant->job->account;
	char name[256];

	/* 22.05 logs a name that it turns down, and without accounting that is the user's text. */
	snprintf(name, sizeof(name), "%s", account ? account : "");
	return part_policy_valid_acct(part, account ? text_sanitize(name) : NULL, NULL) ==
	       SLURM_SUCCESS;
}

bool access_granted(void *context, const struct partition *partition)
{
	struct applicant *applicant = context;
	const job_desc_msg_t *job = applicant->job;
	part_record_t *part = partition_record(partition);

	if (!part || (part->flags & (PART_FLAG_REQ_RESV | PART_FLAG_ROOT_ONLY)) ||
	    ((part->flags & PART_FLAG_NO_ROOT) && job->user_id == 0))
		return false;
	return group_is_allowed(part, job->user_id) && validate_alloc_node(part, job->alloc_node) &&
	       accounting_allows(applicant, part);
}
