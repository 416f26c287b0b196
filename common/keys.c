#include "common/keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "common/units.h"

enum { LIST_MAX_BYTES = 256 << 10 };

static const char *nearest(const struct key *table, const char *name)
{
	const struct key *best = table;

	for (const struct key *key = table; key->name; key++)
		if (text_distance(name, key->name) < text_distance(name, best->name))
			best = key;
	return best->name;
}

const struct key *key_apply(const struct key *table, const struct kv_pair *pair, void *target,
                            struct error *err)
{
	const struct key *key = table;

	while (key->name && strcasecmp(key->name, pair->key) != 0)
		key++;
	if (!key->name)
		error_set(err, "unknown key '%.60s'; did you mean %s?", pair->key,
		          nearest(table, pair->key));
	else if (pair->operation)
		error_set(err, "%s takes '=', not '%c='", key->name, pair->operation);
	else if (!key->parse(pair->value, (char *)target + key->offset, err))
		error_set(err, "%s: %s", key->name, err->text);
	else
		return key;
	return NULL;
}

bool key_bool(const char *value, void *field, struct error *err)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (strcasecmp(value, words[i]) == 0) {
			*(bool *)field = i % 2;
			return true;
		}
	}
	return fail(err, "'%.40s' is neither yes nor no", value);
}

bool key_either(const char *value, const char *first, const char *second, bool *is_second,
                struct error *err)
{
	*is_second = strcasecmp(value, second) == 0;
	return *is_second || strcasecmp(value, first) == 0 ||
	       fail(err, "'%.40s' is neither %s nor %s", value, first, second);
}

bool key_number(const char *value, void *field, struct error *err)
{
	uint64_t number;

	if (!number_parse(value, UINT32_MAX, &number, err))
		return false;
	*(uint32_t *)field = (uint32_t)number;
	return true;
}

bool key_minutes(const char *value, void *field, struct error *err)
{
	return minutes_parse(value, field, err);
}

bool key_megabytes(const char *value, void *field, struct error *err)
{
	return megabytes_parse(value, field, err);
}

static bool replace(char **field, const char *value, struct error *err)
{
	free(*field);
	*field = strdup(value);
	return *field || fail(err, "%m");
}

bool key_text(const char *value, void *field, struct error *err)
{
	if (!replace(field, value, err))
		return false;
	text_sanitize(*(char **)field);
	return true;
}

bool key_path(const char *value, void *field, struct error *err)
{
	if (*value != '/')
		return fail(err, "'%.60s' is not an absolute path", value);
	return replace(field, value, err);
}

bool key_list(const char *value, void *field, struct error *err)
{
	char **list = field;
	size_t length = *list ? strlen(*list) : 0;

	if (value[strcspn(value, "=;'")])
		return fail(err, "'%.60s' is not a list of names with commas between them", value);
	if (length + strlen(value) > LIST_MAX_BYTES)
		return fail(err, "the list is over the limit of %d KiB", LIST_MAX_BYTES >> 10);
	char *out = realloc(*list, length + strlen(value) + 2);

	if (!out)
		return fail(err, "%m");
	*list = out;
	out += length;
	/* Blanks inside a name stay: directory services have groups such as "domain admins". */
	while (*(value += strspn(value, ", \t"))) {
		size_t span = strcspn(value, ","), kept = span;

		while (value[kept - 1] == ' ' || value[kept - 1] == '\t')
			kept--;
		if (out > *list)
			*out++ = ',';
		out = mempcpy(out, value, kept);
		value += span;
	}
	*out = '\0';
	return true;
}
