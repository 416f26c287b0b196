/* A file in slurm.conf's syntax, with its includes, held so that it can be asked and changed. */
#pragma once

#include "common/error.h"
#include "common/kv.h"
#include "tools/sguard/check/tree.h"

/* One line: a setting, or a record such as NodeName with its pairs. */
struct statement {
	struct statement *next;
	struct place place; /* for a new one, the line that it follows; line 0 is the file's end */
	struct kv_pair *pairs;
	size_t count;                     /* 0 for a line that cannot be read, or was removed */
	const char *problem;              /* why it cannot be read */
	const struct statement *defaults; /* what the DEFAULT records before it add up to */
	bool changed, added;
	char **files;            /* what gres_line_files() made of it */
	const void *reported_by; /* the last rule that named this line */
};

struct conf {
	struct pool *pool;
	const char *path;
	bool exists;
	const char *template; /* the text that stands in for a missing file */
	struct statement *first, *last;
};

enum conf_dialect { CONF_SLURMS, CONF_OURS };

/* A missing file reads as TEMPLATE, which may be NULL. */
bool conf_load(struct conf *conf, const struct tree *tree, const char *path, const char *template,
               enum conf_dialect dialect, struct error *err);

/* The last line that starts with KEY, its value, and its place or else the file's. */
struct statement *conf_find(const struct conf *conf, const char *key);
const char *conf_get(const struct conf *conf, const char *key);
struct place conf_place(const struct conf *conf, const char *key);
/* Whether some line or Include could not be read, and so may define anything. */
bool conf_is_partial(const struct conf *conf);
void conf_set(struct conf *conf, const char *key, const char *value);
/* Starts a new line after AFTER, or at the end of the main file if that is NULL. */
struct statement *conf_add(struct conf *conf, struct statement *after, const char *key,
                           const char *value);

/* The next line after AFTER that starts with KIND and is not a DEFAULT record. */
struct statement *conf_next(const struct conf *conf, const struct statement *after,
                            const char *kind);
/* NOLINTBEGIN(bugprone-macro-parentheses): record is declared */
#define CONF_EACH(record, conf, kind)                                                              \
	for (struct statement *record = NULL; ((record) = conf_next(conf, record, kind));)
/* NOLINTEND(bugprone-macro-parentheses) */

bool statement_is(const struct statement *statement, const char *key);
const char *statement_name(const struct statement *statement);
/* These look at the DEFAULT records too. A number that is missing or malformed is 0. */
const char *statement_get(const struct statement *statement, const char *key);
unsigned long long statement_number(const struct statement *statement, const char *key);
void statement_set(struct pool *pool, struct statement *statement, const char *key,
                   const char *value);
void statement_remove(struct statement *statement);
/* As one line that reads back the same. */
const char *statement_text(struct pool *pool, const struct statement *statement);
