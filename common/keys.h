/* Tables that map the keys of a settings file to the fields of a struct. */
#pragma once

#include <stddef.h>

#include "common/error.h"
#include "common/kv.h"

typedef bool key_parser(const char *value, void *field, struct error *err);

/* A table ends with a row whose name is NULL. */
struct key {
	const char *name;
	key_parser *parse;
	size_t offset;
};

/*
 * Parses a pair into its field of target and returns its row. An unknown key is an error that
 * names the nearest one.
 */
const struct key *key_apply(const struct key *table, const struct kv_pair *pair, void *target,
                            struct error *err);

key_parser key_bool;      /* bool: yes, no, true, false, on, off, 1, 0 */
key_parser key_number;    /* uint32_t */
key_parser key_minutes;   /* uint32_t */
key_parser key_megabytes; /* uint64_t */
key_parser key_text;      /* char *, allocated and sanitized */
key_parser key_path;      /* char *, allocated; must be absolute */
key_parser key_list;      /* char *, allocated, for text_list_has(); repeating the key adds to it */

/* For a key with two named values: sets *is_second, or lists both in err. */
bool key_either(const char *value, const char *first, const char *second, bool *is_second,
                struct error *err);
