/* Every notation that sq parses. The first line is the input, and the rest a second argument. */
#include <stdlib.h>
#include <string.h>

#include "common/gres.h"
#include "tools/sq/spec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *copy = strndup((const char *)data, size), *rest = copy;
	char *text = strdup(strsep(&rest, "\n"));
	const char *other = rest ? rest : "gpu";
	struct job_id id;

	if (gres_gpus(text, other) && !strstr(text, "gpu"))
		abort();
	if (tasks_count(text, 0, 99) + tasks_count(text, 100, UINT32_MAX) !=
	    tasks_count(text, 0, UINT32_MAX))
		abort();
	if (lists_meet(text, other) != lists_meet(other, text))
		abort();
	if (job_id_parse(text, &id) && id.number != strtoull(text, NULL, 10))
		abort();
	features_are_simple(text);
	features_match(text, other);
	hostlist_is_valid(text);
	tres_count(text, other);
	parameter_value(text, other, 0);
	free(text);
	free(copy);
	return 0;
}
