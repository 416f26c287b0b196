#include "tools/sguard/check/sample.h"

#include <ctype.h>
#include <search.h>
#include <string.h>

#include "tools/sguard/check/nodes.h"
#include "tools/sguard/check/words.h"

/* What these name is looked up on this machine, which need not be the one that the file is for. */
#define LOCAL_KEYS "SlurmUser,SlurmdUser,PluginDir"

enum { LONGEST_KEYWORD = 10 };

/* Writes "RealMemory=9" for any number and "Gres=a:a9:9" for such text; keywords and 0 stay. */
static void pair_shape(const struct kv_pair *pair, bool is_name, char *shape, size_t size)
{
	const char *value = pair->value;
	bool keyword = !is_name && strlen(value) <= LONGEST_KEYWORD &&
	               (!strpbrk(value, "0123456789") || strcmp(value, "0") == 0);
	size_t length = strnlen(pair->key, size - 2);

	memcpy(shape, pair->key, length);
	shape[length++] = '=';
	for (; *value && length < size - 1; value++) {
		char c = *value;

		if (isdigit((unsigned char)c))
			c = '9';
		else if (isalpha((unsigned char)c) && !keyword)
			c = 'a';
		if (keyword || c != shape[length - 1])
			shape[length++] = c;
	}
	shape[length] = '\0';
}

static int compare_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Slurm is slow to read a record, so it is spared those that show it nothing new. */
static bool has_new_shape(struct pool *pool, const struct statement *record, void **shapes)
{
	bool new = false;
	char shape[64];

	for (size_t i = 0; i < record->count; i++) {
		pair_shape(&record->pairs[i], i == 0, shape, sizeof(shape));
		if (!tfind(shape, shapes, compare_text)) {
			tsearch(pool_strdup(pool, shape), shapes, compare_text);
			new = true;
		}
	}
	return new;
}

/* A shape hides the numbers, and these are what Slurm compares. */
static bool numbers_disagree(const struct statement *node)
{
	struct geometry geometry = node_geometry(node);
	uint64_t reserve = statement_number(node, "MemSpecLimit");

	return geometry.reset || (reserve && reserve >= statement_number(node, "RealMemory")) ||
	       statement_number(node, "CoreSpecCount") >=
	               geometry.sockets * geometry.cores_per_socket;
}

static void keep(void *shape)
{
	(void)shape;
}

struct statement **sample_lines(const struct conf *conf, size_t *count)
{
	struct pool *pool = conf->pool;
	void *node_shapes = NULL, *other_shapes = NULL;
	struct statement **lines = NULL;

	*count = 0;
	for (struct statement *line = conf->first; line; line = line->next) {
		bool is_node = statement_is(line, "NodeName");

		if (!line->count || (line->count == 1 && list_has(LOCAL_KEYS, line->pairs->key)))
			continue;
		if (!list_has(RECORDS, line->pairs->key) ||
		    word_is(statement_name(line), "DEFAULT") ||
		    has_new_shape(pool, line, is_node ? &node_shapes : &other_shapes) ||
		    (is_node && numbers_disagree(line)))
			*POOL_APPEND(pool, lines, *count) = line;
	}
	tdestroy(node_shapes, keep);
	tdestroy(other_shapes, keep);
	return lines;
}
