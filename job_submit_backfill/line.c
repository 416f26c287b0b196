#include "job_submit_backfill/line.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/arith.h"
#include "common/text.h"

void line_clear(struct line *line)
{
	line->length = 0;
	line->text[0] = '\0';
}

void line_add(struct line *line, const char *text)
{
	if (!line)
		return;
	size_t length = line->length;

	/* A plain loop, for the reason that names.h gives. */
	while (*text && length < sizeof(line->text) - 1)
		line->text[length++] = *text++;
	line->text[length] = '\0';
	line->length = length;
}

void line_format(struct line *line, const char *format, ...)
{
	va_list args;

	if (!line)
		return;
	va_start(args, format);
	vsnprintf(line->text + line->length, sizeof(line->text) - line->length, format, args);
	va_end(args);
	line->length += strlen(line->text + line->length);
}

void line_add_foreign(struct line *line, const char *text, size_t length)
{
	char word[64] = "";

	memcpy(word, text, (size_t)smaller(length, sizeof(word) - 1));
	line_add(line, text_sanitize(word));
}
