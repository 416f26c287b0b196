/* Small operations on text that came from a person. None depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * Replaces, in place, each control character, text-direction override and byte that is not
 * UTF-8 with '?'. Returns text.
 */
char *text_sanitize(char *text);

/* How many of its first bytes are printable ASCII, which needs no such care. */
static inline size_t text_plain_length(const char *text)
{
	size_t length = 0;

	while (text[length] >= ' ' && text[length] <= '~')
		length++;
	return length;
}

/* Whether a comma-separated list, which may be NULL, has this very name. */
bool text_list_has(const char *list, const char *name);

/* The number of insertions, deletions, changes and swaps between two words, ignoring case. */
size_t text_distance(const char *a, const char *b);
