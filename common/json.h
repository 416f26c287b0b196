/*
 * Writes one JSON document to standard output, for the nesting that libsmartcols cannot express.
 * The key is NULL at the top and inside an array.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void json_open(const char *key, char bracket);
void json_close(char bracket);
/* text is already JSON. */
void json_literal(const char *key, const char *text);
void json_boolean(const char *key, bool value);

/* These write null for NULL, for UINT64_MAX and for NAN. */
void json_string(const char *key, const char *text);
void json_count(const char *key, uint64_t count);
void json_real(const char *key, double value);
