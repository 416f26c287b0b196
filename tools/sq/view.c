#include "tools/sq/view.h"

#include <string.h>

#include "common/alloc.h"
#include "common/text.h"
#include "tools/sq/json.h"

bool view_check_partitions(const struct snapshot *snapshot, const struct options *options,
                           struct error *err)
{
	if (!options->partitions || snapshot->partitions_hidden)
		return true;

	char *names = alloc_copy(options->partitions), *rest = names;
	bool known = true;

	for (const char *name; known && (name = strsep(&rest, ","));) {
		const char *one = name;

		known = partition_next(snapshot, &one) ||
		        fail(err, _("no partition is named '%s'"), name);
	}
	free(names);
	return known;
}

bool view_wants(const struct options *options, const struct partition *partition)
{
	return !options->partitions || text_list_has(options->partitions, partition->name);
}

struct sheet *view_begin(const struct options *options, const char *key, const struct field *fields,
                         size_t count)
{
	if (!options->json)
		return sheet_create(fields, count);
	json_open(NULL, '{');
	json_open(key, '[');
	return NULL;
}

void view_end(struct sheet *sheet, const char *title, const char *if_empty)
{
	if (sheet) {
		sheet_finish(sheet, title, if_empty);
	} else {
		json_close(']');
		json_close('}');
	}
}

bool view_hidden(const struct options *options, const char *const *keys)
{
	if (options->json) {
		json_open(NULL, '{');
		while (*keys)
			json_null(*keys++);
		json_close('}');
	} else {
		screen_say(YELLOW, _("Unknown: this cluster keeps that private (PrivateData)."));
	}
	return true;
}
