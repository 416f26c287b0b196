#include "tools/sguard/report/stamps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/array.h"
#include "tools/sguard/report/cells.h"
#include "tools/sguard/report/history.h"

enum { DAY = 86400 };

/* A stamp above this holds the year, two numbers of five bits and the time of day. */
#define UNDECIDED (INT64_C(1) << 50)

struct date {
	unsigned year, month, day;
};

/* timegm() takes a lock and ten times as long, and there are millions of these. */
static int64_t days_since_1970(struct date date)
{
	static const unsigned before[] = { 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334 };
	unsigned leap_year = date.year - (date.month <= 2);

	return (int64_t)date.year * 365 + leap_year / 4 - leap_year / 100 + leap_year / 400 +
	       before[date.month - 1] + date.day - 719528;
}

static bool is_date(struct date date)
{
	struct date next = { date.year + date.month / 12, date.month % 12 + 1, 1 };

	return date.year >= 1970 && date.year < 3000 && date.month >= 1 && date.month <= 12 &&
	       date.day >= 1 && days_since_1970(date) < days_since_1970(next);
}

/* Takes up to three short numbers with a mark between them, and returns how many. */
static unsigned take_numbers(const char **text, char mark, unsigned numbers[3])
{
	for (unsigned count = 0;; ++*text) {
		const char *start = *text;

		for (; **text >= '0' && **text <= '9' && *text - start < 4; ++*text)
			numbers[count] = numbers[count] * 10 + (unsigned)(**text - '0');
		if (*text == start)
			return 0;
		if (++count == 3 || **text != mark)
			return count;
	}
}

static bool take_clock(const char *text, int64_t *seconds)
{
	unsigned clock[3] = { 0 };
	int shift = 0;

	text += strspn(text, "T, ");
	if (take_numbers(&text, ':', clock) < 2 || clock[0] > 23 || clock[1] > 59 || clock[2] > 60)
		return false;
	if (*text == '.')
		text += 1 + strspn(text + 1, "0123456789");
	if (*text && strcmp(text, "Z") != 0 && !cell_meridiem(text, clock[0], &shift))
		return false;
	*seconds = ((int64_t)clock[0] + shift) * 3600 + (int64_t)clock[1] * 60 + clock[2];
	return true;
}

static bool take_stamp(struct stamps *stamps, const char *text, int64_t *stamp)
{
	size_t digits = strspn(text, "0123456789");
	char mark = text[digits];
	unsigned part[3] = { 0 };
	int64_t clock;

	if (!mark) {
		for (*stamp = 0; *text && digits <= 11; text++)
			*stamp = *stamp * 10 + (*text - '0');
		return digits >= 9 && digits <= 11;
	}
	if (!strchr("-/.", mark) || take_numbers(&text, mark, part) != 3 ||
	    !take_clock(text, &clock))
		return false;
	unsigned year = part[2] < 100 ? part[2] + 2000 : part[2];
	struct date date = digits == 4 ? (struct date){ part[0], part[1], part[2] }
	                               : (struct date){ year, part[1], part[0] };

	if (digits == 4 || mark == '.') {
		*stamp = is_date(date) ? days_since_1970(date) * DAY + clock : -1;
		return *stamp >= 0;
	}
	bool day_first = !stamps->month_first && is_date(date);
	bool month_first = !stamps->day_first && is_date((struct date){ year, part[0], part[1] });

	stamps->day_first |= day_first && !month_first;
	stamps->month_first |= month_first && !day_first;
	*stamp = UNDECIDED + (int64_t)(year << 10 | part[0] << 5 | part[1]) * DAY + clock;
	return day_first || month_first;
}

/* A spreadsheet's own count of days, which was 25569 when 1970 began. */
static bool take_serial(const char *text, int64_t *stamp)
{
	char *end;
	double days = strtod(text, &end);

	if (*end || !(days >= 30000 && days < 80000))
		return false;
	*stamp = (int64_t)((days - 25569) * DAY + 0.5);
	return true;
}

static bool take_named_month(const char *text, int64_t *stamp)
{
	static const char *const formats[] = { "%d %b %Y", "%d-%b-%y", "%d-%b-%Y", "%b %d, %Y" };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct tm parts = { 0 };
		const char *rest = strptime(text, formats[i], &parts);
		struct date date = { (unsigned)parts.tm_year + 1900, (unsigned)parts.tm_mon + 1,
			             (unsigned)parts.tm_mday };

		if (rest && strchr(" ,", *rest) && is_date(date) && take_clock(rest, stamp)) {
			*stamp += days_since_1970(date) * DAY;
			return true;
		}
	}
	return false;
}

bool stamps_parse(struct stamps *stamps, const char *text, int64_t *stamp, struct error *err)
{
	if (take_stamp(stamps, text, stamp) || take_serial(text, stamp) ||
	    take_named_month(text, stamp)) {
		if (*stamp >= UNDECIDED && !*stamps->undecided)
			snprintf(stamps->undecided, sizeof(stamps->undecided), "%s", text);
		return true;
	}
	*stamp = TIME_UNKNOWN;
	return !*text || strcasecmp(text, "None") == 0 || strcasecmp(text, "Unknown") == 0 ||
	       fail(err, "'%.40s' is not a date and time such as 2024-01-31T14:05:00", text);
}

bool stamps_settled(const struct stamps *stamps, struct error *err)
{
	return !*stamps->undecided || stamps->day_first || stamps->month_first ||
	       fail(err,
	            "no date shows whether '%s' has the day or the month first; "
	            "save dates as YYYY-MM-DD",
	            stamps->undecided);
}

int64_t stamps_resolve(const struct stamps *stamps, int64_t stamp)
{
	if (stamp < UNDECIDED)
		return stamp;
	unsigned bits = (unsigned)((stamp - UNDECIDED) / DAY);
	unsigned first = bits >> 5 & 31, second = bits & 31;
	struct date date = stamps->day_first ? (struct date){ bits >> 10, second, first }
	                                     : (struct date){ bits >> 10, first, second };

	return days_since_1970(date) * DAY + (stamp - UNDECIDED) % DAY;
}
