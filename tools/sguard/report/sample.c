#include "tools/sguard/report/sample.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/alloc.h"

void sample_add(struct sample *sample, uint64_t value)
{
	sample->values = alloc_grow(sample->values, sample->count, sizeof(*sample->values));
	sample->values[sample->count++] = (uint32_t)MIN(value, UINT32_MAX);
}

/* Finds it a byte at a time, the highest first: four passes whatever the values are. */
uint32_t sample_percentile(const struct sample *sample, unsigned percent)
{
	size_t rank = (sample->count * percent + 99) / 100;
	uint64_t found = 0;

	for (int shift = 24; shift >= 0; shift -= 8) {
		size_t counts[256] = { 0 };
		unsigned byte = 0;

		for (size_t i = 0; i < sample->count; i++)
			if ((uint64_t)sample->values[i] >> shift >> 8 == found)
				counts[sample->values[i] >> shift & 0xff]++;
		while (rank > counts[byte])
			rank -= counts[byte++];
		found = found << 8 | byte;
	}
	return (uint32_t)found;
}

void sample_release(struct sample *sample)
{
	free(sample->values);
	*sample = (struct sample){ 0 };
}
