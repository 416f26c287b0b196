/* Limits on the number of jobs, as far as they differ from one partition to the next. */
#include "common/arith.h"
#include "common/ranges.h"
#include "job_submit_backfill/slurmctld/adapter.h"

static int is_of_user(void *used, void *association)
{
	return ((slurmdb_used_limits_t *)used)->uid == ((slurmdb_assoc_rec_t *)association)->uid;
}

static int is_of_account(void *used, void *association)
{
	return !xstrcmp(((slurmdb_used_limits_t *)used)->acct,
	                ((slurmdb_assoc_rec_t *)association)->acct);
}

static uint64_t submitted(struct xlist *list, ListFindF matches, slurmdb_assoc_rec_t *association)
{
	const slurmdb_used_limits_t *used =
		list ? list_find_first(list, matches, association) : NULL;

	return used ? used->submit_jobs : 0;
}

static bool qos_has_room(const slurmdb_qos_rec_t *qos, slurmdb_assoc_rec_t *association,
                         uint64_t jobs)
{
	const slurmdb_qos_usage_t *usage = qos->usage;

	return qos->max_jobs_pu && qos->max_jobs_pa && qos->grp_jobs &&
	       plus(jobs, usage->grp_used_submit_jobs) <= qos->grp_submit_jobs &&
	       plus(jobs, submitted(usage->user_limit_list, is_of_user, association)) <=
	               qos->max_submit_jobs_pu &&
	       plus(jobs, submitted(usage->acct_limit_list, is_of_account, association)) <=
	               qos->max_submit_jobs_pa;
}

bool quota_has_room(const job_desc_msg_t *job, const part_record_t *part,
                    slurmdb_assoc_rec_t *association)
{
	if (!association || !(accounting_enforce & ACCOUNTING_ENFORCE_LIMITS))
		return true;
	/* Slurm reads an array's indices only after the hook, and allows brackets round them. */
	const char *tasks = job->array_inx ? job->array_inx : "";
	uint64_t jobs = larger(tasks_count(tasks + (*tasks == '['), 0, UINT32_MAX), 1);

	if (part->qos_ptr && !qos_has_room(part->qos_ptr, association, jobs))
		return false;
	return !association->partition ||
	       (association->max_jobs && association->grp_jobs &&
	        plus(jobs, association->usage->used_submit_jobs) <=
	                smaller(association->max_submit_jobs, association->grp_submit_jobs));
}
