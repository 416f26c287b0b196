/* The text about one partition. */
#include <langinfo.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/array.h"
#include "common/table.h"
#include "tools/sguard/report/report.h"
#include "tools/sguard/report/words.h"

enum { BAR_WIDTH = 24 };

static void set_bar(const struct table *table, struct libscols_line *row, size_t column,
                    size_t jobs, size_t most)
{
	const char *block = strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? "█" : "#";
	char bar[BAR_WIDTH * sizeof("█")] = "", *end = bar;

	for (size_t i = 0; i < howmany(jobs * BAR_WIDTH, most); i++)
		end = stpcpy(end, block);
	struct libscols_cell *cell = table_set(table, row, column, "%s", bar);

	scols_cell_set_color(cell, "cyan");
}

static void print_histogram(const struct usage *usage)
{
	static const struct column columns[] = {
		{ .heading = "RUN TIME" },
		{ .heading = "JOBS", .flags = SCOLS_FL_RIGHT },
		{ .heading = " " },
		{ .heading = "TIMED OUT", .flags = SCOLS_FL_RIGHT },
		{ .heading = "CPU-HOURS", .flags = SCOLS_FL_RIGHT },
	};
	struct table table = table_create("runs", columns, ARRAY_SIZE(columns), false);
	size_t most = 1, shown = 0;

	for (size_t i = 0; i < USAGE_BINS; i++) {
		most = MAX(most, usage->bins[i].jobs);
		shown = usage->bins[i].jobs ? i + 1 : shown;
	}
	for (size_t i = 0; i < shown; i++) {
		const struct usage_bin *bin = &usage->bins[i];
		struct libscols_line *row = table_add_row(&table);

		if (i + 1 < USAGE_BINS)
			table_set(&table, row, 0, "under %s",
			          words_span(usage_bin_starts[i + 1]).text);
		else
			table_set(&table, row, 0, "longer");
		table_set(&table, row, 1, "%zu", bin->jobs);
		set_bar(&table, row, 2, bin->jobs, most);
		table_set(&table, row, 3, "%zu", bin->timed_out);
		table_set(&table, row, 4, "%s", words_amount(bin->cpu_hours).text);
	}
	table_finish(&table);
}

static void print_percentile(const char *before, struct percentile percentile)
{
	printf("%s %s%s", before, percentile.at_least ? "at least " : "",
	       words_span(percentile.seconds).text);
}

static void print_fit(const char *what, const struct fit *fit, size_t by_default, size_t unlimited,
                      size_t jobs)
{
	printf("%-10s%s of jobs ran under the default, %s with no recorded limit\n%-10s", what,
	       words_share((double)by_default, (double)jobs).text,
	       words_share((double)unlimited, (double)jobs).text, "");
	if (fit->jobs)
		printf("the median job used %s of its request, and all together %s (%zu job%s)\n",
		       words_share(fit->median, 1).text,
		       words_share(fit->used, fit->requested).text, fit->jobs,
		       words_plural(fit->jobs));
	else
		puts("no job has both its request and its use on record");
}

static void print_users(const struct usage *usage)
{
	static const struct column columns[] = {
		{ .heading = "USER" },
		{ .heading = "JOBS", .flags = SCOLS_FL_RIGHT },
		{ .heading = "CPU-HOURS USED", .flags = SCOLS_FL_RIGHT },
		{ .heading = "BLOCKED BY LIMITS", .flags = SCOLS_FL_RIGHT },
		{ .heading = "SHARE USED", .flags = SCOLS_FL_RIGHT },
	};
	struct table table = table_create("users", columns, ARRAY_SIZE(columns), false);

	for (size_t i = 0; i < usage->user_count; i++) {
		const struct usage_user *user = &usage->users[i];
		struct libscols_line *row = table_add_row(&table);

		table_set(&table, row, 0, "%s", user->name);
		table_set(&table, row, 1, "%zu", user->jobs);
		table_set(&table, row, 2, "%s", words_amount(user->used).text);
		table_set(&table, row, 3, "%s", words_amount(user->blocked).text);
		table_set(&table, row, 4, "%s",
		          words_share(user->used, user->used + user->blocked).text);
	}
	table_finish(&table);
}

void report_print_usage(const struct site_partition *partition, const struct usage *usage)
{
	size_t jobs = partition->ran.count;

	printf("%s CPU-hours and %s GPU-hours\n\n", words_amount(usage->cpu_hours).text,
	       words_amount(usage->gpu_hours).text);
	print_histogram(usage);
	print_percentile("\nRun time: median", usage->median);
	print_percentile(", 90th percentile", usage->ninetieth);
	print_percentile(", longest", usage->longest);
	putchar('\n');
	print_fit("Time:", &usage->time, usage->default_time, usage->no_time, jobs);
	if (partition->max_time_assumed)
		printf("%-10sthe commonest limit, %s, is also the longest: taken for the default\n",
		       "", minutes_format(partition->slurm.max_time).text);
	if (partition->wall_jobs)
		printf("%-10s%zu jobs have the commonest and longest limit of their QOS: taken for a MaxWall\n",
		       "", partition->wall_jobs);
	print_fit("Memory:", &usage->memory, usage->default_memory, usage->no_memory, jobs);
	if (partition->memory_assumed)
		printf("%-10sthe commonest request, %s a node, is also the largest: taken for the default\n",
		       "", megabytes_format(partition->slurm.hardware.max_memory).text);
	if (usage->user_count) {
		putchar('\n');
		print_users(usage);
	}
}
