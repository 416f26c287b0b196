/* Words and comma-separated lists, compared without regard to case. NULL is an empty list. */
#pragma once

#include <stdbool.h>
#include <strings.h>

#include "common/pool.h"

/* Most calls are look-ups among thousands of lines, and end at the first letter. */
static inline bool word_is(const char *text, const char *word)
{
	return text && (*text | ' ') == (*word | ' ') && strcasecmp(text, word) == 0;
}

/* As Slurm reads a boolean. */
bool word_is_yes(const char *text);
const char *word_lower(struct pool *pool, const char *text);
bool list_has(const char *list, const char *item);
/* Returns what follows "NAME=" in LIST, up to the end of the list, or NULL. */
const char *list_value(const char *list, const char *name);
/* Returns LIST without the items that are ITEM or start with "ITEM=". */
const char *list_without(struct pool *pool, const char *list, const char *item);
/* Returns LIST with ITEM, a word or NAME=VALUE, at its end and nowhere else. */
const char *list_with(struct pool *pool, const char *list, const char *item);
