#include "tools/sq/spec.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/alloc.h"
#include "common/arith.h"

/* Returns what follows the first item that starts with name and then one of the enders, or ends. */
static const char *list_find(const char *list, const char *name, size_t length, const char *enders)
{
	while (list && *list) {
		if (strncmp(list, name, length) == 0 && strchr(enders, list[length]))
			return list + length;
		list = strchr(list, ',');
		list = list ? list + 1 : NULL;
	}
	return NULL;
}

bool lists_meet(const char *list, const char *other)
{
	while (other && *other) {
		size_t length = strcspn(other, ",");

		if (length && list_find(list, other, length, ","))
			return true;
		other += length + (other[length] == ',');
	}
	return false;
}

uint64_t tres_count(const char *list, const char *name)
{
	const char *rest = list_find(list, name, strlen(name), "=");

	return rest && *rest ? strtoull(rest + 1, NULL, 10) : 0;
}

long parameter_value(const char *list, const char *name, long otherwise)
{
	const char *rest = list ? strcasestr(list, name) : NULL;

	return rest && rest[strlen(name)] == '=' ? strtol(rest + strlen(name) + 1, NULL, 10)
	                                         : otherwise;
}

static bool tasks_have(const char *tasks, uint64_t task)
{
	return !tasks || tasks_count(tasks, (uint32_t)task, (uint32_t)task);
}

char *tasks_among(const char *tasks, const char *others)
{
	char *list;
	size_t length;
	FILE *out = alloc_check(open_memstream(&list, &length));

	for (struct stride stride; stride_take(&tasks, &stride);) {
		for (uint64_t task = stride.from; task <= stride.to; task += stride.step) {
			uint64_t first = task;

			if (!tasks_have(others, task))
				continue;
			while (stride.step == 1 && task < stride.to && tasks_have(others, task + 1))
				task++;
			if (first < task)
				fprintf(out, "%" PRIu64 "-", first);
			fprintf(out, "%" PRIu64 ",", task);
		}
	}
	alloc_require(fclose(out) == 0);
	list[length - (length > 0)] = '\0';
	return list;
}

bool features_are_simple(const char *expression)
{
	int depth = 0;

	for (const char *c = expression; c && *c && depth >= 0 && depth <= 1; c++) {
		if (strchr("[]*", *c))
			return false;
		depth += (*c == '(') - (*c == ')');
	}
	return depth == 0;
}

/* Slurm gives & and | equal precedence and reads from left to right. */
bool features_match(const char *expression, const char *features)
{
	bool value = true, either = false, outer_value = true, outer_either = false;

	for (const char *c = expression; c && *c;) {
		size_t length = strcspn(c, "&,|()");

		if (length) {
			bool has = list_find(features, c, length, ",");

			value = either ? value || has : value && has;
		} else if (*c == '(') {
			outer_value = value;
			outer_either = either;
			value = true;
			either = false;
		} else if (*c == ')') {
			value = outer_either ? outer_value || value : outer_value && value;
		} else {
			either = *c == '|';
		}
		c += length ? length : 1;
	}
	return value;
}

bool job_id_parse(const char *text, struct job_id *id)
{
	*id = (struct job_id){ 0 };
	if (!number_take(&text, &id->number) || !id->number)
		return false;
	if (strncmp(text, "_[", 2) == 0) {
		id->tasks = text += 2;
		for (struct stride stride; stride_take(&text, &stride);)
			continue;
		/* A throttle comes along when the id is pasted from a table. */
		number_take_after(&text, '%', &(uint32_t){ 0 });
		return strspn(id->tasks, DIGITS) && strcmp(text, "]") == 0;
	}
	if (*text == '_') {
		id->tasks = ++text;
		return number_take(&text, &(uint32_t){ 0 }) && !*text;
	}
	id->is_component = *text == '+';
	if (id->is_component && !number_take_after(&text, '+', &id->component))
		return false;
	return !*text;
}

/* Takes [1-4,9], and returns how many names it stands for, or 0. */
static uint64_t ranges_take(const char **text)
{
	uint64_t count = 0;
	uint32_t from, to;

	for (char mark = '['; **text != ']'; mark = ',') {
		if (!number_take_after(text, mark, &from))
			return 0;
		to = from;
		if (**text == '-' && (!number_take_after(text, '-', &to) || to < from))
			return 0;
		count += (uint64_t)(to - from) + 1;
	}
	++*text;
	return count <= MAX_HOSTLIST_NAMES ? count : 0;
}

bool hostlist_is_valid(const char *hostlist)
{
	uint64_t total = 0;

	do {
		const char *start = hostlist;
		uint64_t names = 1;

		while (*hostlist && *hostlist != ',') {
			if (*hostlist == '[')
				names *= ranges_take(&hostlist);
			else if (*hostlist == ']' || (unsigned char)*hostlist++ <= ' ')
				return false;
			if (!names || total + names > MAX_HOSTLIST_NAMES)
				return false;
		}
		if (hostlist == start)
			return false;
		total += names;
	} while (*hostlist++);
	return true;
}
