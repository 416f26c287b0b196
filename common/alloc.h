/* Allocation for the commands: each of these ends the program when memory runs out. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

#define ALLOCATES __attribute__((returns_nonnull))

void alloc_require(bool allocated);
/* Returns its argument, which is what another function allocated. */
void *alloc_check(void *memory) ALLOCATES;

/* Zeroed. */
void *alloc_array(size_t count, size_t size) ALLOCATES;
void *alloc_resize(void *array, size_t count, size_t size) ALLOCATES;
/* As array_grow(). */
void *alloc_grow(void *array, size_t count, size_t size) ALLOCATES;

char *alloc_copy(const char *text) ALLOCATES;
char *alloc_printf(const char *format, ...) __attribute__((format(printf, 1, 2))) ALLOCATES;
char *alloc_vprintf(const char *format, va_list args)
	__attribute__((format(printf, 1, 0))) ALLOCATES;
/* *text is allocated, or NULL. */
void alloc_append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
