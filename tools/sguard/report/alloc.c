#include "tools/sguard/report/alloc.h"

#include <err.h>
#include <stdlib.h>

#include "common/array.h"

void *alloc_check(void *memory)
{
	if (!memory)
		errx(2, "out of memory");
	return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
	return alloc_check(calloc(MAX(count, 1), size));
}

void *alloc_resize(void *array, size_t count, size_t size)
{
	return alloc_check(reallocarray(array, MAX(count, 1), size));
}

void *alloc_grow(void *array, size_t count, size_t size)
{
	return alloc_check(array_grow(array, count, size));
}
