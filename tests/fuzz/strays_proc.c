/* What "sguard strays" reads that users can name: processes and cgroups. */
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/strays/places.h"
#include "tools/sguard/strays/process.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct process process;

	process_parse_stat(text, &process);
	if (place_v1_job_length(text) > strlen(text))
		abort();
	place_is_job("/nonexistent", text, 0);
	free(text);
	return 0;
}
