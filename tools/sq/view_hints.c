#include <errno.h>
#include <stdio.h>

#include "common/alloc.h"
#include "tools/sq/hint.h"
#include "tools/sq/json.h"
#include "tools/sq/view.h"

static void hint_say(enum hint_kind kind, const struct hint *hint)
{
	const struct job *job = hint->job;
	char *id = alloc_copy(words_job_id(job));
	unsigned long others = hint->job_count - job_task_count(job);

	if (others)
		alloc_append(&id, _(" (and %lu more)"), others);
	if (kind == HINT_NO_LIMIT)
		screen_say(PLAIN, _("Job %s has no time limit, so it fits no gap."), id);
	else if (kind == HINT_FAR_ABOVE_USE)
		screen_say(PLAIN,
		           _("Job %s asks for %s, but recent jobs named '%s' took at most %s."), id,
		           words_limit(job->minutes).text, job->name,
		           words_duration(hint->used).text);
	else
		screen_say(PLAIN, _("Job %s asks for %s, the most that its partition allows."), id,
		           words_limit(job->minutes).text);
	free(id);
}

static void hints_json(const struct hint *hints)
{
	static const char *const kinds[] = { "far_above_use", "no_limit", "partition_maximum" };

	json_open("hints", '[');
	for (enum hint_kind kind = 0; kind < HINT_KIND_COUNT; kind++) {
		if (!hints[kind].job)
			continue;
		json_open(NULL, '{');
		json_string("kind", kinds[kind]);
		json_string("id", words_job_id(hints[kind].job));
		json_count("jobs", hints[kind].job_count);
		json_count("used_seconds",
		           kind == HINT_FAR_ABOVE_USE ? (uint64_t)hints[kind].used : NO_LIMIT);
		json_close('}');
	}
	json_close(']');
}

void view_hints(const struct snapshot *snapshot, struct job_list pending, bool json)
{
	struct hint hints[HINT_KIND_COUNT];
	const struct job *example = NULL;

	hints_find(snapshot, pending, hints);
	if (json) {
		hints_json(hints);
		return;
	}
	for (enum hint_kind kind = 0; kind < HINT_KIND_COUNT; kind++) {
		if (!hints[kind].job)
			continue;
		if (!example) {
			putchar('\n');
			screen_say(BOLD, _("Backfill hint"));
		}
		if (!example || !job_competes(example))
			example = hints[kind].job;
		hint_say(kind, &hints[kind]);
	}
	if (!example)
		return;

	char *command = alloc_printf("%s --why %u", program_invocation_short_name, example->id);

	screen_say(PLAIN, _("A shorter limit lets a job start in a gap, ahead of its turn. To see "
	                    "what would fit:"));
	screen_command(command);
	free(command);
}
