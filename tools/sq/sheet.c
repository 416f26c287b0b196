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
	bool shown[MAX_FIELDS];
};

static void row_add(struct sheet *sheet)
{
	struct row *row =
		pool_alloc(&sheet->pool, sizeof(*row) + sheet->field_count * sizeof(struct cell));

	*(sheet->last ? &sheet->last->next : &sheet->headings) = row;
	sheet->last = row;
}

static void cell_add(struct sheet *sheet, const char *color, const char *text)
{
	size_t length = text_plain_length(text), width = length, field = sheet->next_field;
	char *copy = pool_strndup(&sheet->pool, text, text[length] ? strlen(text) : length);

	if (text[length]) {
		length = strlen(text_sanitize(copy));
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
	for (size_t f = 0; f < count; f++) {
		cell_add(sheet, DIM, *fields[f].heading ? _(fields[f].heading) : "");
		sheet->shown[f] = !(fields[f].flags & (OPTIONAL | BAR));
	}
	return sheet;
}

bool sheet_has_color(const struct sheet *sheet)
{
	return sheet->screen_width > 0;
}

void sheet_add(struct sheet *sheet, const char *color, const char *text)
{
	sheet->shown[sheet->next_field] |= text != NULL;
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

static size_t sheet_width(const struct sheet *sheet, size_t gap)
{
	size_t width = 0;

	for (size_t f = 0; f < sheet->field_count; f++)
		width += sheet->shown[f] ? sheet->widths[f] + gap : 0;
	return width - gap;
}

/* Narrows the widest column that may shrink, but not below the least given. */
static bool sheet_shrink(struct sheet *sheet, size_t least)
{
	size_t *widest = NULL;

	for (size_t f = 0; f < sheet->field_count; f++)
		if (sheet->shown[f] && (sheet->fields[f].flags & SHRINKS) &&
		    sheet->widths[f] > least && (!widest || sheet->widths[f] > *widest))
			widest = &sheet->widths[f];
	if (widest)
		--*widest;
	return widest;
}

static bool column_varies(const struct sheet *sheet, size_t field)
{
	for (const struct row *row = sheet->headings->next; row->next; row = row->next)
		if (strcmp(row->cells[field].text, row->next->cells[field].text) != 0)
			return true;
	return false;
}

static bool sheet_drop(struct sheet *sheet, unsigned flags)
{
	for (size_t f = sheet->field_count; f--;) {
		if (sheet->shown[f] && (sheet->fields[f].flags & flags) &&
		    !(flags == REPEATS && column_varies(sheet, f))) {
			sheet->shown[f] = false;
			return true;
		}
	}
	return false;
}

/* Gives up what matters least until the table fits, and returns the gap between columns. */
static size_t sheet_fit(struct sheet *sheet)
{
	static const struct {
		size_t gap, least_width;
		unsigned dropped;
	} steps[] = {
		{ 2, 24, 0 }, { 2, 24, SPARE | BAR }, { 1, 18, 0 }, { 1, 18, REPEATS }, { 1, 6, 0 },
	};

	for (size_t s = 0; s < ARRAY_SIZE(steps); s++) {
		do {
			if (sheet_width(sheet, steps[s].gap) <= sheet->screen_width)
				return steps[s].gap;
		} while (sheet_drop(sheet, steps[s].dropped) ||
		         sheet_shrink(sheet, steps[s].least_width));
	}
	return 1;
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
