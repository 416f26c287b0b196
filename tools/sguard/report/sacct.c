#include "tools/sguard/report/sacct.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/array.h"
#include "tools/sguard/report/sacct_row.h"

#define SCRAMBLE UINT64_C(0x9e3779b97f4a7c15)

/* What is kept beside each job until the file ends. */
struct pending {
	uint64_t id;
	uint64_t run; /* a hash of its whole id and its Submit time */
	int64_t end;
	uint32_t steps;
	bool has_state;
};

/* A step that does not follow its job, as in a file that was sorted. */
struct stray {
	uint64_t id;
	struct step_use use;
};

struct sacct {
	struct history *history;
	struct columns columns;
	struct stamps stamps;
	struct pending *pending;
	struct stray *strays;
	size_t stray_count;
};

struct sacct *sacct_create(struct history *history)
{
	struct sacct *sacct = alloc_array(1, sizeof(*sacct));

	sacct->history = history;
	return sacct;
}

void sacct_set_columns(struct sacct *sacct, const struct columns *columns)
{
	sacct->columns = *columns;
}

void sacct_destroy(struct sacct *sacct)
{
	if (!sacct)
		return;
	free(sacct->pending);
	free(sacct->strays);
	free(sacct);
}

/* FNV-1a of the part that a job and its steps share. */
static uint64_t id_hash(const char *id, const char *step_marks)
{
	uint64_t hash = 0xcbf29ce484222325U;

	for (const char *end = id + strcspn(id, step_marks); id < end; id++)
		hash = (hash ^ (unsigned char)*id) * 0x100000001b3U;
	return hash;
}

static void note_use(struct job *job, struct step_use use)
{
	uint64_t used = MIN((uint64_t)use.node_megabytes * job->nodes, INT32_MAX);
	double spread = MIN((double)use.cpu_megabytes * job->cpus + 0.5, INT32_MAX);

	job->used_megabytes = MAX(job->used_megabytes, (uint32_t)used);
	job->step_megabytes = MAX(job->step_megabytes, (uint32_t)spread);
}

static bool read_step(struct sacct *sacct, const struct row *row, struct error *err)
{
	struct history *history = sacct->history;
	struct stray step = { .id = id_hash(row->cell[COLUMN_ID], ".,") };

	if (!row_use(row, &step.use, err))
		return false;
	history->steps++;
	if (history->count && sacct->pending[history->count - 1].id == step.id) {
		note_use(&history->jobs[history->count - 1], step.use);
		sacct->pending[history->count - 1].steps++;
	} else if (step.use.node_megabytes) {
		sacct->strays = alloc_grow(sacct->strays, sacct->stray_count, sizeof(step));
		sacct->strays[sacct->stray_count++] = step;
	}
	return true;
}

static bool read_job(struct sacct *sacct, const struct row *row, struct error *err)
{
	struct history *history = sacct->history;
	struct pending pending = { .id = id_hash(row->cell[COLUMN_ID], ".") };
	struct job job = { 0 };
	struct row_times times;
	struct step_use use;

	if (!row_job(row, &sacct->stamps, &job, &times, err) || !row_use(row, &use, err))
		return false;
	note_use(&job, use);
	pending.end = times.end;
	pending.has_state = sacct->columns.name[COLUMN_STATE];
	pending.run =
		(id_hash(row->cell[COLUMN_ID], "") * SCRAMBLE ^ (uint64_t)times.submit) * SCRAMBLE;
	uint32_t qos = names_intern(&history->qos, row->cell[COLUMN_QOS]);

	job.qos = (uint16_t)MIN(qos, UINT16_MAX);
	/* A job that never started keeps its list of partitions, and counts in the first. */
	char *partition = row->cell[COLUMN_PARTITION];

	*strchrnul(partition, ',') = '\0';
	if (!history_add(history, &job, row->cell[COLUMN_USER], partition, err))
		return false;
	sacct->pending = alloc_grow(sacct->pending, history->count - 1, sizeof(pending));
	sacct->pending[history->count - 1] = pending;
	return true;
}

/*
 * Only a job has a user or a partition. The dot is the second choice, because a spreadsheet saves
 * step 12.0 as 12. From Slurm 25.05 a step may have a limit.
 */
static bool is_step(const struct row *row)
{
	if (row->columns->name[COLUMN_USER] || row->columns->name[COLUMN_PARTITION])
		return !*row->cell[COLUMN_USER] && !*row->cell[COLUMN_PARTITION];
	return strchr(row->cell[COLUMN_ID], '.') || !*row->cell[COLUMN_LIMIT];
}

bool sacct_read_row(struct sacct *sacct, char *line, struct error *err)
{
	struct row row = { .columns = &sacct->columns };

	if (!columns_pick(&sacct->columns, line, row.cell, err))
		return false;
	const char *id = row.cell[COLUMN_ID];

	if (*id < '0' || *id > '9')
		return fail(err, "'%.40s' is not a job id", id);
	return is_step(&row) ? read_step(sacct, &row, err) : read_job(sacct, &row, err);
}

static int compare_ids(const void *a, const void *b)
{
	uint64_t first = ((const struct stray *)a)->id, second = ((const struct stray *)b)->id;

	return (first > second) - (first < second);
}

/* Leaves the largest step of each job, in order of id. */
static void index_strays(struct sacct *sacct)
{
	struct stray *kept = sacct->strays;

	qsort(sacct->strays, sacct->stray_count, sizeof(*kept), compare_ids);
	for (struct stray *step = kept; step < sacct->strays + sacct->stray_count; step++) {
		if (step->id != kept->id)
			*++kept = *step;
		kept->use.node_megabytes = MAX(kept->use.node_megabytes, step->use.node_megabytes);
		kept->use.cpu_megabytes = MAX(kept->use.cpu_megabytes, step->use.cpu_megabytes);
	}
	sacct->stray_count = (size_t)(kept - sacct->strays) + 1;
}

static void adopt_strays(struct sacct *sacct)
{
	index_strays(sacct);
	for (size_t i = 0; i < sacct->history->count; i++) {
		const struct stray *step =
			bsearch(&(struct stray){ .id = sacct->pending[i].id }, sacct->strays,
		                sacct->stray_count, sizeof(*step), compare_ids);

		if (step)
			note_use(&sacct->history->jobs[i], step->use);
	}
}

/* The later row stands, unless it was saved before the job ended. */
static void merge_repeat(struct sacct *sacct, size_t kept, size_t repeat)
{
	struct job *jobs = sacct->history->jobs, earlier = jobs[kept];
	struct pending *pending = sacct->pending;

	sacct->history->steps -= MIN(pending[kept].steps, pending[repeat].steps);
	pending[kept].steps = MAX(pending[kept].steps, pending[repeat].steps);
	if (jobs[repeat].outcome == OUTCOME_UNFINISHED && earlier.outcome != OUTCOME_UNFINISHED)
		return;
	pending[kept].end = pending[repeat].end;
	pending[kept].has_state = pending[repeat].has_state;
	jobs[kept] = jobs[repeat];
	jobs[kept].used_megabytes = MAX(jobs[kept].used_megabytes, earlier.used_megabytes);
	jobs[kept].step_megabytes = MAX(jobs[kept].step_megabytes, earlier.step_megabytes);
}

/* Files that were joined both have the jobs that span their boundary. */
static void drop_repeats(struct sacct *sacct)
{
	struct history *history = sacct->history;
	size_t size = 2 * history->count + 1;
	uint32_t *seen = alloc_array(size, sizeof(*seen)); /* a hash table of indexes, plus one */
	uint32_t kept = 0;

	for (size_t i = 0; i < history->count; i++) {
		uint64_t run = sacct->pending[i].run;
		size_t slot = (run >> 32) % size;

		while (seen[slot] && sacct->pending[seen[slot] - 1].run != run)
			slot = (slot + 1) % size;
		if (seen[slot]) {
			merge_repeat(sacct, seen[slot] - 1, i);
			continue;
		}
		history->jobs[kept] = history->jobs[i];
		sacct->pending[kept] = sacct->pending[i];
		seen[slot] = ++kept;
	}
	history->count = kept;
	free(seen);
}

/* Slurm gives a job that was cancelled while it waited a start, and no run time. */
static bool has_run(const struct job *job)
{
	if (!job->cpus || job->outcome == OUTCOME_UNFINISHED)
		return false;
	return job->run || (job->outcome != OUTCOME_CANCELLED && job->outcome != OUTCOME_OTHER);
}

bool sacct_finish(struct sacct *sacct, struct error *err)
{
	if (!stamps_settled(&sacct->stamps, err))
		return false;
	drop_repeats(sacct);
	if (sacct->stray_count)
		adopt_strays(sacct);
	for (size_t i = 0; i < sacct->history->count; i++) {
		struct job *job = &sacct->history->jobs[i];
		int64_t end = stamps_resolve(&sacct->stamps, sacct->pending[i].end);

		job->submit = stamps_resolve(&sacct->stamps, job->submit);
		job->start = stamps_resolve(&sacct->stamps, job->start);
		if (job->start != TIME_UNKNOWN && end > job->start)
			job->run = (uint32_t)MIN(end - job->start, HISTORY_MAX_SECONDS);
		if (!sacct->pending[i].has_state && job->limit && job->run >= job->limit)
			job->outcome = OUTCOME_TIMEOUT;
		job->ran = has_run(job);
	}
	return true;
}
