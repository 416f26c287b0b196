#include "pam/tell.h"

#include <stdio.h>
#include <string.h>
#include <syslog.h>

#include <security/pam_ext.h>

#include "common/units.h"
#include "pam/hints.h"

enum { MAX_LISTED = 8 };

static void log_line(const struct login *login, int priority, const char *verdict, const char *text)
{
	struct error line;

	error_set(&line, "user %s: %s: %s", login->user->pw_name, verdict, text);
	pam_syslog(login->pamh, priority, "%s", line.text);
}

void tell_refused(const struct login *login, const char *reason, const char *detail)
{
	const char *help = login->settings.help_line;

	log_line(login, detail ? LOG_ERR : LOG_NOTICE,
	         login->settings.log_only ? "would be refused" : "refused",
	         detail ? detail : reason);
	if (login->silent || login->settings.log_only)
		return;
	pam_error(login->pamh, "Access denied: %s.", reason);
	if (help && *help)
		pam_error(login->pamh, "%s", help);
}

void tell_unconfined(const struct login *login, const char *why)
{
	log_line(login, LOG_INFO, "admitted unconfined", why);
}

static void describe(const struct job *job, char *text, size_t size)
{
	char cpus[32] = "no CPU limit", memory[64] = "no memory limit";

	if (job->cpus)
		snprintf(cpus, sizeof(cpus), "%u CPU%s", job->cpus, job->cpus == 1 ? "" : "s");
	if (job->megabytes)
		snprintf(memory, sizeof(memory), "%s of memory",
		         megabytes_format(job->megabytes).text);
	snprintf(text, size, "job %u, with %s and %s", job->id, cpus, memory);
}

static void offer_others(const struct login *login, const struct jobs *jobs, const struct job *job)
{
	char list[MAX_LISTED * sizeof(" 4294967295") + sizeof(" ...")] = "", *end = list;
	uint32_t example = 0;
	size_t listed = 0;

	for (size_t i = 0; i < jobs->count && listed <= MAX_LISTED; i++) {
		if (jobs->items[i].state != JOB_RUNNING || &jobs->items[i] == job)
			continue;
		if (listed++ == MAX_LISTED)
			end = stpcpy(end, " ...");
		else
			end += sprintf(end, " %u", example = jobs->items[i].id);
	}
	if (listed)
		pam_info(
			login->pamh,
			"Your other jobs here:%s. To pick one for the next login: echo %u > ~/" HINTS_FILE,
			list, example);
}

void tell_entered(const struct login *login, const struct jobs *jobs, const struct job *job,
                  struct job_hints hints)
{
	char text[160];

	describe(job, text, sizeof(text));
	log_line(login, LOG_INFO, login->settings.log_only ? "would be confined" : "confined",
	         text);
	if (login->silent || login->settings.log_only)
		return;
	/* sshd shows these only where it shows the message of the day: not to commands or sftp. */
	pam_info(login->pamh, "This login is in Slurm %s.", text);
	if (hints.named && hints.named != job->id && hints.caller != job->id)
		pam_info(login->pamh, "~/" HINTS_FILE " names job %u, which is not running here.",
		         hints.named);
	offer_others(login, jobs, job);
}
