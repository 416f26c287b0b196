/* What the user and the controller's log are told. */
#include "job_submit_backfill/slurmctld/adapter.h"

/* sbatch takes any unambiguous start of an option's name. */
static bool says_parsable(const char *text, char end)
{
	for (; *text && *text != end; text++)
		if (*text == '-' && starts_with(text, "--pars"))
			return true;
	return false;
}

/* sbatch reads options up to the script's first command. */
static bool header_says_parsable(const char *script)
{
	for (;;) {
		while (*script == ' ' || *script == '\t' || *script == '\n')
			script++;
		if (*script != '#')
			return false;
		if (starts_with(script, "#SBATCH") && says_parsable(script, '\n'))
			return true;
		while (*script && *script != '\n')
			script++;
	}
}

/* Workflow tools read the job id from both of sbatch's streams. */
static bool is_read_by_program(const job_desc_msg_t *job)
{
	return job->script && ((job->submit_line && says_parsable(job->submit_line, '\0')) ||
	                       header_says_parsable(job->script));
}

/* The plugins listed before this one may have left lines of their own. */
static void append(char **message, const char *text)
{
	if (!is_set(text))
		return;
	if (is_set(*message))
		xstrcat(*message, "\n");
	if (*message)
		xstrcat(*message, text);
	else
		*message = xstrdup(text);
}

void notice_give(const job_desc_msg_t *job, const struct decision *decision,
                 const struct line *summary, char **message)
{
	bool refused = decision->refusal && !decision->warn_only;

	if (!summary->length && !decision->advice.length)
		return;
	if (!refused && (decision->quiet || is_read_by_program(job)))
		return;
	append(message, summary->text);
	append(message, decision->refusal ? decision->help : decision->advice.text);
}

/* A new job has no id yet; Slurm's next line in the log gives it. */
void notice_log(const struct applicant *applicant, const struct line *summary)
{
	if (!summary->length)
		return;
	if (applicant->job_id)
		info("job_submit/backfill: uid %u, update of job %u: %s", applicant->job->user_id,
		     applicant->job_id, summary->text);
	else
		info("job_submit/backfill: uid %u: %s", applicant->job->user_id, summary->text);
}
