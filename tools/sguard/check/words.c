#include "tools/sguard/check/words.h"

#include <ctype.h>
#include <string.h>

/* Returns the end of NAME in the first item that starts with it and goes on with one of ENDS. */
static const char *list_find(const char *list, const char *name, const char *ends)
{
	size_t length = strlen(name);

	for (const char *item = list; item; item = strchr(item, ',')) {
		item += *item == ',';
		if (strncasecmp(item, name, length) == 0 && strchr(ends, item[length]))
			return item + length;
	}
	return NULL;
}

bool list_has(const char *list, const char *item)
{
	return list_find(list, item, ",");
}

const char *list_value(const char *list, const char *name)
{
	const char *end = list_find(list, name, "=");

	return end && *end ? end + 1 : NULL;
}

const char *list_without(struct pool *pool, const char *list, const char *item)
{
	char *rest = pool_alloc(pool, list ? strlen(list) + 1 : 1);
	char *end = rest;

	for (char **word = pool_split(pool, list, ","); *word; word++) {
		if (list_find(*word, item, "="))
			continue;
		if (end != rest)
			*end++ = ',';
		end = stpcpy(end, *word);
	}
	return rest;
}

const char *list_with(struct pool *pool, const char *list, const char *item)
{
	const char *rest = list_without(pool, list, pool_strndup(pool, item, strcspn(item, "=")));

	return pool_printf(pool, "%s%s%s", rest, *rest ? "," : "", item);
}

bool word_is_yes(const char *text)
{
	return text && list_has("yes,up,true,1", text);
}

const char *word_lower(struct pool *pool, const char *text)
{
	char *lower = pool_strdup(pool, text);

	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return lower;
}
