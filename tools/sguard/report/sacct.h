/* The rows of sacct --parsable2: jobs, and the steps that tell how much memory they used. */
#pragma once

#include "tools/sguard/report/columns.h"
#include "tools/sguard/report/history.h"

struct sacct;

struct sacct *sacct_create(struct history *history);
/* For the rows that follow. */
void sacct_set_columns(struct sacct *sacct, const struct columns *columns);
void sacct_destroy(struct sacct *sacct);

/* Fails for a malformed row. */
bool sacct_read_row(struct sacct *sacct, char *line, struct error *err);

/* Completes the jobs, once every row is read. */
bool sacct_finish(struct sacct *sacct, struct error *err);
