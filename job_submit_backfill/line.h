/* One line of a message. What does not fit is cut off. */
#pragma once

#include <stddef.h>

struct line {
	size_t length;
	char text[1024];
};

void line_clear(struct line *line);

/* These take a NULL line, for callers that want a verdict without its reason. */
void line_add(struct line *line, const char *text);
void line_format(struct line *line, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds a word that a user typed, shortened and made harmless. */
void line_add_foreign(struct line *line, const char *text, size_t length);
