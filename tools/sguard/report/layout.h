/*
 * sacct prints a '|' in a job's name, constraints or other free text as it is, so a row may have
 * more cells than the header. What the other columns hold tells which text has them.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COLUMNS_MAX = 512 };

enum content {
	CONTENT_ANY, /* but no '|' */
	CONTENT_TEXT,
	CONTENT_ID,
	CONTENT_NUMBER,
	CONTENT_STATE,
	CONTENT_DATE,
	CONTENT_CLOCK,
	CONTENT_LIMIT,
	CONTENT_TRES,
};

struct layout {
	size_t width;
	uint8_t content[COLUMNS_MAX];
};

struct placement {
	uint16_t cell[COLUMNS_MAX]; /* of each column that is not free text */
};

/* The first and the last cell that each column can be; false if the row fits in no way. */
bool layout_place(const struct layout *layout, char *const *cells, size_t count,
                  struct placement *first, struct placement *last);
