#include "common/ranges.h"

#include <stdlib.h>
#include <string.h>

#include "common/arith.h"

bool number_take(const char **text, uint32_t *number)
{
	char *end;

	if (!strspn(*text, DIGITS))
		return false;

	unsigned long long value = strtoull(*text, &end, 10);

	*text = end;
	*number = (uint32_t)value;
	return value <= UINT32_MAX;
}

bool number_take_after(const char **text, char mark, uint32_t *number)
{
	if (**text != mark)
		return false;
	++*text;
	return number_take(text, number);
}

bool stride_take(const char **tasks, struct stride *stride)
{
	if (!number_take(tasks, &stride->from))
		return false;
	if (!number_take_after(tasks, '-', &stride->to))
		stride->to = stride->from;
	if (!number_take_after(tasks, ':', &stride->step) || !stride->step)
		stride->step = 1;
	*tasks += **tasks == ',';
	return true;
}

uint64_t tasks_count(const char *tasks, uint32_t first, uint32_t last)
{
	uint64_t count = 0;

	for (struct stride stride; stride_take(&tasks, &stride);) {
		uint64_t to = smaller(stride.to, last);

		if (to < stride.from || to < first)
			continue;
		count += (to - stride.from) / stride.step + 1;
		if (first > stride.from)
			count -= (first - 1 - stride.from) / stride.step + 1;
	}
	return count;
}
