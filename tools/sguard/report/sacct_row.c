#include "tools/sguard/report/sacct_row.h"

#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/array.h"
#include "tools/sguard/report/cells.h"

enum { MEGABYTE = 1 << 20 };

static const struct state {
	const char *name;
	enum outcome outcome;
} states[] = {
	{ "COMPLETED", OUTCOME_COMPLETED },
	{ "FAILED", OUTCOME_FAILED },
	{ "CANCELLED", OUTCOME_CANCELLED },
	{ "TIMEOUT", OUTCOME_TIMEOUT },
	{ "OUT_OF_MEMORY", OUTCOME_OUT_OF_MEMORY },
	{ "PENDING", OUTCOME_UNFINISHED },
	{ "RUNNING", OUTCOME_UNFINISHED },
	{ "SUSPENDED", OUTCOME_UNFINISHED },
	{ "COMPLETING", OUTCOME_UNFINISHED },
	{ "CONFIGURING", OUTCOME_UNFINISHED },
	{ "BOOT_FAIL", OUTCOME_OTHER },
	{ "DEADLINE", OUTCOME_OTHER },
	{ "NODE_FAIL", OUTCOME_OTHER },
	{ "PREEMPTED", OUTCOME_OTHER },
	{ "REQUEUED", OUTCOME_OTHER },
	{ "RESIZING", OUTCOME_OTHER },
	{ "REVOKED", OUTCOME_OTHER },
	{ "SPECIAL_EXIT", OUTCOME_OTHER },
};

static bool blame(const struct row *row, enum sacct_column column, struct error *err)
{
	return fail(err, "%s: %s", row->columns->name[column], err->text);
}

static bool read_state(const struct row *row, struct job *job, struct error *err)
{
	const char *text = row->cell[COLUMN_STATE];
	size_t length = strcspn(text, " +"); /* "CANCELLED by 0", or cut short: "OUT_OF_ME+" */

	job->outcome = OUTCOME_OTHER;
	if (!row->columns->name[COLUMN_STATE])
		return true;
	for (const struct state *state = states; state < states + ARRAY_SIZE(states); state++) {
		if (strncasecmp(text, state->name, length) == 0 &&
		    (text[length] == '+' || !state->name[length])) {
			job->outcome = (uint8_t)state->outcome;
			return true;
		}
	}
	return fail(err, "State: '%.40s' is not a job state", text);
}

static bool read_stamp(const struct row *row, enum sacct_column column, struct stamps *stamps,
                       int64_t *stamp, struct error *err)
{
	return stamps_parse(stamps, row->cell[column], stamp, err) || blame(row, column, err);
}

static bool read_limit(const struct row *row, struct job *job, struct error *err)
{
	const char *text = row->cell[COLUMN_LIMIT];

	job->unlimited = strcasecmp(text, "UNLIMITED") == 0;
	if (!*text || job->unlimited || strcasecmp(text, "INVALID") == 0 ||
	    strcasecmp(text, "Partition_Limit") == 0)
		return true;
	return cell_seconds(text, 60, &job->limit, err) || blame(row, COLUMN_LIMIT, err);
}

static bool read_times(const struct row *row, struct stamps *stamps, struct job *job,
                       struct row_times *times, struct error *err)
{
	int64_t eligible;

	times->end = TIME_UNKNOWN;
	if (!read_stamp(row, COLUMN_SUBMIT, stamps, &job->submit, err) ||
	    !read_stamp(row, COLUMN_ELIGIBLE, stamps, &eligible, err) ||
	    !read_stamp(row, COLUMN_START, stamps, &job->start, err))
		return false;
	times->submit = row->columns->name[COLUMN_SUBMIT] ? job->submit : eligible;
	/* A job that is held or waits for another is not yet the scheduler's. */
	if (eligible != TIME_UNKNOWN)
		job->submit = eligible;
	if (job->submit == TIME_UNKNOWN && row->columns->name[COLUMN_SUBMIT])
		return fail(err, "the job has no Submit time");
	if (job->submit == TIME_UNKNOWN)
		job->submit = MAX(job->start, 0);
	if (row->columns->name[COLUMN_ELAPSED])
		return cell_seconds(row->cell[COLUMN_ELAPSED], 1, &job->run, err) ||
		       blame(row, COLUMN_ELAPSED, err);
	return read_stamp(row, COLUMN_END, stamps, &times->end, err);
}

/* An empty cell leaves *count as it is. */
static bool read_count(const struct row *row, enum sacct_column column, uint32_t *count,
                       struct error *err)
{
	return !*row->cell[column] || cell_count(row->cell[column], count, err) ||
	       blame(row, column, err);
}

/* Takes the next NAME=VALUE from a list such as cpu=4,mem=8G,gres/gpu=1. */
static bool tres_next(char **list, const char **name, const char **value)
{
	char *item = *list && **list ? strsep(list, ",") : NULL;

	*name = strsep(&item, "=");
	*value = item ? item : "";
	return *name != NULL;
}

static bool read_tres(const struct row *row, struct job *job, struct error *err)
{
	uint32_t typed = 0, count = 0;
	const char *name, *value;
	bool ok = true;

	for (char *list = row->cell[COLUMN_TRES]; ok && tres_next(&list, &name, &value);) {
		if (strcmp(name, "cpu") == 0) {
			ok = cell_count(value, &job->cpus, err);
		} else if (strcmp(name, "mem") == 0) {
			ok = cell_megabytes(value, MEGABYTE, &job->megabytes, err);
		} else if (strcmp(name, "node") == 0) {
			ok = cell_count(value, &job->nodes, err);
		} else if (strcmp(name, "gres/gpu") == 0) {
			ok = cell_count(value, &job->gpus, err);
		} else if (strncmp(name, "gres/gpu:", 9) == 0) {
			ok = cell_count(value, &count, err);
			typed = MIN(typed + count, INT32_MAX);
		}
	}
	/* A site may account for GPUs by type, in total, or both. */
	job->gpus = MAX(job->gpus, typed);
	return ok || blame(row, COLUMN_TRES, err);
}

/* Before 21.08 the size ended in c or n: for each CPU or node. */
static bool read_requested_memory(const struct row *row, struct job *job, struct error *err)
{
	char *text = row->cell[COLUMN_MEMORY];
	char *each = text + strcspn(text, "cn?");
	uint64_t times = *each == 'c' ? job->cpus : *each == 'n' ? job->nodes : *each != '?';

	if (!*text || job->megabytes)
		return true;
	if (*each && !each[1])
		*each = '\0';
	if (!cell_megabytes(text, MEGABYTE, &job->megabytes, err))
		return blame(row, COLUMN_MEMORY, err);
	job->megabytes = (uint32_t)MIN(job->megabytes * times, INT32_MAX);
	return true;
}

bool row_job(const struct row *row, struct stamps *stamps, struct job *job, struct row_times *times,
             struct error *err)
{
	if (!read_state(row, job, err) || !read_times(row, stamps, job, times, err) ||
	    !read_limit(row, job, err) || !read_tres(row, job, err) ||
	    !read_count(row, COLUMN_CPUS, &job->cpus, err) ||
	    !read_count(row, COLUMN_NODES, &job->nodes, err))
		return false;
	job->nodes = MAX(job->nodes, 1);
	return read_requested_memory(row, job, err);
}

bool row_use(const struct row *row, struct step_use *use, struct error *err)
{
	uint32_t task = 0, total = 0, tasks = 1;
	struct job step = { 0 };
	const char *name, *value;

	if (*row->cell[COLUMN_MAX_RSS] && !cell_megabytes(row->cell[COLUMN_MAX_RSS], 1, &task, err))
		return blame(row, COLUMN_MAX_RSS, err);
	for (char *list = row->cell[COLUMN_USAGE]; !total && tres_next(&list, &name, &value);)
		if (strcmp(name, "mem") == 0 && !cell_megabytes(value, 1, &total, err))
			return blame(row, COLUMN_USAGE, err);
	*use = (struct step_use){ 0 };
	if (!task && !total)
		return true;
	if ((!*row->cell[COLUMN_CPUS] && !read_tres(row, &step, err)) ||
	    !read_count(row, COLUMN_CPUS, &step.cpus, err) ||
	    !read_count(row, COLUMN_NODES, &step.nodes, err) ||
	    !read_count(row, COLUMN_TASKS, &tasks, err))
		return false;
	/* MaxRSS is the largest task's. Without the sum, every task may have been as large. */
	uint64_t all = total ? total : (uint64_t)task * tasks;
	uint32_t nodes = MAX(step.nodes, 1);

	use->node_megabytes = (uint32_t)MIN(MAX(howmany(all, nodes), task), INT32_MAX);
	use->cpu_megabytes = step.cpus ? (float)all / (float)step.cpus : 0;
	return true;
}
