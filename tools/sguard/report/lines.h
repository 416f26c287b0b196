/* The lines of a stream too large to hold: UTF-8 or marked UTF-16, with any line ends. */
#pragma once

#include <stdio.h>

#include "common/error.h"

enum { LINES_MAX_BYTES = 1 << 20 }; /* in one line */

struct lines;

struct lines *lines_create(FILE *file);
void lines_destroy(struct lines *lines);

/* Sets *line, which the caller may overwrite until the next call, or NULL at the end. */
bool lines_next(struct lines *lines, char **line, struct error *err);
