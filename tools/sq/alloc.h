/* Allocation for a short-lived program: each of these ends it when memory runs out. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void alloc_check(bool allocated);

/* Zeroed, and never NULL. */
void *alloc_array(size_t count, size_t size) __attribute__((returns_nonnull));
char *alloc_printf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* *text is allocated, or NULL. */
void alloc_append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets text, a char *, from the arguments that follow format in the calling function. */
#define alloc_from_arguments(text, format)                                                         \
	do {                                                                                       \
		va_list args_;                                                                     \
		va_start(args_, format);                                                           \
		alloc_check(vasprintf(&(text), format, args_) >= 0);                               \
		va_end(args_);                                                                     \
	} while (0)
