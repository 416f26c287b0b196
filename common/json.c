#include "common/json.h"

#include <math.h>
#include <stdio.h>

#include "common/alloc.h"
#include "common/text.h"

/* Anything deeper, such as the fields of a row, stays on one line. */
#define INDENTED_DEPTH 2

static unsigned depth;
static bool has_members;

/* For the few bytes of a key or a number, this is quicker than fputs(). */
static void put(const char *text)
{
	while (*text)
		putchar_unlocked(*text++);
}

static void line_break(void)
{
	put(depth == 0 ? "\n" : depth == 1 ? "\n  " : "\n    ");
}

static void member_begin(const char *key)
{
	if (has_members)
		put(depth > INDENTED_DEPTH ? ", " : ",");
	if (depth && depth <= INDENTED_DEPTH)
		line_break();
	if (key) {
		putchar_unlocked('"');
		put(key);
		put("\": ");
	}
	has_members = true;
}

void json_open(const char *key, char bracket)
{
	member_begin(key);
	putchar_unlocked(bracket);
	depth++;
	has_members = false;
}

void json_close(char bracket)
{
	if (--depth < INDENTED_DEPTH && has_members)
		line_break();
	putchar_unlocked(bracket);
	has_members = depth > 0;
	if (!depth)
		line_break();
}

void json_literal(const char *key, const char *text)
{
	member_begin(key);
	put(text);
}

void json_boolean(const char *key, bool value)
{
	json_literal(key, value ? "true" : "false");
}

void json_string(const char *key, const char *text)
{
	json_literal(key, text ? "\"" : "null");
	if (!text)
		return;
	char *clean = text[text_plain_length(text)] ? text_sanitize(alloc_copy(text)) : NULL;

	for (const char *c = clean ? clean : text; *c; c++) {
		if (*c == '"' || *c == '\\')
			putchar_unlocked('\\');
		putchar_unlocked(*c);
	}
	putchar_unlocked('"');
	free(clean);
}

void json_count(const char *key, uint64_t count)
{
	char text[24], *digit = text + sizeof(text) - 1;

	/* printf() would take most of the time of a table with 50,000 rows. */
	*digit = '\0';
	for (uint64_t rest = count; rest || !*digit; rest /= 10)
		*--digit = (char)('0' + rest % 10);
	json_literal(key, count == UINT64_MAX ? "null" : digit);
}

void json_real(const char *key, double value)
{
	json_literal(key, isfinite(value) ? "" : "null");
	if (isfinite(value))
		printf("%.10g", value);
}
