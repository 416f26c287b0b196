/* Items sorted by name, for look-ups among thousands. A name may have several. */
#pragma once

#include "common/pool.h"

struct index_entry {
	const char *name;
	void *item;
};

struct index {
	struct index_entry *entries;
	size_t count;
};

void index_add(struct pool *pool, struct index *index, const char *name, void *item);
/* Call it after the last index_add(). The items of one name are put in order of address. */
void index_sort(struct index *index);
/* The part of the index that has this name. */
struct index index_find(const struct index *index, const char *name);
/* Its first item, or NULL. */
void *index_get(const struct index *index, const char *name);
