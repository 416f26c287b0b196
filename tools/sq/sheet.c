#include "tools/sq/sheet.h"

#include <stdio.h>
#include <string.h>

#include "common/alloc.h"
#include "common/array.h"
#include "common/pool.h"
#include "common/table.h"
#include "common/text.h"

#define MAX_FIELDS 16
/* In a pipe, one long cell pushes the rest of its own row and pads no other. */
#define PADDED_WIDTH 48
/* On a terminal, a cell is cut shorter only when no column is left to drop. */
#define LEAST_WIDTH 8
/* Joins the flags of a column that has nothing but dashes. */
#define EMPTY 256

struct cell {
	const char *text, *color;
	uint32_t length, width;
};

struct row {
	struct row *next;
	struct cell cells[];
};

struct sheet {
	const struct field *fields;
	size_t field_count, screen_width, next_field;
	size_t longest; /* of the cells, in bytes */
	struct row *headings, *last;
	struct pool pool; /* of the rows and their text */
	size_t widths[MAX_FIELDS];
	size_t uncut[MAX_FIELDS]; /* the width that a column needs at least */
	bool filled[MAX_FIELDS], shown[MAX_FIELDS];
};

static void row_add(struct sheet *sheet)
{
	struct row *row =
		pool_alloc(&sheet->pool, sizeof(*row) + sheet->field_count * sizeof(struct cell));

	*(sheet->last ? &sheet->last->next : &sheet->headings) = row;
	sheet->last = row;
}

/* Outside UTF-8, libsmartcols would print four columns for each byte of any other character. */
static size_t ascii_keep(char *text)
{
	char *end = text;

	for (const char *c = text; *c; c++)
		if ((*c & 0xc0) != 0x80)
			*end++ = (char)(*c & 0x80 ? '?' : *c);
	*end = '\0';
	return (size_t)(end - text);
}

static void cell_add(struct sheet *sheet, const char *color, const char *text)
{
	size_t length = text_plain_length(text), width = length, field = sheet->next_field;
	char *copy = pool_strndup(&sheet->pool, text, text[length] ? strlen(text) : length);

	if (text[length]) {
		length = strlen(text_sanitize(copy));
		if (sheet->screen_width && !screen_has_unicode())
			length = ascii_keep(copy);
		width = words_width(copy, length);
	}
	if (field == 0)
		row_add(sheet);
	sheet->last->cells[field] = (struct cell){ copy, color, (uint32_t)length, (uint32_t)width };
	sheet->longest = larger(sheet->longest, length);
	sheet->widths[field] = larger(sheet->widths[field], width);
	sheet->next_field = field + 1 < sheet->field_count ? field + 1 : 0;
}

struct sheet *sheet_create(const struct field *fields, size_t count)
{
	struct sheet *sheet = alloc_array(1, sizeof(*sheet));

	*sheet = (struct sheet){ .fields = fields,
		                 .field_count = count,
		                 .screen_width = screen_width() };
	for (size_t f = 0; f < count; f++)
		cell_add(sheet, DIM, *fields[f].heading ? _(fields[f].heading) : "");
	return sheet;
}

bool sheet_has_color(const struct sheet *sheet)
{
	return sheet->screen_width > 0;
}

void sheet_add(struct sheet *sheet, const char *color, const char *text)
{
	sheet->filled[sheet->next_field] |= text != NULL;
	cell_add(sheet, text ? color : DIM, text ? text : "-");
}

void sheet_add_bar(struct sheet *sheet, uint64_t used, uint64_t other, uint64_t total)
{
	if (sheet->screen_width && total)
		sheet_add(sheet, screen_fullness(minus(total, used + other), total),
		          screen_bar(used, other, total).text);
	else
		cell_add(sheet, PLAIN, "");
}

void sheet_add_counts(struct sheet *sheet, const uint64_t *counts, size_t count)
{
	char text[4 * sizeof(struct words)], *end = words_put_count(text, counts[0]);

	for (size_t i = 1; i < count; i++)
		end = words_put_count(stpcpy(end, "/"), counts[i]);
	sheet_add(sheet, PLAIN, text);
}

/* With no width to fit, padding is all there is to do, in a tenth of libsmartcols' time. */
static void row_print_padded(const struct sheet *sheet, const struct row *row, char *line)
{
	size_t start = 0, end = 0;

	for (size_t f = 0; f < sheet->field_count; f++) {
		const struct cell *cell = &row->cells[f];
		size_t padding = minus(smaller(sheet->widths[f], PADDED_WIDTH), cell->width);
		bool right = sheet->fields[f].flags & RIGHT;

		if (!sheet->shown[f])
			continue;
		start += right ? padding : 0;
		memset(line + end, ' ', start - end);
		memcpy(line + start, cell->text, cell->length);
		end = start + cell->length;
		start = end + 2 + (right ? 0 : padding);
	}
	line[end] = '\n';
	fwrite_unlocked(line, 1, end + 1, stdout);
}

static void sheet_print_padded(const struct sheet *sheet)
{
	char *line = alloc_array(sheet->field_count, sheet->longest + PADDED_WIDTH + 2);

	for (const struct row *row = sheet->headings; row; row = row->next)
		row_print_padded(sheet, row, line);
	free(line);
}

/* With the cells cut to so many columns, where they may be. */
static size_t column_width(const struct sheet *sheet, size_t field, size_t cut)
{
	if (!(sheet->fields[field].flags & SHRINKS))
		return sheet->widths[field];
	return smaller(sheet->widths[field], larger(sheet->uncut[field], cut));
}

static bool sheet_fits(const struct sheet *sheet, size_t gap, size_t cut)
{
	size_t width = 0;

	for (size_t f = 0; f < sheet->field_count; f++)
		width += sheet->shown[f] ? column_width(sheet, f, cut) + gap : 0;
	return width - gap <= sheet->screen_width;
}

static bool sheet_drop(struct sheet *sheet, unsigned flags)
{
	for (size_t f = sheet->field_count; f--;) {
		if (sheet->shown[f] &&
		    ((sheet->fields[f].flags | (sheet->filled[f] ? 0 : EMPTY)) & flags)) {
			sheet->shown[f] = false;
			return true;
		}
	}
	return false;
}

/* A job's number is of no use in part. */
static size_t ids_width(const struct sheet *sheet, size_t field)
{
	size_t width = 0;

	for (const struct row *row = sheet->headings->next; row; row = row->next) {
		const char *id = row->cells[field].text;
		size_t length = strcspn(id, "[");

		width = larger(width, length + (id[length] ? 2 : 0));
	}
	return width;
}

/* Gives up what matters least until the table fits, and returns the gap between columns. */
static size_t sheet_fit(struct sheet *sheet)
{
	static const struct step {
		size_t gap, cut;
		unsigned dropped;
	} steps[] = {
		{ 2, 24, SPARE | BAR },    { 1, 18, KNOWN },          { 1, LEAST_WIDTH, EMPTY },
		{ 1, LEAST_WIDTH, MINOR }, { 1, LEAST_WIDTH / 2, 0 },
	};
	size_t gap = 0, cut = 0;

	for (size_t f = 0; f < sheet->field_count; f++)
		if (sheet->fields[f].flags & JOB_IDS)
			sheet->uncut[f] = ids_width(sheet, f);
	for (const struct step *step = steps; step < steps + ARRAY_SIZE(steps); step++) {
		gap = step->gap;
		cut = step->cut;
		while (!sheet_fits(sheet, gap, cut) && sheet_drop(sheet, step->dropped))
			continue;
		if (sheet_fits(sheet, gap, cut))
			break;
	}
	while (cut < sheet->screen_width && sheet_fits(sheet, gap, cut + 1))
		cut++;
	for (size_t f = 0; f < sheet->field_count; f++)
		sheet->widths[f] = column_width(sheet, f, cut);
	return gap;
}

/* A cut cell says so. */
static void cell_show(struct libscols_cell *shown, const struct cell *cell, size_t width)
{
	size_t length = cell->width > width ? smaller(cell->length, 4 * width) : cell->length;

	while (length && cell->width > width &&
	       ((cell->text[length] & 0xc0) == 0x80 || words_width(cell->text, length) >= width))
		length--;
	scols_cell_refer_data(shown, alloc_printf("%.*s%s", (int)length, cell->text,
	                                          length < cell->length ? screen_ellipsis() : ""));
	scols_cell_set_color(shown, cell->color);
}

static void sheet_print_fitted(struct sheet *sheet)
{
	struct column columns[MAX_FIELDS] = { 0 };
	size_t gap = sheet_fit(sheet);

	for (size_t f = 0; f < sheet->field_count; f++)
		columns[f] = (struct column){
			.heading = sheet->shown[f] ? "" : NULL,
			.flags = sheet->fields[f].flags & RIGHT ? SCOLS_FL_RIGHT : 0,
		};

	struct table table = table_create("sheet", columns, sheet->field_count, false);

	scols_table_enable_noheadings(table.scols, true);
	scols_table_set_termforce(table.scols, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(table.scols, gap > 1 ? "  " : " ");
	for (const struct row *row = sheet->headings; row; row = row->next) {
		struct libscols_line *line = table_add_row(&table);

		for (size_t f = 0, position = 0; f < sheet->field_count; f++)
			if (sheet->shown[f])
				cell_show(scols_line_get_cell(line, position++), &row->cells[f],
				          sheet->widths[f]);
	}
	table_finish(&table);
}

void sheet_finish(struct sheet *sheet, const char *title, const char *if_empty)
{
	for (size_t f = 0; f < sheet->field_count; f++)
		sheet->shown[f] = sheet->filled[f] || !(sheet->fields[f].flags & (OPTIONAL | BAR));
	if (title)
		screen_say(BOLD, "%s", title);
	if (!sheet->headings->next)
		screen_say(DIM, "%s", if_empty);
	else if (sheet->screen_width)
		sheet_print_fitted(sheet);
	else
		sheet_print_padded(sheet);
	pool_destroy(&sheet->pool);
	free(sheet);
}
