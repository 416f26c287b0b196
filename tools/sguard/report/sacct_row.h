/* The meaning of the cells in one row of sacct's output. */
#pragma once

#include "tools/sguard/report/columns.h"
#include "tools/sguard/report/history.h"
#include "tools/sguard/report/stamps.h"

struct row {
	const struct columns *columns;
	char *cell[COLUMN_COUNT];
};

struct row_times {
	int64_t submit; /* which tells one run of a job id from another */
	int64_t end;    /* known only where the run time must come from it */
};

/* Times are left for stamps_resolve(). */
bool row_job(const struct row *row, struct stamps *stamps, struct job *job, struct row_times *times,
             struct error *err);

/* The memory that a step used, or 0 if that was not measured. */
struct step_use {
	uint32_t node_megabytes;
	float cpu_megabytes;
};

bool row_use(const struct row *row, struct step_use *use, struct error *err);
