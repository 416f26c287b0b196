#include "tools/sguard/report/names.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

struct name {
	const char *text;
	uint32_t number;
};

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct name *)a)->text, ((const struct name *)b)->text);
}

static bool names_find(const struct names *names, const char *text, uint32_t *number)
{
	struct name *const *known = tfind(&(struct name){ .text = text }, &names->tree, compare);

	if (known)
		*number = (*known)->number;
	return known != NULL;
}

uint32_t names_intern(struct names *names, const char *text)
{
	uint32_t number;

	if (names_find(names, text, &number))
		return number;
	struct name *name = alloc_array(1, sizeof(*name));

	names->text = alloc_grow(names->text, names->count, sizeof(*names->text));
	name->text = names->text[names->count] = alloc_copy(text);
	name->number = names->count;
	alloc_check(tsearch(name, &names->tree, compare));
	return names->count++;
}

void names_release(struct names *names)
{
	tdestroy(names->tree, free);
	for (uint32_t i = 0; i < names->count; i++)
		free(names->text[i]);
	free(names->text);
}
