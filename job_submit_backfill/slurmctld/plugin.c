/* The entry points that slurmctld calls. */
#include "job_submit_backfill/slurmctld/adapter.h"
#include "job_submit_backfill/watcher.h"

enum { WATCH_PERIOD_MS = 500, QOS_MAX_BYTES = 1024 };

#pragma GCC visibility push(default)
const char plugin_name[] = "slurm-guard " PACKAGE_VERSION " defaults and site rules";
const char plugin_type[] = "job_submit/backfill";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int init(void);
int fini(void);
int job_submit(job_desc_msg_t *job, uint32_t submit_uid, char **message);
#ifdef HAVE_JOB_MODIFY_MESSAGE
int job_modify(job_desc_msg_t *update, job_record_t *record, uint32_t submit_uid, char **message);
#else
int job_modify(job_desc_msg_t *update, job_record_t *record, uint32_t submit_uid);
#endif
#pragma GCC visibility pop

static struct watcher *watcher;
static bool has_slurmdbd;

static void log_line(bool is_error, const char *text)
{
	if (is_error)
		error("%s: %s", plugin_type, text);
	else
		info("%s: %s", plugin_type, text);
}

/* Whatever happens this succeeds: a failure would stop the controller. */
int init(void)
{
	static char name[] = POLICY_FILE_NAME;
	char *path = get_extra_conf_path(name);
	char *saved = xstrdup_printf("%s/job_submit_backfill.last", slurm_conf.state_save_location);

	info("%s: %s", plugin_type, plugin_name);
	has_slurmdbd = slurm_with_slurmdbd();
	watcher =
		watcher_start(&(struct watcher_options){ path, saved, WATCH_PERIOD_MS, log_line });
	if (!watcher)
		log_line(true, "out of memory; no policy applies");
	xfree(path);
	xfree(saved);
	return SLURM_SUCCESS;
}

int fini(void)
{
	watcher_stop(watcher);
	watcher = NULL;
	partitions_forget();
	return SLURM_SUCCESS;
}

/* A refusal must rest on the nodes as they are now. */
static void decide(const struct policy *policy, struct applicant *applicant, struct het *het,
                   struct decision *decision)
{
	struct cluster cluster;

	partitions_view(applicant, &cluster);
	rules_decide(policy, &cluster, applicant->request, het, decision);
	if (decision->impossible && decision->refusal != REFUSAL_TIME &&
	    partitions_doubt_hardware(applicant->now))
		rules_decide(policy, &cluster, applicant->request, het, decision);
}

static int error_code(const struct decision *decision)
{
	static const int codes[] = {
		[REFUSAL_NONE] = SLURM_SUCCESS,
		[REFUSAL_TIME] = ESLURM_INVALID_TIME_LIMIT,
		[REFUSAL_MEMORY] = ESLURM_INVALID_TASK_MEMORY,
		[REFUSAL_CPUS] = ESLURM_INVALID_CPU_COUNT,
		[REFUSAL_GPUS] = ESLURM_INVALID_GRES,
		[REFUSAL_SHARING] = ESLURM_NOT_SUPPORTED,
	};

	return decision->warn_only ? SLURM_SUCCESS : codes[decision->refusal];
}

/* Judges the request, makes the changes in target and tells of them. */
static int judge(struct applicant *applicant, struct het *het, job_desc_msg_t *target,
                 char **message)
{
	assoc_mgr_lock_t locks = {
		.assoc = READ_LOCK, .qos = READ_LOCK, .tres = READ_LOCK, .user = READ_LOCK
	};
	struct decision decision;
	struct line summary;

	/* Slurm rejects a longer list, but only after the hook has walked it under the locks. */
	if (applicant->job->qos && strnlen(applicant->job->qos, QOS_MAX_BYTES + 1) > QOS_MAX_BYTES)
		return SLURM_SUCCESS;
	applicant->accounted = has_slurmdbd;
	if (applicant->accounted)
		assoc_mgr_lock(&locks);
	/* One thread holds the policy at a time, which guards the cache of partitions too. */
	decide(watcher_hold(watcher), applicant, het, &decision);
	if (!decision.refusal)
		job_change(target, &decision);
	if (het && !decision.warn_only && !decision.refusal)
		het_share(&decision);
	decision_describe(&decision, &summary);
	/* scontrol shows any message as an error. */
	if (message && (!applicant->job_id || error_code(&decision)))
		notice_give(target, &decision, &summary, message);
	watcher_release(watcher);
	if (applicant->accounted)
		assoc_mgr_unlock(&locks);

	notice_log(applicant, &summary);
	return error_code(&decision);
}

int job_submit(job_desc_msg_t *job, uint32_t submit_uid, char **message)
{
	struct request request;
	struct applicant applicant = { .job = job, .request = &request, .now = time(NULL) };

	(void)submit_uid; /* root may submit for another user, whose rules then apply */
	if (!watcher)
		return SLURM_SUCCESS;
	job_read(job, applicant.now, &request);
	struct het *het = het_continue(job, &request);

	if (request.interactive && !request.memory.unit)
		request.outer_memory = outer_memory(job);
	return judge(&applicant, het, job, message);
}

static int judge_update(job_desc_msg_t *update, const job_record_t *record, uint32_t submit_uid,
                        char **message)
{
	job_desc_msg_t merged;
	struct request request;
	struct applicant applicant = {
		.job = &merged, .request = &request, .now = time(NULL), .job_id = record->job_id
	};

	if (!watcher || !record_is_readable(record))
		return SLURM_SUCCESS;
	/* Once a job runs, Slurm lets its owner only give things up. */
	if (!IS_JOB_PENDING(record) || !record->details)
		return SLURM_SUCCESS;
	unsigned changing = update_merge(update, record, &merged);

	if (!changing || validate_operator(submit_uid))
		return SLURM_SUCCESS;
	job_read(&merged, applicant.now, &request);
	request.changing = changing;
	request.shared_update = record->array_job_id || record->het_job_id;
	int code = judge(&applicant, NULL, update, message);

	/* Without accounting, Slurm goes on to take errno as the result of a change of partition.
	 */
	errno = 0;
	return code;
}

#ifdef HAVE_JOB_MODIFY_MESSAGE
int job_modify(job_desc_msg_t *update, job_record_t *record, uint32_t submit_uid, char **message)
{
	return judge_update(update, record, submit_uid, message);
}
#else
int job_modify(job_desc_msg_t *update, job_record_t *record, uint32_t submit_uid)
{
	return judge_update(update, record, submit_uid, NULL);
}
#endif
