/* Memory that is freed all at once, for the commands. Allocation never returns NULL: it exits. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

struct pool {
	struct pool_block *blocks;
	char *free;
	size_t room;
};

/* Returns zeroed memory. */
void *pool_alloc(struct pool *pool, size_t size) __attribute__((returns_nonnull));
char *pool_strndup(struct pool *pool, const char *text, size_t length);
char *pool_strdup(struct pool *pool, const char *text);
char *pool_printf(struct pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *pool_vprintf(struct pool *pool, const char *format, va_list args)
	__attribute__((format(printf, 2, 0)));
/* Returns ARRAY, which holds COUNT items and was only ever grown here, with room for one more. */
void *pool_grow(struct pool *pool, void *array, size_t count, size_t item_size);
/* Splits a copy of TEXT, which may be NULL, into a NULL-terminated list of non-empty words. */
char **pool_split(struct pool *pool, const char *text, const char *separators);
void pool_destroy(struct pool *pool);

/* Adds a zeroed item to ARRAY, raises COUNT and yields the item's address. */
#define POOL_APPEND(pool, array, count)                                                            \
	((array) = pool_grow(pool, array, count, sizeof(__typeof__(*(array)))), &(array)[(count)++])
