/*
 * Tables for the command-line tools, on libsmartcols. One list of columns drives the text and
 * the JSON. These functions end the program when memory runs out.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <libsmartcols.h>

struct column {
	const char *key;     /* in JSON; NULL leaves the column out of JSON */
	const char *heading; /* in text; NULL leaves the column out of text */
	int json_type;       /* SCOLS_JSON_STRING, _NUMBER or _BOOLEAN */
	int flags;           /* SCOLS_FL_* */
};

struct table {
	struct libscols_table *scols;
	const struct column *columns;
	bool json;
};

/* Whether standard output is a terminal, not a dumb one, and NO_COLOR is not set. */
bool table_wants_color(void);

/* name is the JSON key of the rows. columns must outlive the table. */
struct table table_create(const char *name, const struct column *columns, size_t count, bool json);
struct libscols_line *table_add_row(const struct table *table);

/*
 * Sets the cell of columns[column], if that is shown, with control characters made harmless.
 * Returns the cell, for scols_cell_set_color(), or NULL. A cell that is never set is null in JSON.
 */
struct libscols_cell *table_set(const struct table *table, struct libscols_line *row, size_t column,
                                const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Prints to standard output and frees the table. */
void table_finish(struct table *table);
