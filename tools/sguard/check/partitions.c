#include "tools/sguard/check/partitions.h"

#include "tools/sguard/check/words.h"

uint32_t partition_minutes(const struct statement *partition, const char *key)
{
	const char *text = statement_get(partition, key);
	uint32_t minutes = 0;
	struct error err;

	if (!text || word_is(text, "-1"))
		return MINUTES_UNLIMITED;
	return minutes_parse(text, &minutes, &err) ? minutes : 0;
}

/* A maximum is no default: the job still asks for the whole node. */
bool partition_sets_memory(const struct conf *slurm, const struct statement *partition)
{
	static const char *const keys[] = { "DefMemPerCPU", "DefMemPerNode", NULL };

	for (const char *const *key = keys; *key; key++) {
		const struct statement *line = partition ? partition : conf_find(slurm, *key);

		if (line && statement_number(line, *key))
			return true;
	}
	return false;
}
