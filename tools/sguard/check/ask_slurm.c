/*
 * Slurm gets a copy of each file with the includes in place: on a missing one it would wait for
 * a minute, and it knows nothing of --root. Its messages give no line for an unknown key or a bad
 * value, so a file that it rejects is read again with a mark after each line, which it quotes.
 */
#include "tools/sguard/check/ask_slurm.h"

#include <ctype.h>
#include <search.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/sguard/check/child.h"
#include "tools/sguard/check/words.h"

/* libslurm exports these but does not declare them. */
int slurm_conf_init(const char *file_name);
int slurm_cgroup_conf_init(void);

enum { READ_SECONDS = 30, CONTROLLER_SECONDS = 2, MOST_READINGS = 10, LONGEST_KEYWORD = 10 };

#define MARK "@sguard@"
#define UNKNOWN_KEY "unrecognized key: "
#define RECORDS "NodeName,PartitionName,DownNodes,NodeSet"
/* What these name is looked up on this machine, which need not be the one that the file is for. */
#define LOCAL_KEYS "SlurmUser,SlurmdUser,PluginDir"

struct copy {
	const struct conf *conf;
	const char *path;
	const char *prelude; /* lines of our own */
	struct statement **lines;
	size_t count;
};

static bool read_slurm_conf(const void *path)
{
	return slurm_conf_init(path) == SLURM_SUCCESS;
}

/* Only the variable's folder matters. */
static bool read_cgroup_conf(const void *path)
{
	return setenv("SLURM_CONF", path, 1) == 0 && slurm_cgroup_conf_init() == SLURM_SUCCESS;
}

static bool print_queue_length(const void *path)
{
	stats_info_request_msg_t request = { .command_id = STAT_COMMAND_GET };
	stats_info_response_msg_t *stats;

	slurm_init(path);
	return slurm_get_statistics(&stats, &request) == SLURM_SUCCESS &&
	       printf(MARK "%u\n", stats->bf_queue_len) > 0;
}

/* Writes "RealMemory=9" for any number and "Gres=a:a9:9" for any such text; keywords stay. */
static void pair_shape(const struct kv_pair *pair, bool is_name, char *shape, size_t size)
{
	const char *value = pair->value;
	bool keyword =
		!is_name && strlen(value) <= LONGEST_KEYWORD && !strpbrk(value, "0123456789");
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

/* Slurm takes 0.3 ms for a record, so it is spared those that show it nothing new. */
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

static void keep(void *shape)
{
	(void)shape;
}

static void choose_lines(struct copy *copy)
{
	struct pool *pool = copy->conf->pool;
	void *node_shapes = NULL, *other_shapes = NULL;

	for (struct statement *line = copy->conf->first; line; line = line->next) {
		void **shapes = statement_is(line, "NodeName") ? &node_shapes : &other_shapes;

		if (!line->count || (line->count == 1 && list_has(LOCAL_KEYS, line->pairs->key)))
			continue;
		if (!list_has(RECORDS, line->pairs->key) || has_new_shape(pool, line, shapes))
			*POOL_APPEND(pool, copy->lines, copy->count) = line;
	}
	tdestroy(node_shapes, keep);
	tdestroy(other_shapes, keep);
}

static bool copy_write(const struct copy *copy, bool marked, struct error *err)
{
	FILE *file = fopen(copy->path, "we");

	if (!file)
		return fail(err, "cannot write %s: %m", copy->path);
	fputs(copy->prelude, file);
	for (size_t i = 0; i < copy->count; i++)
		fprintf(file, "%s\n%s", statement_text(copy->conf->pool, copy->lines[i]),
		        marked ? MARK "\n" : "");
	return fclose(file) == 0 || fail(err, "cannot write %s: %m", copy->path);
}

/* Returns the message without the program, level and function before it, or NULL for chatter. */
static const char *message_of(const char *line)
{
	const char *text = strstr(line, "error: ");

	if (!text)
		text = strstr(line, "fatal: ");
	if (!text || strstr(text, "Unable to process configuration") ||
	    strstr(text, "Could not open/read/parse"))
		return NULL;
	text += strlen("error: ");
	return *text == '_' && strstr(text, ": ") ? strstr(text, ": ") + 2 : text;
}

static void complain(struct complaints *all, const struct copy *copy, struct statement *statement,
                     const char *text, bool fatal)
{
	const char *key = strstr(text, UNKNOWN_KEY);
	const char *leftover = strstr(text, "Parse error in file") ? strstr(text, ": \"") : NULL;
	struct pool *pool = copy->conf->pool;

	*POOL_APPEND(pool, all->items, all->count) = (struct complaint){
		.conf = copy->conf,
		.statement = statement,
		.text = leftover ? pool_printf(pool, "it cannot read%s", leftover + 1) : text,
		.unknown_key = key ? key + strlen(UNKNOWN_KEY) : NULL,
		.fatal = fatal,
	};
}

/* Keeps the first message before each mark; the rest follow from it. Returns the lines read. */
static size_t take_marked(struct complaints *all, const struct copy *copy, char **output)
{
	size_t index = 0;
	bool said = false;

	for (; *output && index < copy->count; output++) {
		const char *text = message_of(*output);

		if (strstr(*output, MARK)) {
			index++;
			said = false;
		} else if (text && !said && !strstr(text, "more than once")) {
			complain(all, copy, copy->lines[index], text, true);
			said = true;
		}
	}
	return said ? index + 1 : copy->count;
}

/* Some lines make Slurm exit at once. The lines after such a one get a reading of their own. */
static bool ask_marked(struct copy rest, bool (*read)(const void *), struct complaints *all,
                       struct error *err)
{
	struct pool *pool = rest.conf->pool;
	char *output;

	for (unsigned round = 0; rest.count && round < MOST_READINGS; round++) {
		if (!copy_write(&rest, true, err))
			return false;
		child_ask(pool, read, rest.path, READ_SECONDS, &output);
		size_t done = take_marked(all, &rest, pool_split(pool, output, "\n"));

		rest.lines += done;
		rest.count -= done;
	}
	return true;
}

/* A message about the whole file goes to the line of the longest key that it names. */
static struct statement *line_named(const struct copy *copy, const char *text)
{
	struct statement *best = NULL;

	for (size_t i = 0; i < copy->count; i++) {
		const char *key = copy->lines[i]->pairs->key;

		if (copy->lines[i]->count == 1 &&
		    (strcasestr(text, key) ||
		     (strlen(statement_name(copy->lines[i])) > LONGEST_KEYWORD / 2 &&
		      strstr(text, statement_name(copy->lines[i])))) &&
		    (!best || strlen(key) >= strlen(best->pairs->key)))
			best = copy->lines[i];
	}
	return best;
}

/* Of the messages about a rejected file, the last is the reason. */
static void take_whole(struct complaints *all, const struct copy *copy, char **output,
                       bool rejected)
{
	const char *reason = "it gives no reason";

	for (; *output; output++) {
		const char *text = message_of(*output);

		if (text && rejected)
			reason = text;
		else if (text)
			complain(all, copy, line_named(copy, text), text, false);
	}
	if (rejected)
		complain(all, copy, line_named(copy, reason), reason, true);
}

static bool ask_to_read(struct copy *copy, bool (*read)(const void *), struct complaints *all,
                        struct error *err)
{
	struct pool *pool = copy->conf->pool;
	size_t before = all->count;
	char *plain;

	choose_lines(copy);
	if (!copy->count || !copy_write(copy, false, err))
		return !copy->count;
	bool rejected = !child_ask(pool, read, copy->path, READ_SECONDS, &plain);

	if (rejected && !ask_marked(*copy, read, all, err))
		return false;
	if (all->count == before)
		take_whole(all, copy, pool_split(pool, plain, "\n"), rejected);
	return true;
}

static const char *folder_create(struct pool *pool, struct error *err)
{
	const char *parent = getenv("TMPDIR");
	char *folder = pool_printf(pool, "%s/sguard.XXXXXX", parent && *parent ? parent : P_tmpdir);

	if (mkdtemp(folder))
		return folder;
	error_set(err, "cannot create %s: %m", folder);
	return NULL;
}

bool ask_slurm_to_read(const struct conf *slurm, const struct conf *cgroup,
                       struct complaints *complaints, struct error *err)
{
	const char *folder = folder_create(slurm->pool, err);

	if (!folder)
		return false;
	/* Reading loads no plugin, but wants their folder to exist. */
	struct copy first = { slurm, pool_printf(slurm->pool, "%s/slurm.conf", folder),
		              "PluginDir=/\n", NULL, 0 };
	struct copy second = { cgroup, pool_printf(slurm->pool, "%s/cgroup.conf", folder), "", NULL,
		               0 };
	bool ok = ask_to_read(&first, read_slurm_conf, complaints, err) &&
	          ask_to_read(&second, read_cgroup_conf, complaints, err);

	unlink(first.path);
	unlink(second.path);
	rmdir(folder);
	return ok;
}

bool ask_slurm_queue(const struct conf *slurm, uint32_t *length, struct error *err)
{
	struct pool *pool = slurm->pool;
	const char *folder = folder_create(pool, err);
	char *output = NULL;

	if (!folder)
		return false;
	/* libslurm tries again each second until MessageTimeout runs out. */
	struct copy copy = { slurm, pool_printf(pool, "%s/slurm.conf", folder),
		             "MessageTimeout=1\n", NULL, 0 };

	for (struct statement *line = slurm->first; line; line = line->next)
		if (line->count && !list_has(RECORDS ",MessageTimeout", line->pairs->key))
			*POOL_APPEND(pool, copy.lines, copy.count) = line;
	bool ok = copy_write(&copy, false, err) &&
	          ((child_ask(pool, print_queue_length, copy.path, CONTROLLER_SECONDS, &output) &&
	            (output = strstr(output, MARK))) ||
	           fail(err, "the controller did not answer"));

	if (ok)
		*length = (uint32_t)strtoul(output + strlen(MARK), NULL, 10);
	unlink(copy.path);
	rmdir(folder);
	return ok;
}
