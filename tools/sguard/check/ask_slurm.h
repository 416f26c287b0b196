/* Questions that the installed libslurm answers better than any table of ours. */
#pragma once

#include <stdint.h>

#include "tools/sguard/check/conf.h"

struct complaint {
	const struct conf *conf;
	struct statement *statement; /* NULL if it is about the file as a whole */
	const char *text;            /* in Slurm's words */
	const char *unknown_key;
	bool fatal;
};

struct complaints {
	struct complaint *items;
	size_t count;
};

/* Has Slurm's own parsers read the two files, and adds what they object to. */
bool ask_slurm_to_read(const struct conf *slurm, const struct conf *cgroup,
                       struct complaints *complaints, struct error *err);

/* How many jobs were eligible in the last backfill pass. */
bool ask_slurm_queue(const struct conf *slurm, uint32_t *length, struct error *err);
