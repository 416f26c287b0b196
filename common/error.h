/* Why something failed, as one line that is safe for a terminal or a log. */
#pragma once

#include <stdbool.h>

struct error {
	char text[512];
};

/* Formats like printf, %m included. The arguments may include err->text, to add context. */
void error_set(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* return fail(err, "cannot read %s: %m", path); */
#define fail(err, ...) (error_set((err), __VA_ARGS__), false)
