#include "tools/sq/json.h"

#include <string.h>

#include "common/text.h"
#include "tools/sq/alloc.h"
#include "tools/sq/words.h"

/* Anything deeper, such as the fields of a row, stays on one line. */
#define INDENTED_DEPTH 2

static unsigned depth;
static bool has_members;

static void put(const char *text)
{
	fputs_unlocked(text, stdout);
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

static void json_literal(const char *key, const char *text)
{
	member_begin(key);
	put(text);
}

void json_null(const char *key)
{
	json_literal(key, "null");
}

void json_boolean(const char *key, bool value)
{
	json_literal(key, value ? "true" : "false");
}

static void json_text(const char *key, const char *text, size_t length)
{
	char *clean = strndup(text, length);

	alloc_check(clean);
	json_literal(key, "\"");
	for (const char *c = text_sanitize(clean); *c; c++) {
		if (*c == '"' || *c == '\\')
			putchar_unlocked('\\');
		putchar_unlocked(*c);
	}
	putchar_unlocked('"');
	free(clean);
}

void json_string(const char *key, const char *text)
{
	if (text)
		json_text(key, text, strlen(text));
	else
		json_null(key);
}

void json_count(const char *key, uint64_t count)
{
	json_literal(key, count == NO_LIMIT ? "null" : words_count(count).text);
}

void json_hundredths(const char *key, uint64_t hundredths)
{
	json_literal(key, hundredths == NO_LIMIT ? "null" : words_hundredths(hundredths).text);
}

void json_time(const char *key, time_t moment)
{
	json_count(key, moment > 0 ? (uint64_t)moment : NO_LIMIT);
}

void json_names(const char *key, const char *list)
{
	json_open(key, '[');
	while (list && *list) {
		size_t length = strcspn(list, ",");

		json_text(NULL, list, length);
		list += length + (list[length] == ',');
	}
	json_close(']');
}
