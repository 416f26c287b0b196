/* A machine's files, under / or in a copy. Every PATH is as that machine would spell it. */
#pragma once

#include <stdbool.h>

#include "common/pool.h"

#define TREE_MAX_FILE (16 << 20)

struct tree {
	struct pool *pool;
	const char *root; /* no trailing slash; empty for this machine */
};

/* A line of a file. Line 0 stands for the file as a whole. */
struct place {
	const char *file;
	unsigned line;
};

bool tree_is_live(const struct tree *tree);
/* Returns the name to open. Symbolic links are followed as if the tree's root were /. */
const char *tree_locate(const struct tree *tree, const char *path);
bool tree_has(const struct tree *tree, const char *path);
/* Returns the text of a regular file, or NULL with errno set. */
char *tree_read(const struct tree *tree, const char *path);
/* Returns the paths that match, sorted and NULL-terminated. Braces give alternatives. */
char **tree_glob(const struct tree *tree, const char *pattern);
/* Undoes tree_locate(), for a name that a library has handed back. */
const char *tree_path(const struct tree *tree, const char *name);
/* Returns an absolute path without "." and "..", so that it stays below whatever precedes it. */
const char *tree_normalize(struct pool *pool, const char *path);
