/* The meaning of the cells in one row of sacct's output. */
#pragma once

#include "tools/sguard/report/columns.h"
#include "tools/sguard/report/history.h"
#include "tools/sguard/report/stamps.h"

struct row {
	const struct columns *columns;
	char *cell[COLUMN_COUNT];
};

/* Times are left for stamps_resolve(). *end is known only where the run time must come from it. */
bool row_job(const struct row *row, struct stamps *stamps, struct job *job, int64_t *end,
             struct error *err);

/* The memory that a step used on each of its nodes, or 0 if that was not measured. */
bool row_node_megabytes(const struct row *row, uint32_t *megabytes, struct error *err);
