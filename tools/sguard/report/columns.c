#include "tools/sguard/report/columns.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/array.h"
#include "tools/sguard/report/cells.h"

/* Of two headings for one column, the earlier wins. */
static const struct heading {
	const char *name;
	enum sacct_column column;
} headings[] = {
	{ "JobID", COLUMN_ID },
	{ "JobIDRaw", COLUMN_ID },
	{ "User", COLUMN_USER },
	{ "UID", COLUMN_USER },
	{ "Partition", COLUMN_PARTITION },
	{ "State", COLUMN_STATE },
	{ "Submit", COLUMN_SUBMIT },
	{ "Eligible", COLUMN_ELIGIBLE },
	{ "Start", COLUMN_START },
	{ "End", COLUMN_END },
	{ "ElapsedRaw", COLUMN_ELAPSED },
	{ "Elapsed", COLUMN_ELAPSED },
	{ "TimelimitRaw", COLUMN_LIMIT },
	{ "Timelimit", COLUMN_LIMIT },
	{ "AllocCPUS", COLUMN_CPUS },
	{ "NCPUS", COLUMN_CPUS },
	{ "ReqCPUS", COLUMN_CPUS },
	{ "NNodes", COLUMN_NODES },
	{ "AllocNodes", COLUMN_NODES },
	{ "NTasks", COLUMN_TASKS },
	{ "ReqMem", COLUMN_MEMORY },
	{ "AllocTRES", COLUMN_TRES },
	{ "ReqTRES", COLUMN_TRES },
	{ "MaxRSS", COLUMN_MAX_RSS },
	{ "TRESUsageInTot", COLUMN_USAGE },
	{ "JobName", COLUMN_FREE_TEXT },
	{ "SubmitLine", COLUMN_FREE_TEXT },
	{ "Constraints", COLUMN_FREE_TEXT },
	{ "Comment", COLUMN_FREE_TEXT },
};

static size_t match_headings(struct columns *columns, char *const *cells)
{
	size_t found = 0;

	for (const struct heading *row = headings; row < headings + ARRAY_SIZE(headings); row++) {
		for (size_t i = 0; i < columns->width && !columns->name[row->column]; i++) {
			if (strcasecmp(cells[i], row->name) != 0)
				continue;
			columns->name[row->column] = row->name;
			columns->position[row->column] = i;
			found++;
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
			                     .width = MIN(width, COLUMNS_MAX) };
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
			return fail(
				err,
				"missing columns:%s%s%s%s%s; save the output of: sacct "
				"--allusers --parsable2 --starttime=DATE --format=" SACCT_FORMAT,
				missing[0], missing[1], missing[2], missing[3], missing[4]);
	return true;
}

bool columns_pick(const struct columns *columns, char *line, char *cell[COLUMN_COUNT],
                  struct error *err)
{
	static char empty[] = "";
	char *cells[2 * COLUMNS_MAX];
	size_t count = cells_split(line, columns->delimiter, cells, ARRAY_SIZE(cells));
	bool stored = count <= ARRAY_SIZE(cells);
	bool absorbs = stored && columns->delimiter == '|' && columns->name[COLUMN_FREE_TEXT];

	/* A spreadsheet may add empty cells at the end. */
	while (stored && !absorbs && count > columns->width && !*cells[count - 1])
		count--;
	if (count < columns->width || (count > columns->width && !absorbs))
		return fail(err, "%zu fields where the header has %zu", count, columns->width);
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		size_t position = columns->position[i];

		if (position > columns->position[COLUMN_FREE_TEXT])
			position += count - columns->width;
		cell[i] = columns->name[i] ? cells[position] : empty;
	}
	return true;
}
