#include <string.h>

#include "common/table.h"
#include "tools/sguard/report/report.h"
#include "tools/sguard/report/words.h"

const char *const outcome_names[OUTCOME_COUNT] = {
	"completed", "failed", "cancelled", "timeout", "out_of_memory", "other", "unfinished",
};

static void print_heading(const char *what, struct site_partition *const *partitions, size_t count)
{
	bool bold = table_wants_color();

	printf("\n%s== %s", bold ? "\033[1m" : "", what);
	for (size_t i = 0; i < count; i++) {
		const char *name = partitions[i]->slurm.name;

		fputs(i ? ", " : " ", stdout);
		words_put(strcmp(name, PARTITION_UNNAMED) == 0 ? "(unnamed)" : name);
	}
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

static void print_advice(const struct report *report)
{
	const struct site *site = report->site;
	bool advised = false, tried = false, replayed = false, guessed = false;

	print_heading("Advice", NULL, 0);
	for (size_t i = 0; i < site->pool_count; i++) {
		const struct trial *trial = &report->trials[i];

		replayed |= trial->count > 0;
		tried |= trial->count > 1 && *trial->candidates[1].lines;
		guessed |= site->pools[i].ran.count && site->pools[i].origin != SIZE_DECLARED;
		if (!trial->best)
			continue;
		if (!advised) {
			fputs("Add these lines (* above) at the end of ", stdout);
			words_put(report->policy_path ? report->policy_path : POLICY_FILE_NAME);
			puts(":\n");
		}
		advised = true;
		fputs(trial->candidates[trial->best].lines, stdout);
	}
	if (!advised)
		puts(!replayed ? "None: nothing could be replayed."
		     : tried   ? "No candidate beats the current policy."
		               : "No candidate beats the current policy: none would change a job.");
	if (guessed && !site->history->swf)
		puts("\nSizes and defaults were worked out from the jobs where slurm.conf did not give them;\n"
		     "--config names that file.");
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
