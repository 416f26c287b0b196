/* Numbers and ranges of them, as in Slurm's job ids and lists of array tasks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DIGITS "0123456789"

/* Reads digits and nothing else, unlike strtoul(). */
bool number_take(const char **text, uint32_t *number);
bool number_take_after(const char **text, char mark, uint32_t *number);

struct stride {
	uint32_t from, to, step;
};

/* Takes 1, 1-9 or 1-9:2, and the comma after it. */
bool stride_take(const char **tasks, struct stride *stride);

/* How many of an array's tasks, such as 1-9:2,20%4, lie between first and last. */
uint64_t tasks_count(const char *tasks, uint32_t first, uint32_t last);
