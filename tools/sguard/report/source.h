/* Where the history comes from. Progress and malformed rows go to standard error. */
#pragma once

#include "tools/sguard/report/history.h"

/* "-" is standard input. */
bool source_read_file(struct history *history, const char *path, struct error *err);

/* Runs sacct. The times are in any form that it takes. */
bool source_read_sacct(struct history *history, const char *since, const char *until,
                       struct error *err);
