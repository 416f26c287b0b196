#include "tools/sguard/report/swf.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"

/* A spreadsheet puts its own delimiters and quotes in place of the blanks. */
#define BETWEEN " \t,;\""

/* Any of them is -1 where the log had no value. */
enum field {
	NUMBER,
	SUBMIT,
	WAIT,
	RUN,
	CPUS,
	CPU_TIME,
	USED_KILOBYTES, /* for each processor */
	REQUESTED_CPUS,
	REQUESTED_TIME,
	REQUESTED_KILOBYTES,
	STATUS,
	USER,
	GROUP,
	PROGRAM,
	QUEUE,
	PARTITION,
	PRECEDING_JOB,
	THINK_TIME,
	FIELD_COUNT,
};

/* Between completed and cancelled lie the pieces of a job that also has a line of its own. */
enum status { FAILED = 0, COMPLETED = 1, CANCELLED = 5 };

static bool take_number(const char *text, size_t length, double *number)
{
	bool negative = *text == '-';
	size_t i = negative;
	char *end;

	for (*number = 0; text[i] >= '0' && text[i] <= '9'; i++)
		*number = *number * 10 + (text[i] - '0');
	if (i == negative && text[i] != '.')
		return false;
	if (i == length) {
		*number = negative ? -*number : *number;
		return true;
	}
	*number = strtod(text, &end);
	return end == text + length;
}

static bool take_fields(const char *line, double *field, struct error *err)
{
	size_t count = 0;

	for (line += strspn(line, BETWEEN); *line; line += strspn(line, BETWEEN), count++) {
		size_t length = strcspn(line, BETWEEN);

		if (count < FIELD_COUNT &&
		    (!take_number(line, length, &field[count]) || field[count] > 1e15))
			return fail(err, "field %zu, '%.*s', is not a number", count + 1,
			            (int)MIN(length, 40), line);
		line += length;
	}
	return count == FIELD_COUNT || fail(err, "%zu fields where SWF has %d", count, FIELD_COUNT);
}

bool swf_is_job(const char *line)
{
	double field[FIELD_COUNT];
	struct error ignored;

	return take_fields(line, field, &ignored);
}

static void take_header(const char *text, const char *label, uint32_t max, uint32_t *kept)
{
	size_t length = strlen(label);

	if (strncasecmp(text, label, length) != 0)
		return;
	unsigned long value = strtoul(text + length + strspn(text + length, BETWEEN ":"), NULL, 10);

	if (value && value <= max)
		*kept = (uint32_t)value;
}

bool swf_read_comment(struct history *history, const char *line)
{
	line += strspn(line, " \t\"");
	if (*line != ';')
		return false;
	line += strspn(line, BETWEEN);
	take_header(line, "MaxProcs", INT32_MAX, &history->machine_cpus);
	take_header(line, "MaxNodes", INT32_MAX, &history->machine_nodes);
	take_header(line, "MaxRuntime", HISTORY_MAX_SECONDS, &history->machine_seconds);
	return true;
}

static uint32_t whole(double value)
{
	return value > 0 ? (uint32_t)MIN(value + 0.5, INT32_MAX) : 0;
}

static uint32_t megabytes(double kilobytes_each, uint32_t cpus)
{
	return kilobytes_each > 0 ? MAX(whole(kilobytes_each * cpus / 1024), 1) : 0;
}

/* SWF has no status for a job that ran into its limit; it is listed as failed or cancelled. */
static enum outcome outcome_of(const struct job *job, double status)
{
	if (status == COMPLETED)
		return OUTCOME_COMPLETED;
	if (job->limit && job->run >= job->limit)
		return OUTCOME_TIMEOUT;
	return status == FAILED      ? OUTCOME_FAILED
	       : status == CANCELLED ? OUTCOME_CANCELLED
	                             : OUTCOME_OTHER;
}

static const char *name_of(double number, char name[static 16])
{
	char *digit = name + 15;

	*digit = '\0';
	for (uint32_t rest = whole(number); number >= 0 && (rest || !*digit); rest /= 10)
		*--digit = (char)('0' + rest % 10);
	return digit;
}

bool swf_read_line(struct history *history, char *line, struct error *err)
{
	double field[FIELD_COUNT];
	char user[16], partition[16];

	if (swf_read_comment(history, line))
		return true;
	if (!take_fields(line, field, err))
		return false;
	/* Of a job's pieces, only the first has a submit time. */
	if (field[STATUS] > COMPLETED && field[STATUS] < CANCELLED) {
		history->steps++;
		return true;
	}
	if (field[SUBMIT] < 0)
		return fail(err, "the job has no submit time");
	if (field[RUN] > HISTORY_MAX_SECONDS)
		return fail(err, "the run time is longer than ten years");
	struct job job = {
		.submit = (int64_t)field[SUBMIT],
		.start = field[WAIT] < 0 ? TIME_UNKNOWN : (int64_t)(field[SUBMIT] + field[WAIT]),
		.run = whole(field[RUN]),
		.limit = field[REQUESTED_TIME] > HISTORY_MAX_SECONDS ? 0
		                                                     : whole(field[REQUESTED_TIME]),
		.cpus = whole(field[field[CPUS] > 0 ? CPUS : REQUESTED_CPUS]),
		.nodes = 1,
	};

	job.megabytes = megabytes(field[REQUESTED_KILOBYTES], job.cpus);
	job.used_megabytes = megabytes(field[USED_KILOBYTES], job.cpus);
	job.outcome = (uint8_t)outcome_of(&job, field[STATUS]);
	job.ran = job.cpus && (job.run || (field[RUN] >= 0 && field[STATUS] != CANCELLED));
	if (job.ran && job.cpus > history->machine_nodes)
		history->machine_nodes = 0;
	return history_add(history, &job, name_of(field[USER], user),
	                   name_of(field[PARTITION], partition), err);
}
