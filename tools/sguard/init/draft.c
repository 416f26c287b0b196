#include "tools/sguard/init/draft.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "common/kv_split.h"

/* A file being copied, line by line. */
struct rewrite {
	struct pool *pool;
	FILE *out;
	const char *text;
	char *scratch; /* a copy, for the reader to overwrite */
	size_t offset;
	unsigned line;
};

void draft_add(struct draft *draft, const char *path, const char *text)
{
	*POOL_APPEND(draft->tree->pool, draft->files, draft->count) =
		(struct draft_file){ tree_normalize(draft->tree->pool, path), text };
}

void draft_omit(struct draft *draft, const char *omission)
{
	*POOL_APPEND(draft->tree->pool, draft->omissions, draft->omission_count) = omission;
}

/* Steps over a line and its continuations, and returns them. */
static const char *take_line(struct rewrite *file)
{
	const char *start = file->text + file->offset;
	char *rest = file->scratch + file->offset;

	kv_next_line(&rest, &file->line);
	file->offset = (size_t)(rest - file->scratch);
	size_t length = (size_t)(file->text + file->offset - start);

	return pool_strndup(file->pool, start, length - (length && start[length - 1] == '\n'));
}

static void copy_before(struct rewrite *file, unsigned line)
{
	while (file->text[file->offset] && file->line < line)
		fprintf(file->out, "%s\n", take_line(file));
}

/* The comment at the end of a line, with the blanks before it. */
static const char *comment_of(const char *lines)
{
	const char *start = strrchr(lines, '\n') ? strrchr(lines, '\n') : lines, *end = start;

	while (*end && *end != '#')
		end += *end == '\\' && end[1] ? 2 : 1;
	while (*end && end > start && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	return end;
}

static void put_statement(struct rewrite *file, const struct statement *statement)
{
	const char *comment = "";

	if (statement->added) {
		copy_before(file, statement->place.line ? statement->place.line + 1 : UINT_MAX);
	} else {
		copy_before(file, statement->place.line);
		if (file->line != statement->place.line)
			return; /* the file is included twice, and this is the second time */
		comment = comment_of(take_line(file));
	}
	if (statement->count)
		fprintf(file->out, "%s%s\n", statement_text(file->pool, statement), comment);
}

static const char *original(const struct draft *draft, const struct conf *conf, const char *path,
                            struct error *err)
{
	if (!conf->exists)
		return conf->template ? conf->template : "";
	char *text = file_read_text(tree_locate(draft->tree, path), KV_MAX_BYTES, err);
	const char *copy = text ? pool_strdup(conf->pool, text) : NULL;

	free(text);
	return copy;
}

static bool add_file(struct draft *draft, const struct conf *conf, const char *path,
                     struct error *err)
{
	struct rewrite file = { .pool = conf->pool,
		                .text = original(draft, conf, path, err),
		                .line = 1 };
	char *text;
	size_t size;

	if (!file.text)
		return false;
	file.scratch = pool_strdup(conf->pool, file.text);
	file.out = open_memstream(&text, &size);
	if (!file.out)
		return fail(err, "cannot rewrite %s: %m", path);
	for (const struct statement *line = conf->first; line; line = line->next)
		if (line->changed && strcmp(line->place.file, path) == 0)
			put_statement(&file, line);
	copy_before(&file, UINT_MAX);
	bool ok = fclose(file.out) == 0 || fail(err, "cannot rewrite %s: %m", path);

	if (ok)
		draft_add(draft, path, pool_strdup(conf->pool, text));
	free(text);
	return ok;
}

static bool has_file(const struct draft *draft, const char *path)
{
	path = tree_normalize(draft->tree->pool, path);
	for (size_t i = 0; i < draft->count; i++)
		if (strcmp(draft->files[i].path, path) == 0)
			return true;
	return false;
}

bool draft_add_conf(struct draft *draft, const struct conf *conf, struct error *err)
{
	const char *last = conf->path;

	if (!conf->exists && !conf->template && !conf->first)
		return true;
	if (!add_file(draft, conf, conf->path, err))
		return false;
	for (const struct statement *line = conf->first; line;
	     last = line->place.file, line = line->next)
		if (line->place.file != last && !has_file(draft, line->place.file) &&
		    !add_file(draft, conf, line->place.file, err))
			return false;
	return true;
}

static bool make_parents(char *path, struct error *err)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(path, 0755) < 0 && errno != EEXIST)
			return fail(err, "cannot create %s: %m", path);
	}
	return true;
}

static bool require_empty(const char *dir, struct error *err)
{
	DIR *folder = opendir(dir);
	const struct dirent *entry;

	if (!folder)
		return fail(err, "cannot write in %s: %m", dir);
	do
		entry = readdir(folder);
	while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
	closedir(folder);
	return !entry || fail(err, "%s is not empty; name a new folder", dir);
}

/* A copy of a file that is kept from other users is kept from them too. */
static bool write_file(const struct draft *draft, const struct draft_file *file, char *path,
                       struct error *err)
{
	struct stat live;
	mode_t mode =
		stat(tree_locate(draft->tree, file->path), &live) == 0 ? live.st_mode & 0644 : 0644;

	if (!make_parents(path, err))
		return false;
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	bool ok = fd >= 0 && dprintf(fd, "%s", file->text) >= 0;

	if (fd >= 0 && close(fd) < 0)
		ok = false;
	return ok || fail(err, "cannot write %s: %m", path);
}

bool draft_write(const struct draft *draft, const char *dir, struct error *err)
{
	if (!make_parents(pool_printf(draft->tree->pool, "%s/", dir), err) ||
	    !require_empty(dir, err))
		return false;
	/* A new file takes its mode to its place, where Slurm's commands must read it. */
	mode_t mask = umask(0);
	bool ok = true;

	for (size_t i = 0; ok && i < draft->count; i++)
		ok = write_file(draft, &draft->files[i],
		                pool_printf(draft->tree->pool, "%s%s", dir, draft->files[i].path),
		                err);
	umask(mask);
	return ok;
}
