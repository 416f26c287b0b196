/* The Key=Value reader's work on one line. Both functions overwrite the text. */
#pragma once

#include "common/kv.h"

/*
 * Returns the next line with its continuations joined and its comments and escapes removed.
 * Moves *text past it and adds the lines taken to *number.
 */
char *kv_next_line(char **text, unsigned *number);

/* Fills pairs, which has KV_MAX_PAIRS places. */
bool kv_split(char *line, bool exact, struct kv_pair *pairs, size_t *count, struct error *err);
