/*
 * Slurm gets a copy of each file with the includes in place: on a missing one it would wait for
 * a minute, and it knows nothing of --root. Its messages give no line for an unknown key or a bad
 * value, so a file that it rejects is read again with a mark after each line, which it quotes.
 */
#include "tools/sguard/check/ask_slurm.h"

#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/sguard/check/child.h"
#include "tools/sguard/check/sample.h"
#include "tools/sguard/check/words.h"

/* libslurm exports these but does not declare them. */
int slurm_conf_init(const char *file_name);
int slurm_cgroup_conf_init(void);
/* How libslurm tells that it is in a daemon: older releases by a name, newer ones by a bit. */
extern char *slurm_prog_name __attribute__((weak));
extern uint32_t slurm_daemon __attribute__((weak));
enum { DAEMON_SLURMCTLD = 1 << 3 };

enum { READ_SECONDS = 30, CONTROLLER_SECONDS = 2, MOST_READINGS = 10, SHORTEST_QUOTE = 6 };

#define MARK "@sguard@"
#define UNKNOWN_KEY "unrecognized key: "
#define ABOUT_NODES "NodeNames="

struct copy {
	const struct conf *conf;
	const char *path;
	const char *prelude; /* lines of our own */
	struct statement **lines;
	size_t count;
};

/* The parser keeps many of its objections for the daemons. */
static bool read_slurm_conf(const void *path)
{
	static char name[] = "slurmctld";

	if (&slurm_prog_name)
		slurm_prog_name = name;
	if (&slurm_daemon)
		slurm_daemon = DAEMON_SLURMCTLD;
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
	    strstr(text, "Could not open/read/parse") || strstr(text, "please ignore error"))
		return NULL;
	text += strlen("error: ");
	return *text == '_' && strstr(text, ": ") ? strstr(text, ": ") + 2 : text;
}

/* The messages that cannot be why a file was rejected. */
static bool is_tolerated(const char *text)
{
	return strstr(text, ABOUT_NODES) == text || strstr(text, "more than once") ||
	       strstr(text, "is defunct") || strstr(text, "option ignored");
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
		} else if (text && !said && !is_tolerated(text)) {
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

static struct statement *record_named(const struct copy *copy, const char *text)
{
	const char *name = pool_strndup(copy->conf->pool, text, strcspn(text, " "));

	for (size_t i = 0; i < copy->count; i++)
		if (word_is(statement_name(copy->lines[i]), name) &&
		    statement_is(copy->lines[i], "NodeName"))
			return copy->lines[i];
	return NULL;
}

/* A message about the whole file goes to the line of the longest key that it names. */
static struct statement *line_named(const struct copy *copy, const char *text)
{
	struct statement *best = NULL;

	if (strstr(text, ABOUT_NODES) == text)
		return record_named(copy, text + strlen(ABOUT_NODES));
	for (size_t i = 0; i < copy->count; i++) {
		const char *key = copy->lines[i]->pairs->key;

		if (copy->lines[i]->count == 1 &&
		    (strcasestr(text, key) ||
		     (strlen(statement_name(copy->lines[i])) >= SHORTEST_QUOTE &&
		      strstr(text, statement_name(copy->lines[i])))) &&
		    (!best || strlen(key) >= strlen(best->pairs->key)))
			best = copy->lines[i];
	}
	return best;
}

/* Of the messages about a rejected file, the last is the reason. */
static void take_whole(struct complaints *all, const struct copy *copy, char **output,
                       bool rejected, bool explained)
{
	const char *reason = "it gives no reason";

	for (; *output; output++) {
		const char *text = message_of(*output);

		if (text && rejected && !is_tolerated(text))
			reason = text;
		else if (text)
			complain(all, copy, line_named(copy, text), text, false);
	}
	if (rejected && !explained)
		complain(all, copy, line_named(copy, reason), reason, true);
}

static bool ask_to_read(struct copy *copy, bool (*read)(const void *), struct complaints *all,
                        struct error *err)
{
	struct pool *pool = copy->conf->pool;
	size_t before = all->count;
	char *plain;

	copy->lines = sample_lines(copy->conf, &copy->count);
	if (!copy->count || !copy_write(copy, false, err))
		return !copy->count;
	bool rejected = !child_ask(pool, read, copy->path, READ_SECONDS, &plain);

	if (rejected && !ask_marked(*copy, read, all, err))
		return false;
	take_whole(all, copy, pool_split(pool, plain, "\n"), rejected, all->count > before);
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
