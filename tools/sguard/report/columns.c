#include "tools/sguard/report/columns.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/array.h"
#include "tools/sguard/report/cells.h"

#define UNUSED COLUMN_COUNT

/* Of two headings for one column, the earlier wins. */
static const struct heading {
	const char *name;
	enum sacct_column column;
	enum content content;
} headings[] = {
	{ "JobID", COLUMN_ID, CONTENT_ID },
	{ "JobIDRaw", COLUMN_ID, CONTENT_ID },
	{ "User", COLUMN_USER, CONTENT_ANY },
	{ "UID", COLUMN_USER, CONTENT_NUMBER },
	{ "Partition", COLUMN_PARTITION, CONTENT_ANY },
	{ "QOS", COLUMN_QOS, CONTENT_ANY },
	{ "State", COLUMN_STATE, CONTENT_STATE },
	{ "Submit", COLUMN_SUBMIT, CONTENT_DATE },
	{ "Eligible", COLUMN_ELIGIBLE, CONTENT_DATE },
	{ "Start", COLUMN_START, CONTENT_DATE },
	{ "End", COLUMN_END, CONTENT_DATE },
	{ "ElapsedRaw", COLUMN_ELAPSED, CONTENT_NUMBER },
	{ "Elapsed", COLUMN_ELAPSED, CONTENT_CLOCK },
	{ "TimelimitRaw", COLUMN_LIMIT, CONTENT_LIMIT },
	{ "Timelimit", COLUMN_LIMIT, CONTENT_LIMIT },
	{ "AllocCPUS", COLUMN_CPUS, CONTENT_NUMBER },
	{ "NCPUS", COLUMN_CPUS, CONTENT_NUMBER },
	{ "ReqCPUS", COLUMN_CPUS, CONTENT_NUMBER },
	{ "NNodes", COLUMN_NODES, CONTENT_NUMBER },
	{ "AllocNodes", COLUMN_NODES, CONTENT_NUMBER },
	{ "NTasks", COLUMN_TASKS, CONTENT_NUMBER },
	{ "ReqMem", COLUMN_MEMORY, CONTENT_NUMBER },
	{ "AllocTRES", COLUMN_TRES, CONTENT_TRES },
	{ "ReqTRES", COLUMN_TRES, CONTENT_TRES },
	{ "MaxRSS", COLUMN_MAX_RSS, CONTENT_NUMBER },
	{ "TRESUsageInTot", COLUMN_USAGE, CONTENT_TRES },
	{ "CPUTime", UNUSED, CONTENT_CLOCK },
	{ "SystemCPU", UNUSED, CONTENT_CLOCK },
	{ "TotalCPU", UNUSED, CONTENT_CLOCK },
	{ "UserCPU", UNUSED, CONTENT_CLOCK },
	{ "GID", UNUSED, CONTENT_NUMBER },
	{ "AdminComment", UNUSED, CONTENT_TEXT },
	{ "Comment", UNUSED, CONTENT_TEXT },
	{ "Constraints", UNUSED, CONTENT_TEXT },
	{ "Container", UNUSED, CONTENT_TEXT },
	{ "Extra", UNUSED, CONTENT_TEXT },
	{ "JobName", UNUSED, CONTENT_TEXT },
	{ "Licenses", UNUSED, CONTENT_TEXT },
	{ "StdErr", UNUSED, CONTENT_TEXT },
	{ "StdIn", UNUSED, CONTENT_TEXT },
	{ "StdOut", UNUSED, CONTENT_TEXT },
	{ "SubmitLine", UNUSED, CONTENT_TEXT },
	{ "SystemComment", UNUSED, CONTENT_TEXT },
	{ "WCKey", UNUSED, CONTENT_TEXT },
	{ "WorkDir", UNUSED, CONTENT_TEXT },
};

static size_t match_headings(struct columns *columns, char *const *cells)
{
	size_t found = 0;

	for (const struct heading *row = headings; row < headings + ARRAY_SIZE(headings); row++) {
		for (size_t i = 0; i < columns->layout.width; i++) {
			if (strcasecmp(cells[i], row->name) != 0)
				continue;
			columns->layout.content[i] = (uint8_t)row->content;
			found++;
			if (row->column == UNUSED || columns->name[row->column])
				continue;
			columns->name[row->column] = row->name;
			columns->position[row->column] = i;
		}
	}
	return found;
}

bool columns_parse(struct columns *columns, const char *line)
{
	for (const char *delimiter = CELL_DELIMITERS; *delimiter; delimiter++) {
		char *copy = alloc_copy(line);
		char *cells[COLUMNS_MAX];
		size_t width = cells_split(copy, *delimiter, cells, COLUMNS_MAX);

		*columns = (struct columns){ .delimiter = *delimiter,
			                     .layout.width = MIN(width, COLUMNS_MAX) };
		size_t found = match_headings(columns, cells);

		free(copy);
		if (found >= 2)
			return true;
	}
	return false;
}

bool columns_suffice(const struct columns *columns, struct error *err)
{
	const char *const *has = columns->name;
	const char *missing[] = {
		has[COLUMN_ID] ? "" : " JobID",
		has[COLUMN_SUBMIT] || has[COLUMN_ELIGIBLE] ? "" : " Submit",
		has[COLUMN_ELAPSED] || (has[COLUMN_START] && has[COLUMN_END]) ? "" : " Elapsed",
		has[COLUMN_LIMIT] ? "" : " Timelimit",
		has[COLUMN_CPUS] || has[COLUMN_TRES] ? "" : " AllocCPUS",
	};

	for (size_t i = 0; i < ARRAY_SIZE(missing); i++)
		if (*missing[i])
			return fail(err,
			            "missing columns:%s%s%s%s%s; save the output of: sacct "
			            "--allusers --duplicates --parsable2 --starttime=DATE "
			            "--format=" SACCT_FORMAT,
			            missing[0], missing[1], missing[2], missing[3], missing[4]);
	return true;
}

bool columns_pick(const struct columns *columns, char *line, char *cell[COLUMN_COUNT],
                  struct error *err)
{
	static char empty[] = "";
	char *cells[2 * COLUMNS_MAX];
	size_t count = cells_split(line, columns->delimiter, cells, ARRAY_SIZE(cells));
	size_t width = columns->layout.width;
	bool stored = count <= ARRAY_SIZE(cells);
	bool absorbs = count > width && stored && columns->delimiter == '|' &&
	               memchr(columns->layout.content, CONTENT_TEXT, width);
	struct placement first, last;

	/* A spreadsheet may add empty cells at the end. */
	while (stored && !absorbs && count > width && !*cells[count - 1])
		count--;
	if (absorbs ? !layout_place(&columns->layout, cells, count, &first, &last) : count != width)
		return fail(err, "%zu fields where the header has %zu", count, width);
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		size_t at = columns->position[i];

		if (!columns->name[i])
			cell[i] = empty;
		else if (!absorbs)
			cell[i] = cells[at];
		else if (strcmp(cells[first.cell[at]], cells[last.cell[at]]) == 0)
			cell[i] = cells[first.cell[at]];
		else
			return fail(err, "a '|' in free text leaves it open which field is %s",
			            columns->name[i]);
	}
	return true;
}
