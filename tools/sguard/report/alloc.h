/* Allocation for a command that changes nothing, and so can just end when memory does. */
#pragma once

#include <stddef.h>
#include <sys/param.h>

/* Returns its argument, unless that is NULL. */
void *alloc_check(void *memory) __attribute__((returns_nonnull));
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_resize(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
/* As array_grow(). */
void *alloc_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
