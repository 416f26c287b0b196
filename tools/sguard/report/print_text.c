#include <string.h>

#include "common/table.h"
#include "tools/sguard/report/report.h"
#include "tools/sguard/report/words.h"

const char *const outcome_names[OUTCOME_COUNT] = {
	"completed", "failed", "cancelled", "timeout", "out_of_memory", "other", "unfinished",
};

static void print_names(struct site_partition *const *partitions, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *name = partitions[i]->slurm.name;

		fputs(i ? ", " : " ", stdout);
		words_put(strcmp(name, PARTITION_UNNAMED) == 0 ? "(unnamed)" : name);
	}
}

static void print_heading(const char *what, struct site_partition *const *partitions, size_t count)
{
	bool bold = table_wants_color();

	printf("\n%s== %s", bold ? "\033[1m" : "", what);
	print_names(partitions, count);
	puts(bold ? "\033[0m" : "");
}

static void print_partition(const struct report *report, struct site_partition *partition)
{
	size_t jobs = 0;
	const char *mark = ":";

	print_heading("Partition", &partition, 1);
	for (size_t i = 0; i < OUTCOME_COUNT; i++)
		jobs += partition->outcomes[i];
	printf("%zu job%s", jobs, words_plural(jobs));
	for (size_t i = 0; i < OUTCOME_COUNT; i++) {
		if (partition->outcomes[i]) {
			printf("%s %zu %s", mark, partition->outcomes[i], outcome_names[i]);
			mark = ",";
		}
	}
	printf("\n%zu ran and ended%s", partition->ran.count,
	       partition->ran.count ? ", using " : "\n");
	if (partition->ran.count)
		report_print_usage(partition,
		                   &report->usages[partition - report->site->partitions]);
}

static void print_lines(const struct report *report, bool replaces)
{
	fputs("Put these lines (* above) in ", stdout);
	words_put(report->policy_path ? report->policy_path : POLICY_FILE_NAME);
	puts(replaces
	             ? ",\nand take out the values that it now has for the same partitions and keys:\n"
	             : ":\n");
	for (const struct trial *trial = report->trials;
	     trial < report->trials + report->site->pool_count; trial++)
		if (trial->best)
			fputs(trial->candidates[trial->best].lines, stdout);
}

/* Returns whether the policy of --try beats the current one anywhere. */
static bool print_own(const struct report *report)
{
	bool beats = false;

	for (size_t i = 0; i < report->site->pool_count; i++) {
		const struct node_pool *pool = &report->site->pools[i];
		const struct trial *trial = &report->trials[i];

		if (!trial->own_beats)
			continue;
		beats = true;
		printf("Your own policy beats the current one%s in",
		       trial->best && trial->own_leads ? ", and the lines below," : "");
		print_names(pool->members, pool->member_count);
		puts(".");
	}
	return beats;
}

static void print_unbounded(const struct report *report)
{
	size_t jobs = 0;

	for (size_t i = 0; i < report->site->pool_count; i++)
		jobs += report->trials[i].candidates[0].replay.total.ended_unbounded;
	if (jobs)
		printf("%zu job%s ran out of time or memory under a default, with no rerun to show how much\n"
		       "more would do. A larger default may spare them, but is not credited with that.\n",
		       jobs, words_plural(jobs));
}

static void print_advice(const struct report *report)
{
	const struct site *site = report->site;
	bool advised = false, replaces = false, tried = false, replayed = false, guessed = false;

	for (size_t i = 0; i < site->pool_count; i++) {
		const struct trial *trial = &report->trials[i];

		advised |= trial->best > 0;
		replaces |= trial->replaces;
		replayed |= trial->count > 0;
		tried |= trial->count > 1 && *trial->candidates[1].lines;
		guessed |= site->pools[i].ran.count && site->pools[i].origin != SIZE_DECLARED;
	}
	print_heading("Advice", NULL, 0);
	if (guessed && !site->history->swf)
		puts("Some sizes and defaults were guessed from the jobs. --slurm-conf reads them from slurm.conf.");
	print_unbounded(report);
	bool own_beats = print_own(report);

	if (advised)
		print_lines(report, replaces);
	else if (own_beats)
		puts("No other candidate does.");
	else if (tried)
		puts("No candidate beats the current policy.");
	else if (replayed)
		puts("No candidate beats the current policy: no job was seen to run under a default that\n"
		     "could change. A MaxWall that only a few jobs have cannot be told from a stated limit.");
	else
		puts("None: nothing could be replayed.");
}

void report_print_text(const struct report *report)
{
	const struct site *site = report->site;
	const struct history *history = site->history;

	printf("%zu job%s and %zu step%s from ", history->count, words_plural(history->count),
	       history->steps, words_plural(history->steps));
	words_put(report->source);
	if (history->malformed)
		printf("; %zu malformed row%s left out", history->malformed,
		       words_plural(history->malformed));
	fputs("\nCurrent policy: ", stdout);
	words_put(report->policy_path ? report->policy_path : "none");
	putchar('\n');
	for (size_t i = 0; i < site->pool_count; i++) {
		const struct node_pool *pool = &site->pools[i];

		for (size_t member = 0; member < pool->member_count; member++)
			print_partition(report, pool->members[member]);
		if (pool->ran.count) {
			print_heading("Replay of", pool->members, pool->member_count);
			report_print_trial(pool, &report->trials[i]);
		}
	}
	print_advice(report);
}
