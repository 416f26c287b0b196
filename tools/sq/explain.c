#include "tools/sq/explain.h"

#include <stdio.h>
#include <string.h>

#include "common/alloc.h"
#include "common/array.h"
#include "tools/sq/sheet.h"

static const struct {
	const char *color, *words;
} headlines[] = {
	[VERDICT_UNKNOWN] = { BOLD, N_("is waiting") },
	[VERDICT_NOT_WAITING] = { BOLD, N_("is not waiting") },
	[VERDICT_NO_RESOURCES] = { BOLD YELLOW, N_("is waiting for resources") },
	[VERDICT_BLOCKED] = { BOLD YELLOW, N_("is blocked by what is planned ahead of it") },
	[VERDICT_UNEXAMINED] = { BOLD, N_("has not been examined yet") },
	[VERDICT_HELD] = { BOLD YELLOW, N_("is held or waits for something else") },
	[VERDICT_LIMIT] = { BOLD YELLOW, N_("is over a limit") },
	[VERDICT_IMPOSSIBLE] = { BOLD RED, N_("can never start as it is") },
};

static struct words amount_words(enum resource resource, uint64_t amount)
{
	struct words words;
	size_t size = sizeof(words.text);
	unsigned long n = amount;

	if (resource == MINUTES && amount == NO_LIMIT)
		snprintf(words.text, size, "%s", _("an unlimited time"));
	else if (resource == MINUTES)
		words = words_limit(amount);
	else if (resource == MEMORY)
		snprintf(words.text, size, _("%.20s of memory"), words_memory(amount).text);
	else if (resource == GPUS)
		snprintf(words.text, size, ngettext("%lu GPU", "%lu GPUs", n), n);
	else if (resource == NODES)
		snprintf(words.text, size, ngettext("%lu node", "%lu nodes", n), n);
	else
		snprintf(words.text, size, ngettext("%lu core", "%lu cores", n), n);
	return words;
}

static void list_add(char **list, const char *item)
{
	alloc_append(list, "%s%s", *list ? _(", ") : "", item);
}

/* The size of a request; with another to compare, whatever differs, its time included. */
static char *request_words(const struct request *request, const struct request *other)
{
	static const enum resource order[] = { NODES, CPUS, MEMORY, GPUS, MINUTES };
	char *list = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		enum resource r = order[i];
		uint64_t total = request_total(request, r);

		if (other ? total == request_total(other, r)
		          : r == MINUTES || (r == NODES && total == 1))
			continue;
		if (r == MEMORY && request->memory_kind == MEMORY_WHOLE_NODE)
			list_add(&list, _("all of a node's memory"));
		else if (total)
			list_add(&list, amount_words(r, total).text);
	}
	if (request->exclusive && !other)
		list_add(&list, _("nodes to itself"));
	return list;
}

static void caps_explain(const struct diagnosis *diagnosis, const struct request *request)
{
	const struct caps *caps = &diagnosis->partition->caps;

	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		uint64_t total = request_total(request, r);

		if (total > caps->job[r])
			screen_say(PLAIN, _("The most that it may ask for in %s is %s."),
			           diagnosis->partition->name, amount_words(r, caps->job[r]).text);
		else if (total < caps->least[r])
			screen_say(PLAIN, _("The least that it may ask for in %s is %s."),
			           diagnosis->partition->name,
			           amount_words(r, caps->least[r]).text);
		else if (total / request->min_nodes > caps->node[r])
			screen_say(PLAIN, _("The most that it may ask for on one node is %s."),
			           amount_words(r, caps->node[r]).text);
		else if (total > caps->left[r])
			screen_say(PLAIN, _("What running jobs leave of that limit is %s."),
			           amount_words(r, caps->left[r]).text);
	}
	if (!caps->jobs_left)
		screen_say(PLAIN, _("No more jobs may run until one of those running ends."));
}

static void shortage_explain(const struct diagnosis *diagnosis)
{
	char *list = NULL;

	if (diagnosis->short_of & BUSY_CPUS)
		list_add(&list, _("cores"));
	if (diagnosis->short_of & BUSY_MEMORY)
		list_add(&list, _("memory"));
	if (diagnosis->short_of & BUSY_GPUS)
		list_add(&list, _("GPUs"));
	if (list)
		screen_say(PLAIN, _("The nodes that it can use in %s are short of: %s."),
		           diagnosis->partition->name, list);
	else
		screen_say(PLAIN, _("Too few nodes in %s have all of that free at once."),
		           diagnosis->partition->name);
	free(list);
}

static void blockers_explain(const struct diagnosis *diagnosis, time_t now)
{
	static const struct field fields[] = {
		{ N_("JOBID"), SHRINKS | JOB_IDS },
		{ N_("USER"), 0 },
		{ N_("NAME"), SHRINKS },
		{ N_("CORES"), RIGHT },
		{ N_("EST. START"), 0 },
		{ N_("NODES"), SHRINKS },
	};
	struct sheet *sheet = sheet_create(fields, ARRAY_SIZE(fields));

	screen_say(PLAIN, _("That much is free now, but it would not end before these jobs need "
	                    "the nodes:"));
	putchar('\n');
	for (size_t i = 0; i < diagnosis->blocker_count; i++) {
		const struct job *job = diagnosis->blockers[i];

		sheet_add(sheet, BOLD, words_job_id(job));
		sheet_add(sheet, PLAIN, words_user(job->uid));
		sheet_add(sheet, PLAIN, job->name);
		sheet_add(sheet, PLAIN, words_count(job->cpus).text);
		sheet_add(sheet, PLAIN, words_start(job_own_start(job, now), now).text);
		sheet_add(sheet, PLAIN, job->nodes);
	}
	sheet_finish(sheet, NULL, "");
	putchar('\n');
}

static void holds_explain(const struct diagnosis *diagnosis, time_t now)
{
	const struct reservation *reservation = diagnosis->reservation;

	if (diagnosis->blocker_count)
		blockers_explain(diagnosis, now);
	if (reservation)
		screen_say(PLAIN, _("Reservation %s has nodes that it needs from %s to %s."),
		           reservation->name, words_moment(reservation->start, now).text,
		           words_moment(reservation->end, now).text);
	else if (!diagnosis->blocker_count)
		screen_say(PLAIN, _("Nodes that it needs are reserved."));
}

static void obstacle_explain(const struct snapshot *snapshot, const struct job *job,
                             const struct diagnosis *diagnosis)
{
	switch (diagnosis->obstacle) {
	case OBSTACLE_UNKNOWN:
		/* Slurm gives a component that has room the reason of one that has none. */
		if (!job->het_id || !job_competes(job))
			screen_say(PLAIN, "%s", _(diagnosis->reason->meaning));
		if (job->dependency)
			screen_say(PLAIN, _("Its dependencies: %s"), job->dependency);
		break;
	case OBSTACLE_HARDWARE:
		screen_say(PLAIN, _("Even if they were empty, the nodes of %s could not hold it."),
		           diagnosis->partition->name);
		break;
	case OBSTACLE_CAP:
	case OBSTACLE_CAP_USED:
		if (diagnosis->reason->verdict == VERDICT_LIMIT)
			screen_say(PLAIN, "%s", _(diagnosis->reason->meaning));
		caps_explain(diagnosis, job->request);
		break;
	case OBSTACLE_NODES_OUT:
		screen_say(PLAIN, _("It cannot run until nodes that are down or drained return."));
		break;
	case OBSTACLE_BUSY:
		shortage_explain(diagnosis);
		break;
	case OBSTACLE_HOLDS:
		holds_explain(diagnosis, snapshot->now);
		break;
	case OBSTACLE_NONE:
		screen_say(
			PLAIN,
			_("It fits now, and should start when the scheduler next reaches it. "
		          "Backfill passes are %s apart, and may stop short of a long queue's end."),
			words_duration(snapshot->backfill_interval).text);
		break;
	}
}

static void outlook_explain(const struct snapshot *snapshot, const struct job *job,
                            const struct diagnosis *diagnosis)
{
	time_t now = snapshot->now, start = job_expected_start(snapshot, job);
	unsigned long ahead = diagnosis->ahead.jobs;

	if (diagnosis->reason->inquiry != ASK_NOTHING &&
	    (plan_is_hidden(snapshot) || snapshot->nodes_hidden || snapshot->partitions_hidden))
		screen_say(YELLOW,
		           _("What is in its way, and what change would start it, is in "
		             "part unknown: this cluster keeps that private (PrivateData)."));
	else if (ahead && diagnosis->obstacle >= OBSTACLE_BUSY)
		screen_say(PLAIN,
		           ngettext("%lu job is ahead of it in %s.",
		                    "%lu jobs are ahead of it in %s.", ahead),
		           ahead, diagnosis->partition->name);
	if (job->het_id)
		screen_say(PLAIN, _("It starts only together with the other components of job %u."),
		           job->het_id);
	if (start > now)
		screen_say(PLAIN, _("Slurm expects to start it at %s, in %s."),
		           words_moment(start, now).text, words_duration(start - now).text);
	else if (!start && job_competes(job))
		screen_say(PLAIN, _("Slurm has no estimate of its start."));
}

static void change_explain(const char *lead, const char *command, const struct job *job,
                           const struct change *change)
{
	const struct request *from = job->request, *to = &change->request;
	char *limits = request_words(to, from);

	putchar('\n');
	screen_say(BOLD, "%s", lead);
	screen_command(command);
	screen_say(PLAIN, _("It keeps its place, but must then make do with %s."),
	           limits ? limits : _("less on each node"));
	if (to->minutes != from->minutes)
		screen_say(PLAIN,
		           _("Slurm ends a job at its time limit, which only an administrator "
		             "can raise once it has started."));
	if (job_task_count(job) > 1)
		screen_say(PLAIN, "%s",
		           change->one_task
		                   ? _("This changes one task of the array, and leaves the others.")
		                   : _("This changes all the waiting tasks that it names."));
	free(limits);
}

static void advice_explain(const struct snapshot *snapshot, const struct job *job,
                           const struct diagnosis *diagnosis, const struct commands *commands)
{
	if (job->from_scrontab) {
		screen_say(PLAIN, _("It comes from scrontab, and can be changed only there."));
		return;
	}
	if (commands->to_queue && diagnosis->reason->remedy) {
		putchar('\n');
		screen_say(BOLD, "%s", _(diagnosis->reason->remedy));
		screen_command(commands->to_queue);
	} else if (commands->to_queue &&
	           !(commands->to_start && strcmp(commands->to_queue, commands->to_start) == 0)) {
		change_explain(_("The smallest change that would let it wait its turn:"),
		               commands->to_queue, job, &diagnosis->to_queue);
	}
	if (commands->to_start)
		change_explain(_("The smallest change that would start it now:"),
		               commands->to_start, job, &diagnosis->to_start);
	else if (diagnosis->partition && job->request->opaque)
		screen_say(PLAIN, _("It has constraints that sq cannot weigh, so sq proposes no "
		                    "change."));
	else if (diagnosis->obstacle > OBSTACLE_CAP && diagnosis->obstacle < OBSTACLE_NONE &&
	         !plan_is_hidden(snapshot))
		screen_say(
			PLAIN,
			_("No change to its time, cores or memory would start it now. --fit shows what a new job could have."));
}

void explain(const struct snapshot *snapshot, const struct job *job,
             const struct diagnosis *diagnosis, const struct commands *commands)
{
	bool waiting = diagnosis->verdict != VERDICT_NOT_WAITING;

	screen_say(headlines[diagnosis->verdict].color, _("Job %s (%s) %s."), words_job_id(job),
	           job->name, _(headlines[diagnosis->verdict].words));
	if (!waiting) {
		screen_say(PLAIN, _("Its state is %s."), job->state);
		return;
	}
	screen_say(DIM, _("Slurm's reason: %s"), job->reason_text);
	putchar('\n');
	if (diagnosis->reason->inquiry != ASK_NOTHING) {
		char *asked = request_words(job->request, NULL);

		screen_say(PLAIN, _("It asks for %s, for %s."), asked,
		           amount_words(MINUTES, job->minutes).text);
		free(asked);
	}
	obstacle_explain(snapshot, job, diagnosis);
	outlook_explain(snapshot, job, diagnosis);
	advice_explain(snapshot, job, diagnosis, commands);
}
