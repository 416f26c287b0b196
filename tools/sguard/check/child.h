/* For library calls that may exit, print or stall. */
#pragma once

#include <stdbool.h>

#include "common/pool.h"

/*
 * Runs ASK in a child that is killed after SECONDS, and sets *OUTPUT to all that it printed.
 * Returns whether ASK came back with true.
 */
bool child_ask(struct pool *pool, bool (*ask)(const void *subject), const void *subject,
               unsigned seconds, char **output);
