#include "common/kv.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/file.h"
#include "common/kv_split.h"

struct reading {
	const struct kv_reader *reader;
	const char *top;   /* relative Includes are beside this file, however deep they are */
	char cluster[128]; /* for %c */
	size_t bytes;
	unsigned files, depth;
	struct kv_pair pairs[KV_MAX_PAIRS];
};

static bool parse(struct reading *reading, char *text, const char *path, struct error *err);

const char *kv_get(const struct kv_line *line, const char *key)
{
	for (size_t i = line->count; i-- > 0;)
		if (strcasecmp(line->pairs[i].key, key) == 0)
			return line->pairs[i].value;
	return NULL;
}

static char *load(const struct kv_reader *reader, const char *path, struct error *err)
{
	if (reader->on_file)
		reader->on_file(path, reader->context);
	return file_read_text(path, KV_MAX_BYTES, err);
}

/* Returns the file that an Include line names, or NULL for any other line. */
static char *include_name(char *line, bool exact)
{
	static const char word[] = "include";

	if (!exact)
		line += strspn(line, " \t");
	if (strncasecmp(line, word, strlen(word)) != 0 ||
	    !isblank((unsigned char)line[strlen(word)]))
		return NULL;
	line += strlen(word);
	line += strspn(line, " \t");
	for (char *end = strchr(line, '\0'); end > line && isspace((unsigned char)end[-1]);)
		*--end = '\0';
	return line;
}

static bool include_path(const struct reading *reading, const char *name, char *path,
                         struct error *err)
{
	const char *slash = strrchr(reading->top, '/'), *root = reading->reader->root;
	int length = *name == '/'
	                     ? snprintf(path, PATH_MAX, "%s", root ? root : "")
	                     : snprintf(path, PATH_MAX, "%.*s",
	                                slash ? (int)(slash + 1 - reading->top) : 0, reading->top);

	for (; *name && length < PATH_MAX; name++) {
		bool cluster = strncmp(name, "%c", 2) == 0;

		if (cluster && !*reading->cluster)
			return fail(err, "Include has %%c, but no ClusterName comes before it");
		length += snprintf(path + length, (size_t)(PATH_MAX - length), "%.*s",
		                   cluster ? INT_MAX : 1, cluster ? reading->cluster : name);
		name += cluster;
	}
	return length < PATH_MAX || fail(err, "the Include path is too long");
}

static char *load_include(struct reading *reading, const char *name, char *path, struct error *err)
{
	if (reading->depth == KV_MAX_DEPTH)
		error_set(err, "Includes nest deeper than %d; does a file include itself?",
		          KV_MAX_DEPTH);
	else if (++reading->files > KV_MAX_FILES)
		error_set(err, "more than %d files are included", KV_MAX_FILES);
	else if (reading->bytes > KV_MAX_BYTES)
		error_set(err, "the included files are over the limit of %d MiB",
		          KV_MAX_BYTES >> 20);
	else if (strchr(name, '*'))
		error_set(err, "Include takes one file, not a pattern: '%s'", name);
	else if (include_path(reading, name, path, err))
		return load(reading->reader, path, err);
	return NULL;
}

static bool locate(const struct kv_line *line, struct error *err)
{
	return fail(err, "%s:%u: %s", line->file, line->number, err->text);
}

static bool bad_line(const struct kv_reader *reader, struct kv_line *line, struct error *err)
{
	if (!reader->on_error)
		return locate(line, err);
	line->count = 0;
	reader->on_error(line, err->text, reader->context);
	return true;
}

static bool include(struct reading *reading, const char *name, struct kv_line *line,
                    struct error *err)
{
	char path[PATH_MAX];
	char *text = load_include(reading, name, path, err);

	if (!text)
		return bad_line(reading->reader, line, err);
	reading->depth++;
	bool ok = parse(reading, text, path, err);

	reading->depth--;
	free(text);
	return ok;
}

static bool visit(struct reading *reading, char *text, struct kv_line *line, struct error *err)
{
	const struct kv_reader *reader = reading->reader;

	if (!kv_split(text, reader->exact, reading->pairs, &line->count, err))
		return bad_line(reader, line, err);
	if (line->count == 0)
		return true;
	const char *cluster = kv_get(line, "ClusterName");

	if (cluster) {
		snprintf(reading->cluster, sizeof(reading->cluster), "%s", cluster);
		for (char *c = reading->cluster; *c; c++)
			*c = (char)tolower((unsigned char)*c);
	}
	return reader->on_line(line, reader->context, err) || locate(line, err);
}

static bool parse(struct reading *reading, char *text, const char *path, struct error *err)
{
	reading->bytes += strlen(text);
	for (unsigned number = 1; *text;) {
		struct kv_line line = { .file = path, .number = number, .pairs = reading->pairs };
		char *joined = kv_next_line(&text, &number);
		const char *name = include_name(joined, reading->reader->exact);

		if (!(name ? include(reading, name, &line, err)
		           : visit(reading, joined, &line, err)))
			return false;
	}
	return true;
}

bool kv_parse(char *text, const char *path, const struct kv_reader *reader, struct error *err)
{
	struct reading reading = { .reader = reader, .top = path };

	return parse(&reading, text, path, err);
}

bool kv_read(const char *path, const struct kv_reader *reader, struct error *err)
{
	char *text = load(reader, path, err);

	if (!text)
		return false;
	bool ok = kv_parse(text, path, reader, err);

	free(text);
	errno = EINVAL;
	return ok;
}
