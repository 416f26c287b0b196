/*
 * The story of a login. The account phase refuses, because sshd shows its messages. The session
 * phase confines, because it runs after pam_systemd and in the process that the user's descend
 * from; it decides for itself, as the account phase may have run elsewhere or not at all.
 */
#include <stdlib.h>
#include <string.h>
#include <syslog.h>

#include <security/pam_ext.h>
#include <security/pam_modutil.h>

#include "pam/enter.h"
#include "common/exempt.h"
#include "pam/fence.h"
#include "pam/hints.h"
#include "pam/survey.h"
#include "pam/tell.h"

#define EXPORT __attribute__((visibility("default")))
#define FINDINGS "pam_slurm_cgroup.findings"

enum phase { PHASE_ACCOUNT, PHASE_SESSION };

struct findings {
	uid_t uid;
	deadline_t fresh_until;
	struct node node;
	struct jobs jobs;
};

static void findings_destroy(pam_handle_t *pamh, void *findings, int status)
{
	(void)pamh, (void)status;
	if (findings)
		free(((struct findings *)findings)->jobs.items);
	free(findings);
}

/* Surveys the node, unless the account phase has just found a job in this process. */
static const struct findings *find_jobs(const struct login *login, struct error *err)
{
	const void *data = NULL;
	const struct findings *kept =
		pam_get_data(login->pamh, FINDINGS, &data) == PAM_SUCCESS ? data : NULL;

	if (kept && kept->uid == login->user->pw_uid && deadline_left(kept->fresh_until) > 0 &&
	    jobs_running(&kept->jobs) > 0)
		return kept;

	struct findings *found = calloc(1, sizeof(*found));

	if (!found || pam_set_data(login->pamh, FINDINGS, found, findings_destroy) != PAM_SUCCESS) {
		free(found);
		error_set(err, "out of memory");
		return NULL;
	}
	if (!node_read(&found->node, &login->settings, err) ||
	    !survey_run(login, &found->node, &found->jobs, err))
		return NULL;
	found->uid = login->user->pw_uid;
	found->fresh_until = deadline_in(INT64_C(1000) * login->settings.timeout_seconds);
	return found;
}

/* Returns false with no job left running if each one ended or froze as it was tried. */
static bool confine(struct login *login, const struct findings *found, struct error *err)
{
	const struct jobs *jobs = &found->jobs;
	bool acting = !login->settings.log_only;
	struct job_hints hints = { 0 };
	struct job *job;

	if (jobs_running(jobs) > 1)
		hints = hints_gather(login);
	if (acting && !fence_enforce(login, err))
		return false;
	while ((job = jobs_choose(jobs, hints, login->settings.choose_newest))) {
		if (!acting || enter_job(login, &found->node, job, err)) {
			tell_entered(login, jobs, job, hints);
			return true;
		}
		if (job->state == JOB_RUNNING)
			break;
	}
	return false;
}

static bool admit(struct login *login, enum phase phase, struct error *reason)
{
	const struct findings *found;
	const char *unconfined = exempt_by(&login->settings, login->user, reason);

	if (*reason->text)
		pam_syslog(login->pamh, LOG_ERR, "%s", reason->text);
	if (!unconfined) {
		if (!(found = find_jobs(login, reason)))
			return false;
		if (jobs_running(&found->jobs) > 0 &&
		    (phase == PHASE_ACCOUNT || confine(login, found, reason)))
			return true;
		if (jobs_running(&found->jobs) > 0)
			return false;
		jobs_explain(&found->jobs, node_name().text, reason);
		if (!login->settings.admit_without_job || !jobs_none(&found->jobs))
			return false;
		unconfined = "NoJob=admit";
	}
	if (phase == PHASE_SESSION)
		tell_unconfined(login, unconfined);
	return true;
}

static bool read_settings(struct login *login, int argc, const char **argv, struct error *err)
{
	const char *path = LOGIN_SETTINGS_PATH;

	for (int i = 0; i < argc; i++) {
		if (strncmp(argv[i], "conf=", strlen("conf=")) != 0)
			return fail(err, "unknown argument '%s'; settings go in %s", argv[i], path);
		path = argv[i] + strlen("conf=");
	}
	return exempt_read_settings(&login->settings, path, err);
}

static bool decide(struct login *login, enum phase phase, int argc, const char **argv)
{
	struct error reason;

	/* Before the settings are read, so that no mistake in them can lock root out. */
	if (login->user->pw_uid == 0) {
		if (phase == PHASE_SESSION)
			tell_unconfined(login, "root");
		return true;
	}
	if (!read_settings(login, argc, argv, &reason)) {
		login->settings.log_only = false;
		tell_refused(login, "this node's login settings are broken; please tell the admins",
		             reason.text);
		return false;
	}
	if (login->settings.log_only && phase == PHASE_ACCOUNT)
		return true;
	login->deadline =
		login_deadline(login, phase == PHASE_ACCOUNT ? SHARE_ACCOUNT : SHARE_SESSION);
	if (admit(login, phase, &reason))
		return true;
	tell_refused(login, reason.text, NULL);
	return login->settings.log_only;
}

static int run_phase(pam_handle_t *pamh, enum phase phase, int flags, int argc, const char **argv)
{
	struct login login = { .pamh = pamh, .silent = (unsigned)flags & PAM_SILENT };
	const char *name;

	if (pam_get_user(pamh, &name, NULL) != PAM_SUCCESS ||
	    !(login.user = pam_modutil_getpwnam(pamh, name))) {
		/* Not the name: it may be a password typed at the wrong prompt. */
		pam_syslog(pamh, LOG_NOTICE, "refused: cannot look up the user");
		return phase == PHASE_ACCOUNT ? PAM_USER_UNKNOWN : PAM_SESSION_ERR;
	}
	bool admitted = decide(&login, phase, argc, argv);

	login_settings_free(&login.settings);
	if (admitted)
		return PAM_SUCCESS;
	return phase == PHASE_ACCOUNT ? PAM_PERM_DENIED : PAM_SESSION_ERR;
}

EXPORT int pam_sm_acct_mgmt(pam_handle_t *pamh, int flags, int argc, const char **argv)
{
	return run_phase(pamh, PHASE_ACCOUNT, flags, argc, argv);
}

EXPORT int pam_sm_open_session(pam_handle_t *pamh, int flags, int argc, const char **argv)
{
	return run_phase(pamh, PHASE_SESSION, flags, argc, argv);
}

EXPORT int pam_sm_close_session(pam_handle_t *pamh, int flags, int argc, const char **argv)
{
	(void)pamh, (void)flags, (void)argc, (void)argv;
	return PAM_SUCCESS;
}
