#include "common/text.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

/* Longer words are compared by their beginnings. */
enum { WORD_MAX = 48 };

/* Returns the length of the UTF-8 sequence at s, or 0 if there is none. */
static size_t decode(const unsigned char *s, uint32_t *code)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };

	*code = *s;
	if (*s < 0x80)
		return 1;
	if (*s < 0xc0 || *s > 0xf4)
		return 0;
	size_t length = *s < 0xe0 ? 2 : *s < 0xf0 ? 3 : 4;

	*code &= 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (s[i] & 0x3fU);
	}
	if (*code < smallest[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

char *text_sanitize(char *text)
{
	char *out = text;

	for (const char *in = text; *in;) {
		uint32_t code;
		size_t length = decode((const unsigned char *)in, &code);

		if (length == 0 || is_control(code)) {
			*out++ = '?';
			in += MAX(length, 1);
			continue;
		}
		while (length--)
			*out++ = *in++;
	}
	*out = '\0';
	return text;
}

bool text_list_has(const char *list, const char *name)
{
	size_t wanted = strlen(name);

	while (list && *list) {
		size_t length = strcspn(list, ",");

		if (length == wanted && length > 0 && memcmp(list, name, length) == 0)
			return true;
		list += length + (list[length] == ',');
	}
	return false;
}

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t text_distance(const char *a, const char *b)
{
	size_t rows = strnlen(a, WORD_MAX), columns = strnlen(b, WORD_MAX);
	size_t cost[WORD_MAX + 1][WORD_MAX + 1] = { { 0 } };

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			size_t change = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);

			cost[i][j] = MIN(change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}
