#include "tools/sguard/report/cells.h"

#include <stdlib.h>
#include <string.h>

#include "common/units.h"
#include "tools/sguard/report/history.h"

#define DIGITS "0123456789"

enum { COUNT_MAX = 1 << 24 };

/* The quote that closes a cell, or NULL. sacct itself never quotes, and a job name may. */
static char *closing_quote(char *open, char delimiter)
{
	char *quote = strchr(open + 1, '"');

	while (quote && quote[1] == '"')
		quote = strchr(quote + 2, '"');
	if (!quote)
		return NULL;
	char after = quote[1 + strspn(quote + 1, " ")];

	return !after || after == delimiter ? quote : NULL;
}

size_t cells_split(char *line, char delimiter, char **cells, size_t max)
{
	char *last = delimiter == '|' && *line == '"' ? closing_quote(line, delimiter) : NULL;
	size_t count = 0;

	/* A spreadsheet that held each row in one cell quotes those with a comma. */
	if (last && !last[1]) {
		*last = '\0';
		line++;
	}
	for (bool more = true; more; count++) {
		while (*line == ' ')
			line++;
		char *quote = *line == '"' ? closing_quote(line, delimiter) : NULL;
		char *start = line + (quote != NULL);
		char *stop = strchrnul(quote ? quote : line, delimiter);
		char *end = quote ? quote : stop;

		more = *stop != '\0';
		while (end > start && end[-1] == ' ')
			end--;
		*end = '\0';
		if (count < max)
			cells[count] = start;
		line = stop + 1;
	}
	return count;
}

/* The length of a mark between groups of digits at text, or 0. */
static size_t group_mark(const char *text)
{
	size_t length = *text && strchr(",.' ", *text)          ? 1
	                : strncmp(text, "\xc2\xa0", 2) == 0     ? 2
	                : strncmp(text, "\xe2\x80\xaf", 3) == 0 ? 3
	                                                        : 0;

	if (!length || strspn(text + length, DIGITS) != 3)
		return 0;
	/* 1.500G and 1.500E+09 have a fraction; the numbers that sacct prints bare never do. */
	return text[length + 3] >= 'A' && text[length + 3] <= 'z' ? 0 : length;
}

/* Reads a number and scales it by its K, M, G, T or P, or else by bare. */
static bool take_amount(const char *text, double bare, double *amount)
{
	static const char units[] = "KMGTP";
	const char *start = text;
	char *end;

	*amount = 0;
	do {
		for (; *text >= '0' && *text <= '9'; text++)
			*amount = *amount * 10 + (*text - '0');
		if (text == start)
			return false;
	} while (group_mark(text) && (text += group_mark(text)));
	if (*text == '.' || *text == ',') {
		double weight = 1;

		for (text++; *text >= '0' && *text <= '9'; text++)
			*amount += (*text - '0') * (weight /= 10);
	}
	if ((*text == 'E' || *text == 'e') && text[1] == '+') {
		unsigned long exponent = strtoul(text + 2, &end, 10);

		for (text = end; exponent && exponent < 30; exponent--)
			*amount *= 10;
		if (exponent)
			return false;
	}
	const char *unit = *text ? strchr(units, *text & ~0x20) : NULL;

	*amount *= unit ? (double)(UINT64_C(1024) << 10 * (unit - units)) : bare;
	return !text[unit != NULL];
}

bool cell_count(const char *text, uint32_t *count, struct error *err)
{
	double amount;

	if (!take_amount(text, 1, &amount))
		return fail(err, "'%.40s' is not a number", text);
	if (amount > COUNT_MAX)
		return fail(err, "%.40s is above the limit of %d", text, COUNT_MAX);
	*count = (uint32_t)(amount + 0.5);
	return true;
}

bool cell_megabytes(const char *text, double bare_bytes, uint32_t *megabytes, struct error *err)
{
	double amount;

	if (!take_amount(text, bare_bytes, &amount))
		return fail(err, "'%.40s' is not a size", text);
	amount /= 1 << 20;
	if (amount > INT32_MAX)
		return fail(err, "the size %.40s is too large", text);
	*megabytes = (uint32_t)amount;
	*megabytes += *megabytes < amount;
	return true;
}

bool cell_meridiem(const char *suffix, unsigned hour, int *shift)
{
	suffix += strspn(suffix, " \xe2\x80\xaf");
	bool morning = strcasecmp(suffix, "AM") == 0;

	*shift = (morning ? 0 : 12) - (hour == 12 ? 12 : 0);
	return hour >= 1 && hour <= 12 && (morning || strcasecmp(suffix, "PM") == 0);
}

/* A spreadsheet takes 00:30:00 for a time of day, and may save it as 12:30:00 AM. */
static bool take_duration(const char *text, double *seconds)
{
	size_t length = strspn(text, DIGITS ":-");
	char clock[32];
	int shift;

	if (!text[length])
		return seconds_parse(text, seconds);
	if (length >= sizeof(clock))
		return false;
	*(char *)mempcpy(clock, text, length) = '\0';
	if (!seconds_parse(clock, seconds) || *seconds >= 86400 ||
	    !cell_meridiem(text + length, (unsigned)*seconds / 3600, &shift))
		return false;
	*seconds += shift * 3600;
	return true;
}

bool cell_seconds(const char *text, double bare_seconds, uint32_t *seconds, struct error *err)
{
	double amount;

	if (strpbrk(text, ":-") ? !take_duration(text, &amount)
	                        : !take_amount(text, bare_seconds, &amount))
		return fail(err, "'%.40s' is not a duration such as 1-02:30:00", text);
	if (amount > HISTORY_MAX_SECONDS)
		return fail(err, "%.40s is longer than ten years", text);
	*seconds = (uint32_t)amount;
	return amount == *seconds || fail(err, "'%.40s' is not a duration such as 02:30:00", text);
}
