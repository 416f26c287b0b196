/* "sguard report" on any file: both readers, and the statistics and replays that follow them. */
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/report/defaults.h"
#include "tools/sguard/report/trial.h"
#include "tools/sguard/report/usage.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void ignore(const char *message)
{
	(void)message;
}

static void analyse(const struct history *history)
{
	struct error err;
	struct site site;

	if (!site_describe(&site, history, NULL, &err))
		abort();
	defaults_mark(&site, NULL);
	free(usage_measure(&site));
	for (size_t i = 0; i < site.pool_count; i++) {
		struct trial trial = { 0 };

		/* Whatever a partition is called, its policy lines must load. */
		if (!trial_run(&trial, &site, &site.pools[i], &(struct trial_setup){ 0 }, &err))
			abort();
		trial_release(&trial);
	}
	site_release(&site);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *copy = memcpy(malloc(size + 1), data, size);
	FILE *file = fmemopen(copy, size, "r");
	struct history history = { 0 };
	struct error err;

	if (history_read(&history, &(struct history_source){ file, "input", ignore, NULL }, &err))
		analyse(&history);
	history_release(&history);
	fclose(file);
	free(copy);
	return 0;
}
