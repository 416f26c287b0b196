/*
 * The reader of slurm.conf's Key=Value syntax: comments, escapes, continued lines, quotes and
 * Include. It keeps no state, so threads may call it at once.
 */
#pragma once

#include <stddef.h>

#include "common/error.h"

/* Limits on one read, included files counted in. */
enum { KV_MAX_BYTES = 16 << 20, KV_MAX_FILES = 1024, KV_MAX_DEPTH = 8, KV_MAX_PAIRS = 256 };

struct kv_pair {
	const char *key;
	const char *value; /* without quotes or escapes; may be empty */
	char operation;    /* '+' in Key+=Value, likewise '-', '*' and '/'; otherwise 0 */
};

/* One line with its continuations. Its strings last only as long as the callback. */
struct kv_line {
	const char *file;
	unsigned number;
	const struct kv_pair *pairs;
	size_t count; /* at least 1, except in on_error */
};

struct kv_reader {
	/* Required. Returning false stops the read; the reader adds "FILE:LINE: " to err. */
	bool (*on_line)(const struct kv_line *line, void *context, struct error *err);
	/* If set, a bad line or Include comes here and the read goes on. */
	void (*on_error)(const struct kv_line *line, const char *cause, void *context);
	/* If set, learns of each file just before it is opened, whether or not it exists. */
	void (*on_file)(const char *path, void *context);
	void *context;
	/* If set, is put before absolute Include paths, to read a copied tree. */
	const char *root;
	/*
	 * Slurm's own files get Slurm's reading. Ours also accept what people type: an indented
	 * Include, blanks after commas, and no-break or full-width blanks and punctuation.
	 */
	bool exact;
};

/* On failure errno is ENOENT only if path itself is missing. */
bool kv_read(const char *path, const struct kv_reader *reader, struct error *err);

/* Reads text, which it overwrites, as if it were the file at path. */
bool kv_parse(char *text, const char *path, const struct kv_reader *reader, struct error *err);

/* The line's last value for a key in any case, or NULL. */
const char *kv_get(const struct kv_line *line, const char *key);
