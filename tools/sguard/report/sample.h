/* A list of numbers, for its percentiles. Starts zeroed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct sample {
	uint32_t *values;
	size_t count;
};

/* Values above UINT32_MAX count as that. */
void sample_add(struct sample *sample, uint64_t value);
/* The least value that so many percent of the values do not exceed; 0 if there are none. */
uint32_t sample_percentile(const struct sample *sample, unsigned percent);
void sample_release(struct sample *sample);
