#include "tools/sguard/check/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As many as the kernel follows. */
#define MAX_LINKS 40

bool tree_is_live(const struct tree *tree)
{
	return !*tree->root;
}

/* openat2(RESOLVE_IN_ROOT) does this, but RHEL 8 lacks it, and libraries want a name. */
const char *tree_locate(const struct tree *tree, const char *path)
{
	size_t root_length = strlen(tree->root);
	char *done = pool_strdup(tree->pool, tree->root);
	char target[PATH_MAX];
	unsigned links = 0;

	if (tree_is_live(tree))
		return path;
	while (*(path += strspn(path, "/"))) {
		int length = (int)strcspn(path, "/");
		char *next = pool_printf(tree->pool, "%s/%.*s", done, length, path);
		char *last = strrchr(done + root_length, '/');
		ssize_t size;

		if (length == 2 && strncmp(path, "..", 2) == 0) {
			if (last)
				*last = '\0';
		} else if ((size = readlink(next, target, sizeof(target))) > 0) {
			if (++links > MAX_LINKS || strlen(path) > PATH_MAX)
				return "";
			if (target[0] == '/')
				done[root_length] = '\0';
			path = pool_printf(tree->pool, "%.*s%s", (int)size, target, path + length);
			continue;
		} else if (length != 1 || *path != '.') {
			done = next;
		}
		if (strlen(done) > PATH_MAX)
			return "";
		path += length;
	}
	return done;
}

bool tree_has(const struct tree *tree, const char *path)
{
	return access(tree_locate(tree, path), F_OK) == 0;
}

/* Files in /proc and /sys do not know their size. */
static char *read_all(struct pool *pool, int fd)
{
	size_t size = 0, room = 4096;
	char *text = pool_alloc(pool, room + 1);
	ssize_t got;

	while ((got = read(fd, text + size, room - size)) > 0) {
		size += (size_t)got;
		if (size < room)
			continue;
		if (room >= TREE_MAX_FILE) {
			errno = EFBIG;
			return NULL;
		}
		room *= 2;
		text = memcpy(pool_alloc(pool, room + 1), text, size);
	}
	return got < 0 ? NULL : text;
}

char *tree_read(const struct tree *tree, const char *path)
{
	const char *name = tree_locate(tree, path);
	struct stat status;
	char *text;
	int fd;

	if (stat(name, &status) < 0)
		return NULL;
	if (!S_ISREG(status.st_mode)) {
		errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
		return NULL;
	}
	fd = open(name, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	text = read_all(tree->pool, fd);
	close(fd);
	return text;
}

/* The root is a name, not a pattern. */
static const char *glob_quote(struct pool *pool, const char *text)
{
	char *quoted = pool_alloc(pool, 2 * strlen(text) + 1);

	for (char *out = quoted; *text; *out++ = *text++)
		if (strchr("*?[]{}\\", *text))
			*out++ = '\\';
	return quoted;
}

char **tree_glob(const struct tree *tree, const char *pattern)
{
	const char *root = glob_quote(tree->pool, tree->root);
	glob_t found = { 0 };
	char **paths;

	glob(pool_printf(tree->pool, "%s%s", root, pattern), GLOB_BRACE, NULL, &found);
	paths = pool_alloc(tree->pool, (found.gl_pathc + 1) * sizeof(*paths));
	for (size_t i = 0; i < found.gl_pathc; i++)
		paths[i] = pool_strdup(tree->pool, found.gl_pathv[i] + strlen(tree->root));
	globfree(&found);
	return paths;
}

const char *tree_path(const struct tree *tree, const char *name)
{
	size_t length = strlen(tree->root);

	return strncmp(name, tree->root, length) == 0 ? name + length : name;
}

const char *tree_normalize(struct pool *pool, const char *path)
{
	char *plain = pool_alloc(pool, strlen(path) + 2), *end = plain;

	for (char **part = pool_split(pool, path, "/"); *part; part++) {
		if (strcmp(*part, "..") == 0 && end != plain)
			*(end = strrchr(plain, '/')) = '\0';
		else if (strcmp(*part, "..") != 0 && strcmp(*part, ".") != 0)
			end = stpcpy(stpcpy(end, "/"), *part);
	}
	return plain;
}
