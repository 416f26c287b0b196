/* Arithmetic on what users ask for, which must neither wrap nor divide by zero. */
#pragma once

#include <stdint.h>

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* A limit of zero is no limit. */
static inline uint64_t capped(uint64_t value, uint64_t limit)
{
	return limit ? smaller(value, limit) : value;
}

static inline uint64_t stated_or(uint64_t value, uint64_t otherwise)
{
	return value ? value : otherwise;
}

static inline uint64_t times(uint64_t a, uint64_t b)
{
	uint64_t product;

	return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t plus(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t divide_down(uint64_t a, uint64_t b)
{
	return b > 1 ? a / b : a;
}

static inline uint64_t divide_up(uint64_t a, uint64_t b)
{
	return b > 1 ? a / b + (a % b != 0) : a;
}

static inline uint32_t narrow(uint64_t value)
{
	return (uint32_t)smaller(value, UINT32_MAX);
}
