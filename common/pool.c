#include "common/pool.h"

#include <stdalign.h>
#include <string.h>

#include "common/alloc.h"

/* The address sanitizer sees an overrun only at the end of a block. */
#ifdef __SANITIZE_ADDRESS__
#define BLOCK_SIZE 1
#else
#define BLOCK_SIZE 65536
#endif

struct pool_block {
	struct pool_block *next;
	max_align_t data[];
};

void *pool_alloc(struct pool *pool, size_t size)
{
	if (size >= pool->room) {
		size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
		struct pool_block *block = alloc_array(1, sizeof(*block) + room);

		block->next = pool->blocks;
		*pool = (struct pool){ block, (char *)block->data, room };
	}
	size_t aligned = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
	size_t taken = aligned < pool->room ? aligned : pool->room;

	pool->free += taken;
	pool->room -= taken;
	return pool->free - taken;
}

char *pool_strndup(struct pool *pool, const char *text, size_t length)
{
	return memcpy(pool_alloc(pool, length + 1), text, length);
}

char *pool_strdup(struct pool *pool, const char *text)
{
	return pool_strndup(pool, text, strlen(text));
}

char *pool_vprintf(struct pool *pool, const char *format, va_list args)
{
	char *text = alloc_vprintf(format, args), *copy = pool_strdup(pool, text);

	free(text);
	return copy;
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = pool_vprintf(pool, format, args);
	va_end(args);
	return text;
}

void *pool_grow(struct pool *pool, void *array, size_t count, size_t item_size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if (count == 0)
		return pool_alloc(pool, item_size);
	if (count & (count - 1))
		return array;
	return memcpy(pool_alloc(pool, 2 * count * item_size), array, count * item_size);
}

char **pool_split(struct pool *pool, const char *text, const char *separators)
{
	char *rest = pool_strdup(pool, text ? text : "");
	char **words = NULL;
	size_t count = 0;
	char *word;

	do {
		word = strtok_r(count ? NULL : rest, separators, &rest);
		*POOL_APPEND(pool, words, count) = word;
	} while (word);
	return words;
}

void pool_destroy(struct pool *pool)
{
	while (pool->blocks) {
		struct pool_block *next = pool->blocks->next;

		free(pool->blocks);
		pool->blocks = next;
	}
	pool->room = 0;
}
