/* The text about the replays of one pool. */
#include <inttypes.h>

#include "common/array.h"
#include "common/table.h"
#include "tools/sguard/report/report.h"
#include "tools/sguard/report/words.h"

#define WHOLE_POOL SIZE_MAX

static void print_scores(const struct trial *trial, size_t member)
{
	static const struct column columns[] = {
		{ .heading = "POLICY" },
		{ .heading = "MEAN WAIT", .flags = SCOLS_FL_RIGHT },
		{ .heading = "SLOWDOWN", .flags = SCOLS_FL_RIGHT },
		{ .heading = "WIDE 95%", .flags = SCOLS_FL_RIGHT },
		{ .heading = "WIDE MAX", .flags = SCOLS_FL_RIGHT },
		{ .heading = "TIME KILLS", .flags = SCOLS_FL_RIGHT },
		{ .heading = "MEM KILLS", .flags = SCOLS_FL_RIGHT },
	};
	struct table table = table_create("replays", columns, ARRAY_SIZE(columns), false);

	for (size_t i = 0; i < trial->count; i++) {
		const struct replay *replay = &trial->candidates[i].replay;
		const struct score *score =
			member == WHOLE_POOL ? &replay->total : &replay->members[member];
		struct libscols_line *row = table_add_row(&table);

		table_set(&table, row, 0, "%s%s", trial->candidates[i].name,
		          i == trial->best ? " *" : "");
		table_set(&table, row, 1, "%s", words_span(score->mean_wait).text);
		table_set(&table, row, 2, "%.1f", score->mean_slowdown);
		table_set(&table, row, 3, "%s",
		          score->wide_jobs ? words_span(score->wide_95th_wait).text : "-");
		table_set(&table, row, 4, "%s",
		          score->wide_jobs ? words_span(score->wide_longest_wait).text : "-");
		table_set(&table, row, 5, "%zu", score->ended_for_time);
		table_set(&table, row, 6, "%zu", score->ended_for_memory);
		if (i == trial->best)
			scols_line_set_color(row, "bold");
	}
	table_finish(&table);
}

static void print_candidates(const struct trial *trial)
{
	for (size_t i = 0; i < trial->count; i++) {
		const char *name = trial->candidates[i].name;

		for (const char *line = trial->candidates[i].lines; *line; name = "") {
			int length = (int)strcspn(line += strlen("PartitionName="), " ");
			int rest = (int)strcspn(line + length, "\n");

			printf("  %-16s %.*s:%.*s\n", name, length, line, rest, line + length);
			line += length + rest + 1;
		}
	}
}

void report_print_trial(const struct node_pool *pool, const struct trial *trial)
{
	static const char *const origins[] = {
		[SIZE_DECLARED] = "from slurm.conf",
		[SIZE_FROM_TRACE] = "from the trace's header",
		[SIZE_FROM_PEAK] = "the most in use at one time",
	};

	if (!trial->count) {
		puts("Not possible: the size is unknown. Give --slurm-conf, a history with start times,\n"
		     "or a trace with a line such as '; MaxProcs: 128'.");
		return;
	}
	printf("A model, not a forecast: EASY backfill in order of arrival.\n"
	       "%" PRId64 " CPUs (%s); wide jobs have %" PRIu32 " or more.\n\n",
	       pool->size.cpus, origins[pool->origin], pool->wide_cpus);
	print_scores(trial, WHOLE_POOL);
	for (size_t i = 0; i < pool->member_count && pool->member_count > 1; i++) {
		if (!pool->members[i]->ran.count)
			continue;
		fputs("\nThe jobs of ", stdout);
		words_put(pool->members[i]->slurm.name);
		puts(" alone:");
		print_scores(trial, i);
	}
	if (trial->count > 1 && *trial->candidates[1].lines) {
		puts("\nThe candidates:");
		print_candidates(trial);
	}
}
