/* A table for people to read, filled cell by cell in reading order. */
#pragma once

#include "tools/sq/screen.h"

enum {
	RIGHT = 1,
	SHRINKS = 2,   /* its cells may be cut on a narrow terminal */
	OPTIONAL = 4,  /* left out if all its cells are NULL */
	SPARE = 8,     /* left out on a narrow terminal, the last one first */
	KNOWN = 16,    /* the same, a little later: the reader knows what it holds */
	MINOR = 32,    /* the same, but only if cutting cells is not enough */
	BAR = 64,      /* only on a terminal */
	JOB_IDS = 128, /* only the lists of tasks in brackets may be cut */
};

struct field {
	const char *heading; /* untranslated */
	unsigned flags;
};

struct sheet;

struct sheet *sheet_create(const struct field *fields, size_t count);

/* False where it is not worth working out a colour. */
bool sheet_has_color(const struct sheet *sheet);

/* NULL shows as a dash. */
void sheet_add(struct sheet *sheet, const char *color, const char *text);

/* A bar, if bars are shown, and otherwise nothing but the cell's place. */
void sheet_add_bar(struct sheet *sheet, uint64_t used, uint64_t other, uint64_t total);

/* One to four counts, joined by slashes. */
void sheet_add_counts(struct sheet *sheet, const uint64_t *counts, size_t count);

/* Prints the title and the table, or if it has no rows the other words, and frees it. */
void sheet_finish(struct sheet *sheet, const char *title, const char *if_empty);
