#pragma once

#include <stdlib.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Returns items with room for one more than count, that one zeroed, or NULL with items intact.
 * The capacity is the next power of two, so callers need not keep it.
 */
static inline void *array_grow(void *items, size_t count, size_t size)
{
	if ((count & (count - 1)) == 0)
		items = reallocarray(items, count ? 2 * count : 1, size);
	if (items)
		memset((char *)items + count * size, 0, size);
	return items;
}
