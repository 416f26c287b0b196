/* Limits on the number of jobs, as far as they differ from one partition to the next. */
#include <stdlib.h>

#include "common/arith.h"
#include "job_submit_backfill/slurmctld/adapter.h"

/* The tasks of an array such as 1-9:2,12%4, which Slurm reads only after the hook. */
static uint64_t task_count(char *indices)
{
	uint64_t count = 0;

	if (!is_set(indices))
		return 1;
	do {
		uint64_t first = strtoull(indices, &indices, 10);
		uint64_t last = *indices == '-' ? strtoull(indices + 1, &indices, 10) : first;
		uint64_t step = *indices == ':' ? strtoull(indices + 1, &indices, 10) : 1;

		count = plus(count, plus(divide_down(last - first, step), 1));
	} while (*indices++ == ',');
	return count;
}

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
	uint64_t jobs = task_count(job->array_inx);

	if (part->qos_ptr && !qos_has_room(part->qos_ptr, association, jobs))
		return false;
	return !association->partition ||
	       (association->max_jobs && association->grp_jobs &&
	        plus(jobs, association->usage->used_submit_jobs) <=
	                smaller(association->max_submit_jobs, association->grp_submit_jobs));
}
