#include "tools/sguard/check/index.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void index_add(struct pool *pool, struct index *index, const char *name, void *item)
{
	*POOL_APPEND(pool, index->entries, index->count) = (struct index_entry){ name, item };
}

static int compare_entries(const void *one, const void *other)
{
	const struct index_entry *a = one, *b = other;
	uintptr_t first = (uintptr_t)a->item, second = (uintptr_t)b->item;
	int order = strcmp(a->name, b->name);

	return order ? order : (first > second) - (first < second);
}

void index_sort(struct index *index)
{
	if (index->count)
		qsort(index->entries, index->count, sizeof(*index->entries), compare_entries);
}

struct index index_find(const struct index *index, const char *name)
{
	size_t first = 0, end = index->count;

	while (first < end) {
		size_t middle = (first + end) / 2;

		if (strcmp(index->entries[middle].name, name) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	while (end < index->count && strcmp(index->entries[end].name, name) == 0)
		end++;
	return (struct index){ end > first ? &index->entries[first] : NULL, end - first };
}

void *index_get(const struct index *index, const char *name)
{
	struct index found = index_find(index, name);

	return found.entries ? found.entries->item : NULL;
}
