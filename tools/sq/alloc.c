#include "tools/sq/alloc.h"

#include <err.h>

void alloc_check(bool allocated)
{
	if (!allocated)
		errx(EXIT_FAILURE, "out of memory");
}

void *alloc_array(size_t count, size_t size)
{
	void *array = calloc(count ? count : 1, size);

	alloc_check(array);
	return array;
}

char *alloc_printf(const char *format, ...)
{
	char *text;

	alloc_from_arguments(text, format);
	return text;
}

void alloc_append(char **text, const char *format, ...)
{
	char *head = *text, *tail;

	alloc_from_arguments(tail, format);
	*text = alloc_printf("%s%s", head ? head : "", tail);
	free(head);
	free(tail);
}
