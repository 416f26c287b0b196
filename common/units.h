/* Numbers, durations and memory sizes, spelt as Slurm spells them. */
#pragma once

#include <stdint.h>

#include "common/error.h"

/* The same value as Slurm's INFINITE. */
#define MINUTES_UNLIMITED UINT32_MAX

/* Returned by value, so that a call can stand in an argument list: minutes_format(90).text */
struct unit_text {
	char text[32];
};

/* Decimal digits alone. */
bool number_parse(const char *text, uint64_t max, uint64_t *number, struct error *err);

/* M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. */
bool seconds_parse(const char *text, double *seconds);

/* The same, INFINITE or UNLIMITED. Seconds round up, as in Slurm. */
bool minutes_parse(const char *text, uint32_t *minutes, struct error *err);

/* "00:30:00", "1-12:00:00" or "UNLIMITED": every Slurm command reads these. */
struct unit_text minutes_format(uint32_t minutes);

/* Megabytes, or a number with K, M, G or T in any case, then B or iB if wanted. Rounds up. */
bool megabytes_parse(const char *text, uint64_t *megabytes, struct error *err);

/* In the largest unit that loses nothing: "4G", "1500M". */
struct unit_text megabytes_format(uint64_t megabytes);
