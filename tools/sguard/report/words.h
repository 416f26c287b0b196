/* Figures as a person would read them out. */
#pragma once

#include <stddef.h>

#include "common/units.h"

/* In the largest unit that leaves a digit before the point: "45s", "15m", "3.5h", "2d". */
struct unit_text words_span(double seconds);
/* "0%", "0.2%", "37%"; never 0% or 100% by rounding. */
struct unit_text words_share(double part, double whole);
/* "0.02", "3.5", "1200". */
struct unit_text words_amount(double amount);
/* "s", unless there is one. */
const char *words_plural(size_t count);
/* Prints text that someone else wrote. */
void words_put(const char *text);
