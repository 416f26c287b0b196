#include "tools/sguard/check/gres_text.h"

#include <ctype.h>
#include <errno.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/check/words.h"

bool gres_count_parse(const char *text, uint64_t *count)
{
	static const char units[] = "kmgtp";
	const char *unit;
	char *end;

	if (!isdigit((unsigned char)*text))
		return false;
	errno = 0;
	*count = strtoull(text, &end, 10);
	if (errno || !*end)
		return !errno;
	unit = strchr(units, tolower((unsigned char)*end));
	if (!unit || (end[1] && !list_has("b,ib", end + 1)))
		return false;
	for (const char *step = units; step <= unit; step++)
		if (__builtin_mul_overflow(*count, word_is(end + 1, "b") ? 1000 : 1024, count))
			return false;
	return true;
}

/* The count is the last field, if it is one: a type may start with a digit, as in gpu:1g.5gb:7. */
static bool item_parse(struct pool *pool, const char *text, struct gres_item *item)
{
	char **field = pool_split(pool, text, ":");

	item->name = *field;
	item->count = 1;
	if (!item->name || *text == ':')
		return false;
	while (*++field) {
		if (word_is(*field, "no_consume"))
			continue;
		if (!field[1] && gres_count_parse(*field, &item->count))
			break;
		if (item->type)
			return false;
		item->type = *field;
		item->count = 1;
	}
	return true;
}

bool gres_list_parse(struct pool *pool, const char *text, struct gres_list *list)
{
	*list = (struct gres_list){ 0 };
	while (text && *(text += strspn(text, ","))) {
		size_t length = strcspn(text, ",(");

		if (!item_parse(pool, pool_strndup(pool, text, length),
		                POOL_APPEND(pool, list->items, list->count)))
			return false;
		text += length;
		if (*text != '(')
			continue;
		text = strchr(text, ')');
		if (!text)
			return false;
		text++;
	}
	return true;
}

uint64_t gres_list_total(const struct gres_list *list, const char *name)
{
	uint64_t total = 0;

	for (size_t i = 0; i < list->count; i++)
		if (word_is(list->items[i].name, name))
			total += list->items[i].count;
	return total;
}

static bool index_parse(const char **text, unsigned *index)
{
	unsigned long value;
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	value = strtoul(*text, &end, 10);
	*text = end;
	*index = (unsigned)value;
	return value < GRES_MAX_CORES;
}

static bool range_next(const char **text, unsigned *first, unsigned *last)
{
	const char *at = *text + strspn(*text, "[,");

	if (!index_parse(&at, first))
		return false;
	*last = *first;
	if (*at == '-') {
		at++;
		if (!index_parse(&at, last) || *last < *first)
			return false;
	}
	*text = at + strspn(at, "],");
	return true;
}

static bool ranges_parse(const char *text, unsigned cores_per_socket, hwloc_bitmap_t cores,
                         hwloc_bitmap_t widened)
{
	unsigned first, last;

	do {
		if (!range_next(&text, &first, &last))
			return false;
		hwloc_bitmap_set_range(cores, first, (int)last);
		hwloc_bitmap_set_range(
			widened, first - first % cores_per_socket,
			(int)(last - last % cores_per_socket + cores_per_socket - 1));
	} while (*text);
	return true;
}

const char *gres_cores_widen(struct pool *pool, const char *text, unsigned sockets,
                             unsigned cores_per_socket, bool *whole)
{
	hwloc_bitmap_t cores = hwloc_bitmap_alloc(), widened = hwloc_bitmap_alloc();
	char *list = NULL;

	if (cores && widened && ranges_parse(text, cores_per_socket, cores, widened) &&
	    hwloc_bitmap_last(cores) < (int)(sockets * cores_per_socket)) {
		size_t size = sizeof("65535-65535,") * sockets;

		list = pool_alloc(pool, size);
		hwloc_bitmap_list_snprintf(list, size, widened);
		*whole = hwloc_bitmap_isequal(cores, widened);
	}
	hwloc_bitmap_free(cores);
	hwloc_bitmap_free(widened);
	return list;
}
