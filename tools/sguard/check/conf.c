#include "tools/sguard/check/conf.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/file.h"
#include "tools/sguard/check/words.h"

struct reading {
	struct conf *conf;
	const struct tree *tree;
	const char *top, *file;
	const struct statement *node_defaults, *partition_defaults;
};

bool statement_is(const struct statement *statement, const char *key)
{
	return statement->count && word_is(statement->pairs[0].key, key);
}

const char *statement_name(const struct statement *statement)
{
	return statement->pairs[0].value;
}

static struct kv_pair *own_pair(const struct statement *statement, const char *key)
{
	for (size_t i = statement ? statement->count : 0; i-- > 0;)
		if (word_is(statement->pairs[i].key, key))
			return &statement->pairs[i];
	return NULL;
}

const char *statement_get(const struct statement *statement, const char *key)
{
	const struct kv_pair *pair = own_pair(statement, key);

	if (!pair)
		pair = own_pair(statement->defaults, key);
	return pair ? pair->value : NULL;
}

unsigned long long statement_number(const struct statement *statement, const char *key)
{
	const char *value = statement_get(statement, key);

	return value ? strtoull(value, NULL, 10) : 0;
}

/* The pairs are copied, so a copy of a statement can be changed without the original. */
void statement_set(struct pool *pool, struct statement *statement, const char *key,
                   const char *value)
{
	struct kv_pair *pairs = pool_alloc(pool, (statement->count + 1) * sizeof(*pairs));
	const struct kv_pair *old = own_pair(statement, key);
	size_t index = old ? (size_t)(old - statement->pairs) : statement->count;

	if (old && strcmp(old->value, value) == 0)
		return;
	for (size_t i = 0; i < statement->count; i++)
		pairs[i] = statement->pairs[i];
	pairs[index] = (struct kv_pair){ .key = key, .value = value };
	statement->pairs = pairs;
	statement->count += !old;
	statement->changed = true;
}

void statement_remove(struct statement *statement)
{
	statement->count = 0;
	statement->changed = true;
}

static char *put_value(char *out, const char *value)
{
	bool quoted = !*value || strpbrk(value, " \t");

	out = stpcpy(out, quoted ? "\"" : "");
	for (; *value; *out++ = *value++)
		if (*value == '#' || *value == '\\')
			*out++ = '\\';
	return stpcpy(out, quoted ? "\"" : "");
}

const char *statement_text(struct pool *pool, const struct statement *statement)
{
	size_t size = 1;

	for (size_t i = 0; i < statement->count; i++)
		size += strlen(statement->pairs[i].key) + 2 * strlen(statement->pairs[i].value) +
		        sizeof(" +=\"\"");
	char *text = pool_alloc(pool, size), *out = text;

	for (size_t i = 0; i < statement->count; i++) {
		const struct kv_pair *pair = &statement->pairs[i];

		out = stpcpy(stpcpy(out, i ? " " : ""), pair->key);
		if (pair->operation)
			*out++ = pair->operation;
		out = put_value(stpcpy(out, "="), pair->value);
	}
	return text;
}

static struct statement *insert(struct conf *conf, struct statement *after, struct place place)
{
	struct statement *statement = pool_alloc(conf->pool, sizeof(*statement));
	struct statement **link = after ? &after->next : &conf->first;

	statement->place = place;
	statement->next = *link;
	*link = statement;
	if (after == conf->last)
		conf->last = statement;
	return statement;
}

struct statement *conf_add(struct conf *conf, struct statement *after, const char *key,
                           const char *value)
{
	struct statement *statement =
		after ? insert(conf, after, after->place)
		      : insert(conf, conf->last, (struct place){ conf->path, 0 });

	statement->added = true;
	statement_set(conf->pool, statement, key, value);
	return statement;
}

struct statement *conf_next(const struct conf *conf, const struct statement *after,
                            const char *kind)
{
	struct statement *next = after ? after->next : conf->first;

	while (next && (!statement_is(next, kind) || word_is(statement_name(next), "DEFAULT")))
		next = next->next;
	return next;
}

struct statement *conf_find(const struct conf *conf, const char *key)
{
	struct statement *last = NULL;

	for (struct statement *statement = conf->first; statement; statement = statement->next)
		if (statement_is(statement, key))
			last = statement;
	return last;
}

const char *conf_get(const struct conf *conf, const char *key)
{
	const struct statement *statement = conf_find(conf, key);

	return statement ? statement_name(statement) : NULL;
}

bool conf_is_partial(const struct conf *conf)
{
	for (const struct statement *line = conf->first; line; line = line->next)
		if (line->problem)
			return true;
	return false;
}

struct place conf_place(const struct conf *conf, const char *key)
{
	const struct statement *statement = conf_find(conf, key);

	return statement ? statement->place : (struct place){ conf->path, 0 };
}

void conf_set(struct conf *conf, const char *key, const char *value)
{
	struct statement *statement = conf_find(conf, key);

	if (statement)
		statement_set(conf->pool, statement, key, value);
	else
		conf_add(conf, NULL, key, value);
}

static struct statement *take(struct reading *reading, const char *name, unsigned line)
{
	struct conf *conf = reading->conf;
	const char *file = tree_path(reading->tree, name);

	if (strcmp(name, reading->top) == 0)
		reading->file = conf->path;
	else if (strcmp(file, reading->file) != 0)
		reading->file = pool_strdup(conf->pool, file);
	return insert(conf, conf->last, (struct place){ reading->file, line });
}

/* Adding them up here keeps a look-up short however many DEFAULT records there are. */
static const struct statement *add_defaults(struct pool *pool, const struct statement *old,
                                            const struct statement *record)
{
	struct statement *sum = pool_alloc(pool, sizeof(*sum));

	for (size_t i = 1; i < record->count; i++)
		*POOL_APPEND(pool, sum->pairs, sum->count) = record->pairs[i];
	for (size_t i = 0; old && i < old->count && sum->count < KV_MAX_PAIRS; i++)
		if (!own_pair(record, old->pairs[i].key))
			*POOL_APPEND(pool, sum->pairs, sum->count) = old->pairs[i];
	return sum;
}

static bool on_line(const struct kv_line *line, void *context, struct error *err)
{
	struct reading *reading = context;
	struct pool *pool = reading->conf->pool;
	struct statement *statement = take(reading, line->file, line->number);
	const struct kv_pair *last = &line->pairs[line->count - 1];
	const struct statement **defaults = NULL;

	(void)err;
	/* Slurm reads Key="" but not a bare Key=, and only the line's text tells them apart. */
	if (!*last->value && last->value[-1] != '"') {
		statement->problem = pool_printf(pool, "%s has no value", last->key);
		return true;
	}
	statement->pairs = pool_alloc(pool, line->count * sizeof(*line->pairs));
	statement->count = line->count;
	for (size_t i = 0; i < line->count; i++)
		statement->pairs[i] = (struct kv_pair){ pool_strdup(pool, line->pairs[i].key),
			                                pool_strdup(pool, line->pairs[i].value),
			                                line->pairs[i].operation };
	if (statement_is(statement, "NodeName"))
		defaults = &reading->node_defaults;
	else if (statement_is(statement, "PartitionName"))
		defaults = &reading->partition_defaults;
	if (defaults && word_is(statement_name(statement), "DEFAULT"))
		*defaults = add_defaults(pool, *defaults, statement);
	else if (defaults)
		statement->defaults = *defaults;
	return true;
}

static void on_error(const struct kv_line *line, const char *cause, void *context)
{
	struct reading *reading = context;

	take(reading, line->file, line->number)->problem = pool_strdup(reading->conf->pool, cause);
}

/* Our reader steps over a byte-order mark, but Slurm's stops at it. */
static void on_file(const char *name, void *context)
{
	struct reading *reading = context;
	char start[sizeof("\ufeff")];

	if (file_read_value(*name == '/' ? "" : ".", name, start, sizeof(start)) &&
	    strcmp(start, "\ufeff") == 0)
		take(reading, name, 1)->problem = "it starts with a byte-order mark";
}

bool conf_load(struct conf *conf, const struct tree *tree, const char *path, const char *template,
               enum conf_dialect dialect, struct error *err)
{
	struct reading reading = { conf, tree, tree_locate(tree, path), path, NULL, NULL };
	const struct kv_reader reader = {
		.on_line = on_line,
		.on_error = on_error,
		.on_file = dialect == CONF_SLURMS ? on_file : NULL,
		.context = &reading,
		.root = tree->root,
		.exact = dialect == CONF_SLURMS,
	};

	*conf = (struct conf){ .pool = tree->pool, .path = path };
	conf->exists = kv_read(reading.top, &reader, err);
	if (conf->exists || errno != ENOENT)
		return conf->exists;
	conf->template = template;
	return !template || kv_parse(pool_strdup(tree->pool, template), reading.top, &reader, err);
}
