/*
 * Short strings. The hook runs on cold caches, where the first call of a <string.h> function costs
 * more than these loops take for a whole request.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Moves *list, which may be NULL, to its next name. Returns that name's length, or 0 at the end. */
static inline size_t name_next(const char **list)
{
	size_t length = 0;

	if (!*list)
		return 0;
	while (**list == ',')
		++*list;
	while ((*list)[length] && (*list)[length] != ',')
		length++;
	return length;
}

/* How many bytes two strings have in common at their start. */
static inline size_t common_start(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length;
}

static inline bool starts_with(const char *text, const char *start)
{
	return !start[common_start(start, text)];
}

/* Orders a name, cut off at length, against another as strcmp does. */
static inline int name_compare(const char *name, size_t length, const char *other)
{
	size_t same = common_start(name, other);

	if (same >= length)
		return other[length] ? -1 : 0;
	return (unsigned char)name[same] - (unsigned char)other[same];
}
