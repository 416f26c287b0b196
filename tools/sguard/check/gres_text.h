/* The two small languages of GPU settings: Gres= lists and Cores= ranges. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/pool.h"

#define GRES_MAX_CORES 65536

struct gres_item {
	const char *name;
	const char *type; /* NULL for any */
	uint64_t count;
};

struct gres_list {
	struct gres_item *items;
	size_t count;
};

/* Reads a whole number with an optional K, M, G, T or P. */
bool gres_count_parse(const char *text, uint64_t *count);
/* Reads name[:type][:no_consume][:count][(sockets)],... NULL is an empty list. */
bool gres_list_parse(struct pool *pool, const char *text, struct gres_list *list);
uint64_t gres_list_total(const struct gres_list *list, const char *name);

/*
 * Returns ranges such as "0-3,32" widened to whole sockets, or NULL if they are malformed or pass
 * the last core. *WHOLE tells whether nothing was added. The node has at most GRES_MAX_CORES.
 */
const char *gres_cores_widen(struct pool *pool, const char *text, unsigned sockets,
                             unsigned cores_per_socket, bool *whole);
