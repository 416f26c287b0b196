#include "common/table.h"

#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/text.h"

static const char *title(const struct table *table, size_t column)
{
	return table->json ? table->columns[column].key : table->columns[column].heading;
}

bool table_wants_color(void)
{
	const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(refused && *refused) &&
	       !(terminal && strcmp(terminal, "dumb") == 0);
}

struct table table_create(const char *name, const struct column *columns, size_t count, bool json)
{
	struct table table = { scols_new_table(), columns, json };

	alloc_require(table.scols && scols_table_set_name(table.scols, name) == 0);
	scols_table_enable_json(table.scols, json);
	scols_table_enable_colors(table.scols, !json && table_wants_color());
	for (size_t i = 0; i < count; i++) {
		if (!title(&table, i))
			continue;
		struct libscols_column *column = scols_table_new_column(
			table.scols, title(&table, i), 0, json ? 0 : columns[i].flags);

		alloc_require(column);
		scols_column_set_json_type(column, columns[i].json_type);
	}
	return table;
}

struct libscols_line *table_add_row(const struct table *table)
{
	struct libscols_line *row = scols_table_new_line(table->scols, NULL);

	alloc_require(row);
	return row;
}

struct libscols_cell *table_set(const struct table *table, struct libscols_line *row, size_t column,
                                const char *format, ...)
{
	size_t position = 0;
	va_list args;

	if (!title(table, column))
		return NULL;
	for (size_t i = 0; i < column; i++)
		position += title(table, i) != NULL;
	va_start(args, format);
	char *text = alloc_vprintf(format, args);

	va_end(args);
	alloc_require(scols_line_refer_data(row, position, text_sanitize(text)) == 0);
	return scols_line_get_cell(row, position);
}

void table_finish(struct table *table)
{
	alloc_require(scols_print_table(table->scols) == 0);
	scols_unref_table(table->scols);
	table->scols = NULL;
}
