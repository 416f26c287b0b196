#include "tools/sguard/report/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/text.h"

struct unit_text words_span(double seconds)
{
	static const struct unit {
		double seconds;
		char letter;
	} units[] = { { 86400, 'd' }, { 3600, 'h' }, { 60, 'm' }, { 1, 's' } };
	const struct unit *unit = units;
	struct unit_text out;

	while (unit->letter != 's' && seconds < unit->seconds)
		unit++;
	uint64_t tenths = (uint64_t)(seconds * 10 / unit->seconds + 0.5);

	snprintf(out.text, sizeof(out.text), "%.*f%c", tenths % 10 && tenths < 100,
	         seconds / unit->seconds, unit->letter);
	return out;
}

struct unit_text words_share(double part, double whole)
{
	double percent = whole > 0 ? part * 100 / whole : 0;
	struct unit_text out = { "<0.1%" };

	if (percent > 99 && percent < 100)
		snprintf(out.text, sizeof(out.text), "%.1f%%", MIN(percent, 99.9));
	else if (percent <= 0 || percent >= 0.1)
		snprintf(out.text, sizeof(out.text), "%.*f%%", percent > 0 && percent < 9.95,
		         percent);
	return out;
}

struct unit_text words_amount(double amount)
{
	struct unit_text out;

	snprintf(out.text, sizeof(out.text), "%.*f",
	         amount <= 0 || amount >= 100 ? 0
	         : amount < 1                 ? 2
	                                      : 1,
	         amount);
	return out;
}

const char *words_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

void words_put(const char *text)
{
	char *copy = alloc_copy(text);

	fputs(text_sanitize(copy), stdout);
	free(copy);
}
