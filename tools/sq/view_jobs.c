/* One user's jobs, and everyone's queue. */
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/array.h"
#include "common/units.h"
#include "tools/sq/json.h"
#include "tools/sq/reasons.h"
#include "tools/sq/spec.h"
#include "tools/sq/view.h"

/* clang-format off */
#define JOB_FIELDS(user_flags)                                                                     \
	{ N_("JOBID"), SHRINKS | JOB_IDS },                                                        \
	{ N_("USER"), user_flags },                                                                \
	{ N_("PARTITION"), SHRINKS },                                                              \
	{ N_("NAME"), SHRINKS },                                                                   \
	{ N_("CORES"), RIGHT },                                                                    \
	{ N_("GPUS"), RIGHT | OPTIONAL | MINOR }

#define PENDING_FIELDS(user_flags)                                                                 \
	JOB_FIELDS(user_flags),                                                                    \
	{ N_("LIMIT"), RIGHT | MINOR },                                                            \
	{ N_("EST. START"), 0 },                                                                   \
	{ N_("WAIT"), RIGHT | MINOR },                                                             \
	{ N_("REASON"), SHRINKS }
/* clang-format on */

static const struct field running_fields[] = {
	JOB_FIELDS(KNOWN),          { N_("ELAPSED"), RIGHT | MINOR },
	{ N_("REMAINING"), RIGHT }, { "", BAR },
	{ N_("EST. END"), MINOR },  { N_("NODES"), SHRINKS },
	{ N_("STATE"), OPTIONAL },
};

static const struct field pending_fields[] = { PENDING_FIELDS(KNOWN) };
static const struct field queue_fields[] = { PENDING_FIELDS(SHRINKS) };

static int job_compare(const void *a, const void *b)
{
	const struct job *left = *(const struct job *const *)a,
			 *right = *(const struct job *const *)b;

	if (left->phase == JOB_IS_PENDING)
		return job_order(left, right);
	if (left->start != right->start)
		return left->start < right->start ? -1 : 1;
	return left->id < right->id ? -1 : 1;
}

/* Pending jobs in the scheduler's order, running ones oldest first. */
static struct job_list jobs_select(const struct snapshot *snapshot, const struct options *options,
                                   enum job_phase phase)
{
	struct job_list list = { alloc_array(snapshot->job_count, sizeof(void *)), 0 };

	for (size_t j = 0; j < snapshot->job_count; j++) {
		const struct job *job = &snapshot->jobs[j];

		if (job->phase == phase &&
		    (!options->partitions || lists_meet(options->partitions, job->partitions)))
			list.jobs[list.count++] = job;
	}
	qsort(list.jobs, list.count, sizeof(void *), job_compare);
	return list;
}

static void job_row(struct sheet *sheet, const struct job *job, bool stands_out)
{
	sheet_add(sheet, BOLD, words_job_id(job));
	sheet_add(sheet, stands_out ? CYAN : PLAIN, words_user(job->uid));
	sheet_add(sheet, PLAIN, job->partitions);
	sheet_add(sheet, PLAIN, job->name);
	sheet_add(sheet, PLAIN, words_count(job->cpus).text);
	sheet_add(sheet, PLAIN, job->gpus ? words_count(job->gpus).text : NULL);
}

static void job_json_open(const struct job *job)
{
	json_open(NULL, '{');
	json_string("id", words_job_id(job));
	json_count("job_id", job->id);
	json_string("user", words_user(job->uid));
	json_names("partitions", job->partitions);
	json_string("name", job->name);
	json_count("cores", job->cpus);
	json_count("gpus", job->gpus);
	json_count("limit_seconds", job->minutes == NO_LIMIT ? NO_LIMIT : job->minutes * 60);
}

static uint64_t seconds_remaining(const struct job *job)
{
	return job->minutes == NO_LIMIT ? NO_LIMIT
	                                : minus(job->minutes * 60, (uint64_t)job->elapsed);
}

static void running_row(struct sheet *sheet, const struct job *job, time_t now)
{
	uint64_t remaining = seconds_remaining(job);
	bool limited = remaining != NO_LIMIT;

	job_row(sheet, job, false);
	sheet_add(sheet, PLAIN, words_duration(job->elapsed).text);
	sheet_add(sheet, limited ? PLAIN : YELLOW,
	          limited ? words_duration((time_t)remaining).text : _("no limit"));
	sheet_add_bar(sheet, (uint64_t)job->elapsed, 0, limited ? job->minutes * 60 : 0);
	sheet_add(sheet, PLAIN, job->end ? words_moment(job->end, now).text : NULL);
	sheet_add(sheet, PLAIN, job->nodes);
	sheet_add(sheet, YELLOW, strcmp(job->state, "RUNNING") == 0 ? NULL : job->state);
}

static void running_json(const struct job *job)
{
	job_json_open(job);
	json_string("state", job->state);
	json_count("elapsed_seconds", (uint64_t)job->elapsed);
	json_count("remaining_seconds", seconds_remaining(job));
	json_time("expected_end", job->end);
	json_string("nodes", job->nodes);
	json_close('}');
}

static const char *reason_color(const struct job *job)
{
	if (job_competes(job))
		return PLAIN;
	return reason_of(job)->verdict == VERDICT_IMPOSSIBLE ? RED : YELLOW;
}

static void pending_row(struct sheet *sheet, const struct snapshot *snapshot, const struct job *job,
                        bool stands_out)
{
	time_t now = snapshot->now, start = job_expected_start(snapshot, job);

	job_row(sheet, job, stands_out);
	sheet_add(sheet, job->minutes == NO_LIMIT ? YELLOW : PLAIN, words_limit(job->minutes).text);
	sheet_add(sheet, !start ? DIM : start == now ? GREEN : PLAIN, words_start(start, now).text);
	if (start == now)
		sheet_add(sheet, GREEN, _("soon"));
	else
		sheet_add(sheet, PLAIN, start ? words_duration(start - now).text : NULL);
	sheet_add(sheet, sheet_has_color(sheet) ? reason_color(job) : PLAIN, job->reason_text);
}

static void pending_json(const struct snapshot *snapshot, const struct job *job)
{
	time_t now = snapshot->now, start = job_expected_start(snapshot, job);

	job_json_open(job);
	json_count("tasks", job_task_count(job));
	json_count("priority", job->priority);
	json_time("expected_start", start);
	json_count("wait_seconds", start ? (uint64_t)(start - now) : NO_LIMIT);
	json_string("reason", job->reason);
	json_string("reason_text", job->reason_text);
	json_close('}');
}

static void running_print(struct job_list list, time_t now, bool json)
{
	if (json) {
		json_open("running", '[');
		for (size_t j = 0; j < list.count; j++)
			running_json(list.jobs[j]);
		json_close(']');
		return;
	}

	struct sheet *sheet = sheet_create(running_fields, ARRAY_SIZE(running_fields));

	for (size_t j = 0; j < list.count; j++)
		running_row(sheet, list.jobs[j], now);
	sheet_finish(sheet, _("Running jobs"), _("None."));
	putchar('\n');
}

static void pending_print(const struct snapshot *snapshot, struct job_list list, bool json,
                          bool of_everyone)
{
	if (json) {
		json_open("pending", '[');
		for (size_t j = 0; j < list.count; j++)
			pending_json(snapshot, list.jobs[j]);
		json_close(']');
		return;
	}

	struct sheet *sheet = sheet_create(of_everyone ? queue_fields : pending_fields,
	                                   ARRAY_SIZE(pending_fields));
	uid_t stands_out = of_everyone ? getuid() : NO_OWNER;

	for (size_t j = 0; j < list.count; j++)
		pending_row(sheet, snapshot, list.jobs[j], list.jobs[j]->uid == stands_out);
	sheet_finish(sheet, _("Pending jobs"), _("None."));
}

static bool jobs_load(struct snapshot *snapshot, const struct options *options, uid_t uid,
                      struct error *err)
{
	if (!load_jobs(snapshot, uid, options->partitions, err) ||
	    !view_check_partitions(snapshot, options, err))
		return false;
	jobs_set_tiers(snapshot, options->partitions);
	return true;
}

/* A job of another user shows that none are hidden, and saves asking. */
static bool privacy_load(struct snapshot *snapshot, struct error *err)
{
	uid_t caller = getuid();

	for (size_t j = 0; j < snapshot->job_count; j++)
		if (snapshot->jobs[j].uid != caller)
			return true;
	return caller == 0 || load_settings(snapshot, err);
}

static bool user_find(const char *name, uid_t *uid, struct error *err)
{
	const struct passwd *entry = name ? getpwnam(name) : NULL;
	uint64_t number;

	if (name && !entry && number_parse(name, UINT32_MAX - 2, &number, err))
		entry = getpwuid((uid_t)number);
	*uid = entry ? entry->pw_uid : getuid();
	return !name || entry || fail(err, _("no user is named '%s'"), name);
}

bool view_user(struct snapshot *snapshot, const struct options *options, struct error *err)
{
	uid_t uid;

	if (!user_find(options->subject, &uid, err) || !jobs_load(snapshot, options, uid, err) ||
	    (uid != getuid() && !privacy_load(snapshot, err)))
		return false;
	if (snapshot->jobs_hidden)
		return view_hidden(options, KEYS("running", "pending", "hints"));

	struct job_list running = jobs_select(snapshot, options, JOB_IS_ACTIVE);
	struct job_list pending = jobs_select(snapshot, options, JOB_IS_PENDING);

	if (options->json)
		json_open(NULL, '{');
	running_print(running, snapshot->now, options->json);
	pending_print(snapshot, pending, options->json, false);
	view_hints(snapshot, pending, options->json);
	if (options->json)
		json_close('}');
	free(running.jobs);
	free(pending.jobs);
	return true;
}

bool view_queue(struct snapshot *snapshot, const struct options *options, struct error *err)
{
	if (!jobs_load(snapshot, options, NO_OWNER, err) || !privacy_load(snapshot, err))
		return false;

	struct job_list pending = jobs_select(snapshot, options, JOB_IS_PENDING);

	if (options->json) {
		json_open(NULL, '{');
		json_boolean("others_hidden", snapshot->jobs_hidden);
	}
	pending_print(snapshot, pending, options->json, true);
	if (options->json)
		json_close('}');
	else if (snapshot->jobs_hidden)
		screen_say(YELLOW, _("These are your own. Other users' jobs are unknown: this "
		                     "cluster keeps them private (PrivateData)."));
	free(pending.jobs);
	return true;
}
