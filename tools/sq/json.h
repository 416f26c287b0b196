/* sq's own kinds of value in JSON. */
#pragma once

#include <time.h>

#include "common/json.h"

void json_null(const char *key);

/* These write null for NO_LIMIT and for time 0. */
void json_hundredths(const char *key, uint64_t hundredths);
void json_time(const char *key, time_t moment);

/* An array of the names in a comma-separated list. */
void json_names(const char *key, const char *list);
