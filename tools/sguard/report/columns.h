/* Which of sacct's columns a file has, and where. */
#pragma once

#include <stddef.h>

#include "common/error.h"
#include "tools/sguard/report/layout.h"

/* What the report asks sacct for. */
#define SACCT_FORMAT                                                                               \
	"JobID,User,Partition,QOS,State,Submit,Eligible,Start,Elapsed,Timelimit,AllocCPUS,"        \
	"NNodes,NTasks,ReqMem,AllocTRES,MaxRSS,TRESUsageInTot"

enum sacct_column {
	COLUMN_ID,
	COLUMN_USER,
	COLUMN_PARTITION,
	COLUMN_QOS,
	COLUMN_STATE,
	COLUMN_SUBMIT,
	COLUMN_ELIGIBLE,
	COLUMN_START,
	COLUMN_END,
	COLUMN_ELAPSED,
	COLUMN_LIMIT,
	COLUMN_CPUS,
	COLUMN_NODES,
	COLUMN_TASKS,
	COLUMN_MEMORY,
	COLUMN_TRES,
	COLUMN_MAX_RSS,
	COLUMN_USAGE,
	COLUMN_COUNT,
};

struct columns {
	char delimiter;
	struct layout layout;
	size_t position[COLUMN_COUNT];
	const char *name[COLUMN_COUNT]; /* NULL if the file lacks the column */
};

/* Whether the line names two or more columns. */
bool columns_parse(struct columns *columns, const char *line);

/* Fails, naming them, if columns that the report needs are missing. */
bool columns_suffice(const struct columns *columns, struct error *err);

/* Splits a row in place. A missing column's cell is empty. */
bool columns_pick(const struct columns *columns, char *line, char *cell[COLUMN_COUNT],
                  struct error *err);
