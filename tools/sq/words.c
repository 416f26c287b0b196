#include "tools/sq/words.h"

#include <inttypes.h>
#include <pwd.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "common/alloc.h"

#define MINUTE 60L
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

#define WORDS_PRINTF(words, ...) snprintf((words).text, sizeof((words).text), __VA_ARGS__)

/* Several times as fast as snprintf(), which shows in a table of 50,000 jobs. */
char *words_put_count(char *text, uint64_t count)
{
	char *end = text + 1;

	for (uint64_t rest = count / 10; rest; rest /= 10)
		end++;
	*end = '\0';
	for (char *digit = end; digit > text; count /= 10)
		*--digit = (char)('0' + count % 10);
	return end;
}

struct words words_count(uint64_t count)
{
	struct words words;

	words_put_count(words.text, count);
	return words;
}

struct words words_hundredths(uint64_t hundredths)
{
	struct words words;
	char *end = words_put_count(words.text, hundredths / 100);

	words_put_count(stpcpy(end, hundredths % 100 < 10 ? ".0" : "."), hundredths % 100);
	return words;
}

struct words words_duration(time_t seconds)
{
	long days = seconds / DAY, hours = seconds % DAY / HOUR, minutes = seconds % HOUR / MINUTE;
	struct words words;

	if (days && hours)
		WORDS_PRINTF(words, _("%ldd %ldh"), days, hours);
	else if (days)
		WORDS_PRINTF(words, _("%ldd"), days);
	else if (hours && minutes)
		WORDS_PRINTF(words, _("%ldh %ldm"), hours, minutes);
	else if (hours)
		WORDS_PRINTF(words, _("%ldh"), hours);
	else if (minutes)
		WORDS_PRINTF(words, _("%ldm"), minutes);
	else
		WORDS_PRINTF(words, _("%lds"), (long)seconds);
	return words;
}

struct words words_limit(uint64_t minutes)
{
	struct words words;

	if (minutes != NO_LIMIT)
		return words_duration((time_t)minutes * MINUTE);
	WORDS_PRINTF(words, "%s", _("no limit"));
	return words;
}

/* Rounds down, since it tells what is available. */
struct words words_memory(uint64_t megabytes)
{
	uint64_t tenths = megabytes * 10 / 1024;
	struct words words;

	if (tenths < 10)
		WORDS_PRINTF(words, "%" PRIu64 "M", megabytes);
	else if (tenths % 10 && tenths < 1000)
		WORDS_PRINTF(words, "%" PRIu64 ".%" PRIu64 "G", tenths / 10, tenths % 10);
	else
		WORDS_PRINTF(words, "%" PRIu64 "G", tenths / 10);
	return words;
}

struct words words_moment(time_t moment, time_t now)
{
	struct tm then, today;
	struct words words = { "?" };

	if (!localtime_r(&moment, &then) || !localtime_r(&now, &today))
		return words;
	if (then.tm_year == today.tm_year && then.tm_yday == today.tm_yday)
		strftime(words.text, sizeof(words.text), "%H:%M", &then);
	else if (moment < now + 300 * DAY)
		strftime(words.text, sizeof(words.text), "%m-%d %H:%M", &then);
	else
		strftime(words.text, sizeof(words.text), "%Y-%m-%d", &then);
	return words;
}

struct words words_start(time_t start, time_t now)
{
	struct words words;

	if (start > now)
		return words_moment(start, now);
	WORDS_PRINTF(words, "%s", start ? _("soon") : _("no estimate"));
	return words;
}

struct user {
	uid_t uid;
	char *name;
};

static int user_compare(const void *a, const void *b)
{
	uid_t left = ((const struct user *)a)->uid, right = ((const struct user *)b)->uid;

	return (left > right) - (left < right);
}

/* Each lookup may be a trip to a directory server. */
const char *words_user(uid_t uid)
{
	static void *known;
	struct user **found = tfind(&(struct user){ .uid = uid }, &known, user_compare);

	if (found)
		return (*found)->name;

	const struct passwd *entry = getpwuid(uid);
	struct user *user = alloc_array(1, sizeof(*user));

	user->uid = uid;
	user->name = entry ? alloc_copy(entry->pw_name) : alloc_printf("%u", uid);
	alloc_check(tsearch(user, &known, user_compare));
	return user->name;
}

const char *words_job_id(const struct job *job)
{
	static struct words words;
	static char *waiting;

	if (job->tasks) {
		free(waiting);
		return waiting = alloc_printf("%" PRIu32 "_[%s]", job->array_id, job->tasks);
	}
	if (job->task != NO_TASK)
		words_put_count(stpcpy(words_put_count(words.text, job->array_id), "_"), job->task);
	else if (job->het_id)
		WORDS_PRINTF(words, "%" PRIu32 "+%" PRIu32, job->het_id, job->het_offset);
	else
		words_put_count(words.text, job->id);
	return words.text;
}

const char *words_quoted(const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/";
	static char *quoted;

	if (!text[strspn(text, plain)])
		return text;
	free(quoted);
	quoted = alloc_array(4 * strlen(text) + 3, 1);

	char *end = stpcpy(quoted, "'");

	for (; *text; text++)
		end = stpcpy(end, *text == '\'' ? "'\\''" : (char[]){ *text, '\0' });
	*end = '\'';
	return quoted;
}

size_t words_width(const char *text, size_t length)
{
	size_t width = 0;

	for (size_t at = 0; at < length;) {
		wchar_t character;
		int bytes = text[at] & 0x80 ? mbtowc(&character, text + at, length - at) : 0;

		width += bytes > 0 && wcwidth(character) >= 0 ? (size_t)wcwidth(character) : 1;
		at += bytes > 0 ? (size_t)bytes : 1;
	}
	return width;
}
