#include "tools/sq/json.h"

#include <string.h>

#include "common/alloc.h"
#include "tools/sq/words.h"

void json_null(const char *key)
{
	json_literal(key, "null");
}

void json_hundredths(const char *key, uint64_t hundredths)
{
	json_literal(key, hundredths == NO_LIMIT ? "null" : words_hundredths(hundredths).text);
}

void json_time(const char *key, time_t moment)
{
	json_count(key, moment > 0 ? (uint64_t)moment : NO_LIMIT);
}

void json_names(const char *key, const char *list)
{
	json_open(key, '[');
	while (list && *list) {
		size_t length = strcspn(list, ",");
		char *name = alloc_printf("%.*s", (int)length, list);

		json_string(NULL, name);
		free(name);
		list += length + (list[length] == ',');
	}
	json_close(']');
}
