#include "common/alloc.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

#include "common/array.h"

void alloc_require(bool allocated)
{
	if (!allocated)
		errx(2, "out of memory");
}

void *alloc_check(void *memory)
{
	alloc_require(memory);
	return memory;
}

void *alloc_array(size_t count, size_t size)
{
	return alloc_check(calloc(count ? count : 1, size));
}

void *alloc_resize(void *array, size_t count, size_t size)
{
	return alloc_check(reallocarray(array, count ? count : 1, size));
}

void *alloc_grow(void *array, size_t count, size_t size)
{
	return alloc_check(array_grow(array, count, size));
}

char *alloc_copy(const char *text)
{
	return alloc_check(strdup(text));
}

char *alloc_vprintf(const char *format, va_list args)
{
	char *text;

	alloc_require(vasprintf(&text, format, args) >= 0);
	return text;
}

char *alloc_printf(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = alloc_vprintf(format, args);

	va_end(args);
	return text;
}

void alloc_append(char **text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *head = *text, *tail = alloc_vprintf(format, args);

	va_end(args);
	*text = alloc_printf("%s%s", head ? head : "", tail);
	free(head);
	free(tail);
}
