#include "common/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/array.h"

/* Slurm counts a time limit's seconds in an int. */
enum { SECONDS_MAX = INT32_MAX };
#define MEGABYTES_MAX (UINT64_C(1) << 40)

/* Takes one or more digits from *text. The number saturates, so callers only test a maximum. */
static bool take_digits(const char **text, uint64_t *number)
{
	const char *start = *text;

	for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
		if (__builtin_mul_overflow(*number, 10U, number) ||
		    __builtin_add_overflow(*number, (unsigned)(**text - '0'), number))
			*number = UINT64_MAX;
	return *text > start;
}

bool number_parse(const char *text, uint64_t max, uint64_t *number, struct error *err)
{
	const char *rest = text;

	if (!take_digits(&rest, number) || *rest)
		return fail(err, "'%.40s' is not a whole number", text);
	return *number <= max || fail(err, "%.40s is above the limit of %" PRIu64, text, max);
}

bool seconds_parse(const char *text, double *seconds)
{
	static const unsigned field_seconds[] = { 86400, 3600, 60, 1 };
	uint64_t fields[ARRAY_SIZE(field_seconds)];
	bool days = strchr(text, '-') != NULL;
	size_t count = 0;

	for (;; text++) {
		if (count == (days ? 4 : 3) || !take_digits(&text, &fields[count++]))
			return false;
		if (!*text)
			break;
		if (*text != (days && count == 1 ? '-' : ':'))
			return false;
	}
	const unsigned *scale = field_seconds + (days ? 0 : count == 3 ? 1 : 2);

	*seconds = 0;
	for (size_t i = 0; i < count; i++)
		*seconds += (double)fields[i] * scale[i];
	return true;
}

bool minutes_parse(const char *text, uint32_t *minutes, struct error *err)
{
	double seconds;

	if (strcasecmp(text, "INFINITE") == 0 || strcasecmp(text, "UNLIMITED") == 0 ||
	    strcmp(text, "-1") == 0) {
		*minutes = MINUTES_UNLIMITED;
		return true;
	}
	if (!seconds_parse(text, &seconds))
		return fail(err, "'%.40s' is not a time; write minutes, H:M:S or D-H:M:S", text);
	if (seconds > SECONDS_MAX)
		return fail(err, "the time %.40s is too long; write UNLIMITED", text);
	*minutes = ((uint32_t)seconds + 59) / 60;
	return true;
}

/* Every submission formats a time and a size, and printf would take longer than the rules do. */
static char *put_number(char *out, uint64_t number, size_t width, char after)
{
	size_t length = 1;

	for (uint64_t rest = number; rest >= 10 || length < width; rest /= 10)
		length++;
	for (size_t i = length; i-- > 0; number /= 10)
		out[i] = (char)('0' + number % 10);
	out[length] = after;
	return out + length + 1;
}

struct unit_text minutes_format(uint32_t minutes)
{
	struct unit_text out = { "" };
	char *end = out.text;

	if (minutes == MINUTES_UNLIMITED)
		return (struct unit_text){ "UNLIMITED" };
	if (minutes >= 1440)
		end = put_number(end, minutes / 1440, 1, '-');
	end = put_number(end, minutes / 60 % 24, 2, ':');
	put_number(put_number(end, minutes % 60, 2, ':'), 0, 2, '\0');
	return out;
}

/* The kilobytes in a unit, or 0 if it is none. */
static uint64_t unit_kilobytes(const char *unit)
{
	static const char letters[] = "KMGT";

	if (!*unit)
		return 1024;
	const char *letter = strchr(letters, toupper((unsigned char)*unit));

	if (!letter ||
	    (unit[1] && strcasecmp(unit + 1, "B") != 0 && strcasecmp(unit + 1, "iB") != 0))
		return 0;
	return UINT64_C(1) << 10 * (letter - letters);
}

bool megabytes_parse(const char *text, uint64_t *megabytes, struct error *err)
{
	const char *rest = text;
	uint64_t whole, fraction = 0, divisor = 1;
	bool ok = take_digits(&rest, &whole);

	if (ok && *rest == '.') {
		const char *start = ++rest;

		/* Without a unit, 4.000 could be four thousand. */
		ok = take_digits(&rest, &fraction) && rest - start <= 6 && *rest;
		for (; ok && start < rest; start++)
			divisor *= 10;
	}
	uint64_t unit = unit_kilobytes(rest);

	if (!ok || !unit)
		return fail(err, "'%.40s' is not a size; write it like 500M or 4G", text);
	if (whole > MEGABYTES_MAX * 1024 / unit)
		return fail(err, "the size %.40s is too large", text);
	*megabytes = (whole * unit + (fraction * unit + divisor - 1) / divisor + 1023) / 1024;
	return true;
}

struct unit_text megabytes_format(uint64_t megabytes)
{
	struct unit_text out = { "" };
	const char *unit = "MGT";

	for (; unit[1] && megabytes && megabytes % 1024 == 0; unit++)
		megabytes /= 1024;
	put_number(out.text, megabytes, 1, *unit);
	return out;
}
