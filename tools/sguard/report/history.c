#include "tools/sguard/report/history.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "tools/sguard/report/lines.h"
#include "tools/sguard/report/sacct.h"
#include "tools/sguard/report/swf.h"

/* Lines of titles that may stand above sacct's header or a trace's first job. */
enum { MAX_TITLES = 50, PROGRESS_LINES = 8192 };

struct reading {
	struct history *history;
	const struct history_source *source;
	struct sacct *sacct; /* once its header is seen */
	unsigned titles;
};

bool history_add(struct history *history, const struct job *job, const char *user,
                 const char *partition, struct error *err)
{
	uint32_t number =
		names_intern(&history->partitions, *partition ? partition : PARTITION_UNNAMED);

	if (number >= HISTORY_MAX_PARTITIONS)
		return fail(err, "more than %d partitions", HISTORY_MAX_PARTITIONS);
	history->jobs = alloc_grow(history->jobs, history->count, sizeof(*job));
	struct job *added = &history->jobs[history->count++];

	*added = *job;
	added->user = names_intern(&history->users, user);
	added->partition = (uint16_t)number;
	return true;
}

static bool unknown_format(struct error *err)
{
	return fail(err, "this is neither the output of sacct --parsable2, with its header, "
	                 "nor an SWF trace");
}

static bool take_header(struct reading *reading, const struct columns *columns, struct error *err)
{
	if (!reading->sacct)
		reading->sacct = sacct_create(reading->history);
	sacct_set_columns(reading->sacct, columns);
	return columns_suffice(columns, err);
}

/* Takes a line while the format is still open. */
static bool read_opening(struct reading *reading, char *line, struct error *err)
{
	struct columns columns;

	if (columns_parse(&columns, line))
		return take_header(reading, &columns, err);
	if (swf_read_comment(reading->history, line))
		reading->history->swf = true;
	else if (++reading->titles > MAX_TITLES)
		return unknown_format(err);
	return true;
}

static bool read_line(struct reading *reading, char *line, size_t number, struct error *err)
{
	struct history *history = reading->history;
	struct columns columns;

	if (!line[strspn(line, " \t,;|\"\x1a")])
		return true;
	if (!reading->sacct && !history->swf) {
		history->swf = swf_is_job(line);
		if (!history->swf)
			return read_opening(reading, line, err);
	}
	/* Files that were joined each have a header. Unlike a row, it has no digit. */
	if (reading->sacct && !strpbrk(line, "0123456789") && columns_parse(&columns, line))
		return take_header(reading, &columns, err);
	if (reading->sacct ? sacct_read_row(reading->sacct, line, err)
	                   : swf_read_line(history, line, err))
		return history->count <= HISTORY_MAX_JOBS ||
		       fail(err, "more than %d jobs; report on a shorter period", HISTORY_MAX_JOBS);
	error_set(err, "%s:%zu: %s", reading->source->name, number, err->text);
	reading->source->on_malformed(err->text);
	return ++history->malformed <= HISTORY_MAX_MALFORMED ||
	       fail(err, "more than %d malformed rows", HISTORY_MAX_MALFORMED);
}

static bool read_lines(struct reading *reading, struct lines *lines, struct error *err)
{
	char *line;

	for (size_t number = 1;; number++) {
		if (!lines_next(lines, &line, err))
			return fail(err, "line %zu: %s", number, err->text);
		if (!line)
			break;
		if (!read_line(reading, line, number, err))
			return false;
		if (number % PROGRESS_LINES == 0 && reading->source->on_progress)
			reading->source->on_progress(reading->history->count);
	}
	if (reading->sacct)
		return sacct_finish(reading->sacct, err);
	return reading->history->swf ||
	       (reading->titles ? unknown_format(err) : fail(err, "there is nothing in it"));
}

/* Jobs that arrive in the same second keep the file's order. */
static int compare_arrival(const void *a, const void *b)
{
	const struct job *first = *(const struct job *const *)a;
	const struct job *second = *(const struct job *const *)b;

	if (first->submit != second->submit)
		return first->submit < second->submit ? -1 : 1;
	return (first > second) - (first < second);
}

static void sort_jobs(struct history *history)
{
	const struct job **order = alloc_resize(NULL, history->count, sizeof(void *));

	for (size_t i = 0; i < history->count; i++)
		order[i] = &history->jobs[i];
	qsort((void *)order, history->count, sizeof(void *), compare_arrival);
	struct job *sorted = alloc_resize(NULL, history->count, sizeof(*sorted));

	for (size_t i = 0; i < history->count; i++)
		sorted[i] = *order[i];
	free((void *)order);
	free(history->jobs);
	history->jobs = sorted;
}

bool history_read(struct history *history, const struct history_source *source, struct error *err)
{
	struct reading reading = { .history = history, .source = source };
	struct lines *lines = lines_create(source->file);
	bool ok = read_lines(&reading, lines, err);

	lines_destroy(lines);
	sacct_destroy(reading.sacct);
	if (!ok)
		return fail(err, "%s: %s", source->name, err->text);
	sort_jobs(history);
	return true;
}

void history_release(struct history *history)
{
	free(history->jobs);
	names_release(&history->users);
	names_release(&history->partitions);
	names_release(&history->qos);
}
