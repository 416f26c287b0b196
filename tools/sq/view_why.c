/* Why a job waits: finds the job, and tells the diagnosis as JSON or leaves it to explain.c. */
#include <string.h>

#include "common/alloc.h"
#include "tools/sq/explain.h"
#include "tools/sq/json.h"
#include "tools/sq/spec.h"
#include "tools/sq/view.h"

/* Of an array's records, the next to start; of a heterogeneous job's, the one that holds it up. */
static bool tells_more(const struct job *job, const struct job *other, time_t now)
{
	if (job->phase != other->phase)
		return job->phase < other->phase;
	if (!job->het_id)
		return job_order(job, other) < 0;

	time_t start = job_own_start(job, now), other_start = job_own_start(other, now);

	return other_start && (!start || start > other_start);
}

/* The answer, and above all its commands, must be about no task but those asked about. */
static void job_narrow(struct job *job, const char *tasks)
{
	char *named = tasks_among(job->tasks, tasks);

	job->tasks = named;
	if (job_task_count(job) == 1) {
		job->task = (uint32_t)strtoul(named, NULL, 10);
		job->tasks = NULL;
		free(named);
	}
}

static const struct job *job_pick(struct snapshot *snapshot, const struct job_id *id)
{
	struct job *best = NULL;

	for (size_t j = 0; j < snapshot->job_count; j++) {
		struct job *job = &snapshot->jobs[j];

		if (job_matches(job, id) && (!best || tells_more(job, best, snapshot->now)))
			best = job;
	}
	if (best && best->tasks && id->tasks)
		job_narrow(best, id->tasks);
	return best;
}

static bool job_find(struct snapshot *snapshot, const char *text, const struct job_id *id,
                     const struct job **job, struct error *err)
{
	*job = job_pick(snapshot, id);
	if (*job)
		return true;
	if (!load_settings(snapshot, err))
		return false;
	if (snapshot->jobs_hidden)
		return fail(err,
		            _("job %s is unknown: there is none, or it is private (PrivateData)"),
		            text);
	return fail(err, _("there is no job %s; sacct knows those that have ended"), text);
}

static void diagnosis_json(const struct snapshot *snapshot, const struct job *job,
                           const struct diagnosis *diagnosis, const struct commands *commands)
{
	static const char *const verdicts[] = {
		[VERDICT_UNKNOWN] = "unknown",           [VERDICT_NOT_WAITING] = "not_waiting",
		[VERDICT_NO_RESOURCES] = "no_resources", [VERDICT_BLOCKED] = "blocked",
		[VERDICT_UNEXAMINED] = "unexamined",     [VERDICT_HELD] = "held",
		[VERDICT_LIMIT] = "over_limit",          [VERDICT_IMPOSSIBLE] = "impossible",
	};
	static const char *const resources[] = { "gpus", "nodes", "cores", "memory" };
	bool pending = job->phase == JOB_IS_PENDING;

	json_open(NULL, '{');
	json_string("id", words_job_id(job));
	json_string("state", job->state);
	json_string("verdict", verdicts[diagnosis->verdict]);
	json_string("reason", job->reason);
	json_string("reason_text", job->reason_text);
	json_string("dependency", job->dependency);
	json_time("expected_start", pending ? job_expected_start(snapshot, job) : 0);
	json_open("short_of", '[');
	for (enum resource r = 0; r < MINUTES; r++)
		if (diagnosis->short_of & (1U << r))
			json_string(NULL, resources[r]);
	json_close(']');
	json_open("blocked_by", '[');
	for (size_t i = 0; i < diagnosis->blocker_count; i++) {
		json_open(NULL, '{');
		json_string("id", words_job_id(diagnosis->blockers[i]));
		json_string("user", words_user(diagnosis->blockers[i]->uid));
		json_time("expected_start", diagnosis->blockers[i]->start);
		json_close('}');
	}
	json_close(']');
	json_string("reservation", diagnosis->reservation ? diagnosis->reservation->name : NULL);
	json_count("jobs_ahead", diagnosis->partition && !snapshot->jobs_hidden
	                                 ? diagnosis->ahead.jobs
	                                 : NO_LIMIT);
	json_boolean("plan_hidden", plan_is_hidden(snapshot));
	json_string("to_start", commands->to_start);
	json_string("to_queue", commands->to_queue);
	json_close('}');
}

/* An array's own id would also reach its running tasks, and could cut their time. */
static char *target_create(const struct job *job, bool one_task)
{
	if (!job->tasks)
		return alloc_copy(words_job_id(job));
	if (one_task)
		return alloc_printf("%u_%lu", job->array_id, strtoul(job->tasks, NULL, 10));

	char *tasks = tasks_among(job->tasks, NULL);
	char *target = alloc_printf("%u_[%s]", job->array_id, tasks);

	free(tasks);
	return target;
}

static char *command_create(const char *verb, char *target, const char *arguments)
{
	char *command = alloc_printf("scontrol %s %s%s%s", verb,
	                             strcmp(verb, "update") == 0 ? "JobId=" : "",
	                             words_quoted(target), arguments);

	free(target);
	return command;
}

static char *remedy_command(const struct job *job, const struct reason *reason)
{
	bool of_array = strstr(reason->argument, "ArrayTaskThrottle");

	return command_create(reason->verb,
	                      of_array ? alloc_printf("%u", job->array_id)
	                               : target_create(job, false),
	                      reason->argument);
}

static char *change_command(const struct job *job, const struct change *change)
{
	if (change->merit <= 0)
		return NULL;

	char *arguments = change_arguments(job->request, &change->request);
	char *command = command_create("update", target_create(job, change->one_task), arguments);

	free(arguments);
	return command;
}

/* Slurm refuses every update of a job from scrontab. */
static struct commands commands_create(const struct job *job, const struct diagnosis *diagnosis)
{
	if (job->phase != JOB_IS_PENDING || job->from_scrontab)
		return (struct commands){ 0 };
	return (struct commands){
		.to_start = change_command(job, &diagnosis->to_start),
		.to_queue = diagnosis->reason->verb ? remedy_command(job, diagnosis->reason)
		                                    : change_command(job, &diagnosis->to_queue),
	};
}

bool view_why(struct snapshot *snapshot, const struct options *options, struct error *err)
{
	const struct job *job;
	struct job_id id;

	if (!job_id_parse(options->subject, &id))
		return fail(err, _("'%s' is not a job id such as 123, 123_4 or 123+1"),
		            options->subject);
	if (!load_job(snapshot, id.number, err) ||
	    !job_find(snapshot, options->subject, &id, &job, err))
		return false;
	if (job->phase == JOB_IS_PENDING && reason_of(job)->inquiry != ASK_NOTHING &&
	    !(load_everything(snapshot, job, err) &&
	      job_find(snapshot, options->subject, &id, &job, err)))
		return false;

	struct diagnosis diagnosis = why_diagnose(snapshot, job);
	struct commands commands = commands_create(job, &diagnosis);

	if (options->json)
		diagnosis_json(snapshot, job, &diagnosis, &commands);
	else
		explain(snapshot, job, &diagnosis, &commands);
	free(commands.to_start);
	free(commands.to_queue);
	return true;
}
