/*
 * Dates with a time of day: sacct's, epoch seconds, and a spreadsheet's. Whether 1/2/2024 has the
 * day first may show only further down the file, so reading takes two steps.
 */
#pragma once

#include <stdint.h>

#include "common/error.h"

struct stamps {
	char undecided[48]; /* the first date with slashes and the year last */
	bool day_first;
	bool month_first;
};

/* Gives TIME_UNKNOWN for an empty cell, "None" and "Unknown". */
bool stamps_parse(struct stamps *stamps, const char *text, int64_t *stamp, struct error *err);

/* Whether the dates that were parsed can be resolved. */
bool stamps_settled(const struct stamps *stamps, struct error *err);

/* Seconds since 1970, with local times taken as they stand. */
int64_t stamps_resolve(const struct stamps *stamps, int64_t stamp);
