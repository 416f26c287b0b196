/* The cells of a row, as sacct prints them or as a spreadsheet saves them again. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

/* What may part cells, the likeliest first. */
#define CELL_DELIMITERS "|\t;,"

/*
 * Splits a line in place, dropping quotes and outer blanks. Returns the number of cells, of
 * which the first max are stored.
 */
size_t cells_split(char *line, char delimiter, char **cells, size_t max);

/* A number of things, up to 2^24. Digits may be grouped, and sacct writes 2048 nodes as 2K. */
bool cell_count(const char *text, uint32_t *count, struct error *err);

/* A size such as 1.50G, rounded up. bare_bytes is the unit of a number that has none. */
bool cell_megabytes(const char *text, double bare_bytes, uint32_t *megabytes, struct error *err);

/* A duration in Slurm's notation, or a bare number of units that last bare_seconds. */
bool cell_seconds(const char *text, double bare_seconds, uint32_t *seconds, struct error *err);

/* What to add to an hour that suffix, " AM" or " PM", follows; false for any other suffix. */
bool cell_meridiem(const char *suffix, unsigned hour, int *shift);
