#include "common/kv_split.h"

#include <string.h>

#include "common/array.h"

#define BLANKS " \t\r\v\f"

/* What word processors and Chinese input methods put in place of ASCII. */
static const struct lookalike {
	const char *typed;
	char meant;
} lookalikes[] = {
	{ "\u00a0", ' ' }, { "\u3000", ' ' }, { "\ufeff", ' ' }, { "\u200b", ' ' },
	{ "\u202f", ' ' }, { "\uff1d", '=' }, { "\uff0c", ',' }, { "\uff1a", ':' },
	{ "\u201c", '"' }, { "\u201d", '"' },
};

char *kv_next_line(char **text, unsigned *number)
{
	char *line = *text, *in = line, *out = line;

	for (bool more = true; more;) {
		size_t length = strcspn(in, "\\#\n");

		if (out != in)
			memmove(out, in, length);
		in += length;
		out += length;

		more = *in == '\\';
		if (more) {
			const char *next = ++in;

			next += strspn(next, BLANKS);
			if (*next && *next != '\n' && (*next != '#' || next == in)) {
				*out++ = *in++;
				continue;
			}
		}
		in = strchrnul(in, '\n');
		in += *in == '\n';
		++*number;
	}
	*out = '\0';
	*text = in;
	return line;
}

static const struct lookalike *find_lookalike(const char *text)
{
	for (size_t i = 0; (*text & 0x80) && i < ARRAY_SIZE(lookalikes); i++)
		if (strncmp(text, lookalikes[i].typed, strlen(lookalikes[i].typed)) == 0)
			return &lookalikes[i];
	return NULL;
}

/* Replaces lookalikes, except inside a quoted value, which is the writer's own text. */
static void replace_lookalikes(char *line)
{
	const char *closing = NULL;
	char *out = line;

	for (const char *in = line; *in;) {
		const struct lookalike *found = find_lookalike(in);

		if (closing && strncmp(in, closing, strlen(closing)) == 0) {
			in += strlen(closing);
			*out++ = '"';
			closing = NULL;
		} else if (closing || !found) {
			if (!closing && *in == '"')
				closing = "\"";
			*out++ = *in++;
		} else {
			if (found->meant == '"')
				closing = "\u201d";
			*out++ = found->meant;
			in += strlen(found->typed);
		}
	}
	*out = '\0';
}

static bool is_key_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '_' || c == '.';
}

/* Returns what follows "Key=" at text, or NULL if no key is there. */
static char *skip_key(char *text, size_t *length, char *operation)
{
	for (*length = 0; is_key_character(text[*length]);)
		++*length;
	text += *length;
	text += strspn(text, BLANKS);
	*operation = '\0';
	if (*text && strchr("+-*/", *text))
		*operation = *text++;
	return *length > 0 && *text == '=' ? text + 1 : NULL;
}

static bool starts_with_key(char *text)
{
	size_t length;
	char operation;

	return skip_key(text, &length, &operation) != NULL;
}

/* Ends an unquoted value, and returns what follows it. */
static char *end_plain_value(char *value, bool exact)
{
	char *in = value, *out = value;

	for (bool more = true; more;) {
		size_t length = strcspn(in, BLANKS);

		if (out != in)
			memmove(out, in, length);
		out += length;
		in += length;
		in += strspn(in, BLANKS);
		more = !exact && *in && (*in == ',' || out[-1] == ',') && !starts_with_key(in);
	}
	*out = '\0';
	return in;
}

static char *take_pair(char *text, bool exact, struct kv_pair *pair, struct error *err)
{
	size_t length;
	char *value = skip_key(text, &length, &pair->operation);

	if (!value) {
		error_set(err, "expected Key=Value, found '%.60s' (blanks need double quotes)",
		          text);
		return NULL;
	}
	text[length] = '\0';
	pair->key = text;
	value += strspn(value, BLANKS);
	pair->value = value;
	if (*value != '"')
		return end_plain_value(value, exact);

	char *end = strchr(value + 1, '"');

	/* Slurm takes a stray quote as part of a plain value. */
	if (exact && (!end || (end[1] && !strchr(BLANKS, end[1]))))
		return end_plain_value(value, exact);
	if (!end) {
		error_set(err, "%s: the quote is not closed (write \\# for a # in a value)", text);
		return NULL;
	}
	pair->value++;
	*end = '\0';
	return end + 1;
}

bool kv_split(char *line, bool exact, struct kv_pair *pairs, size_t *count, struct error *err)
{
	if (!exact)
		replace_lookalikes(line);
	for (*count = 0; *(line += strspn(line, BLANKS)); ++*count) {
		if (*count == KV_MAX_PAIRS)
			return fail(err, "more than %d keys on one line", KV_MAX_PAIRS);
		line = take_pair(line, exact, &pairs[*count], err);
		if (!line)
			return false;
	}
	return true;
}
