/* The Standard Workload Format of the Parallel Workloads Archive, version 2. */
#pragma once

#include "tools/sguard/report/history.h"

bool swf_is_job(const char *line);

/* Whether the line is a comment. Those that describe the machine go into the history. */
bool swf_read_comment(struct history *history, const char *line);

/* Reads a comment or a job. It fails for a malformed one. */
bool swf_read_line(struct history *history, char *line, struct error *err);
