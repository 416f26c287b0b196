#include "common/gres.h"

#include <stdlib.h>
#include <string.h>

#define NO_TYPE "(null)"

struct span {
	const char *start, *end;
};

static bool span_is(struct span span, const char *word)
{
	size_t length = (size_t)(span.end - span.start);

	return length == strlen(word) && !memcmp(span.start, word, length);
}

/* Takes the text up to the next separator off the front of an item. */
static struct span span_take(struct span *item)
{
	struct span field = { item->start, item->start };

	while (field.end < item->end && !strchr(":=/", *field.end))
		field.end++;
	item->start = field.end < item->end ? field.end + 1 : field.end;
	return field;
}

/* A type may start with a digit too ("2080ti", "1g.5gb"), so the whole field must be a number. */
static bool count_read(struct span field, uint32_t *count)
{
	unsigned long long value;
	char *end;

	if (field.start == field.end || *field.start < '0' || *field.start > '9')
		return false;
	value = strtoull(field.start, &end, 10);
	if (value > UINT32_MAX)
		value = UINT32_MAX;
	if (end + 1 == field.end && strchr("kKmMgG", *end))
		value *= (*end | 0x20) == 'k'   ? 1U << 10
		         : (*end | 0x20) == 'm' ? 1U << 20
		                                : 1U << 30;
	else if (end != field.end)
		return false;
	*count = value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
	return true;
}

static bool item_read(struct span item, struct gres *gres)
{
	struct span name = span_take(&item);

	if (span_is(name, "gres"))
		name = span_take(&item);
	else if (span_is(name, "cpu") || span_is(name, "license") || span_is(name, "none"))
		return false;

	*gres = (struct gres){ .kind = GRES_OTHER, .type = "", .count = 1 };
	if (span_is(name, "gpu"))
		gres->kind = GRES_GPU;
	else if (span_is(name, "shard") || span_is(name, "mps"))
		gres->kind = GRES_GPU_SLICE;

	while (item.start < item.end) {
		struct span field = span_take(&item);

		if (item.start == item.end && count_read(field, &gres->count))
			break;
		if (!gres->type_length && !span_is(field, "no_consume") &&
		    !span_is(field, NO_TYPE)) {
			gres->type = field.start;
			gres->type_length = (size_t)(field.end - field.start);
		}
	}
	return name.start < name.end;
}

/* Some releases spell a missing type "(null)"; any other bracket ends the item. */
static const char *item_end(const char *item)
{
	for (item += strcspn(item, ",;("); strncmp(item, NO_TYPE, strlen(NO_TYPE)) == 0;)
		item += 1 + strcspn(item + 1, ",;(");
	return item;
}

bool gres_next(const char **list, struct gres *gres)
{
	while (*list && **list) {
		struct span item = { *list, item_end(*list) };
		const char *rest = item.end;

		if (*rest == '(')
			rest += strcspn(rest, ")");
		rest += strcspn(rest, ",;");
		*list = *rest ? rest + 1 : rest;
		if (item_read(item, gres))
			return true;
	}
	return false;
}

bool gres_same_type(const struct gres *a, const struct gres *b)
{
	return a->type_length == b->type_length &&
	       (!a->type_length || !memcmp(a->type, b->type, a->type_length));
}

uint32_t gres_count_gpus(const char *list, const struct gres *wanted)
{
	uint64_t count = 0;
	struct gres gres;

	while (gres_next(&list, &gres))
		if (gres.kind == GRES_GPU &&
		    (!wanted->type_length || gres_same_type(&gres, wanted)))
			count += gres.count;
	return count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

uint32_t gres_gpus(const char *list, const char *type)
{
	return gres_count_gpus(
		list, &(struct gres){ .type = type, .type_length = type ? strlen(type) : 0 });
}
