/*
 * Writes one JSON document to standard output, for the nesting that libsmartcols cannot express.
 * The key is NULL at the top and inside an array.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

void json_open(const char *key, char bracket);
void json_close(char bracket);
void json_null(const char *key);
void json_boolean(const char *key, bool value);

/* These write null for NULL, for NO_LIMIT and for time 0. */
void json_string(const char *key, const char *text);
void json_count(const char *key, uint64_t count);
void json_hundredths(const char *key, uint64_t hundredths);
void json_time(const char *key, time_t moment);

/* An array of the names in a comma-separated list. */
void json_names(const char *key, const char *list);
