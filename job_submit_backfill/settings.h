/* What the policy says about one partition. Minutes and MiB; zero or NULL means "not set". */
#pragma once

#include <stdint.h>
#include <string.h>

#include "common/error.h"
#include "common/kv.h"
#include "job_submit_backfill/names.h"

/* DefMemPerCPU=auto: as much as the nodes allow. */
#define MEMORY_AUTO UINT64_MAX

enum choice { CHOICE_UNSET, CHOICE_NO, CHOICE_YES };

struct settings {
	uint32_t default_time;
	uint64_t memory_per_cpu, memory_per_gpu;
	/* Which of those three stand on the partition's own line, and so outrank Slurm's. */
	struct {
		bool default_time, memory_per_cpu, memory_per_gpu;
	} own;

	bool require_gpu, require_time;
	uint32_t max_cpus_per_gpu, max_interactive_time;
	uint64_t max_memory_per_gpu;
	enum choice allow_unlimited, allow_all_memory, allow_exclusive, refuse_impossible;

	bool warn;
	enum choice notices;
	char *help;
	char *route; /* comma-separated, like the three below */

	/* The exemptions of the DEFAULT line are not copied here; they count as well. */
	char *exempt_users, *exempt_accounts, *exempt_qos;
	uint32_t *exempt_uids; /* sorted */
	size_t exempt_uid_count;
	const struct settings *defaults;

	uint32_t written; /* a bit for each key that its own lines set */
};

enum settings_line {
	LINE_OF_SITE, /* one without PartitionName */
	LINE_OF_DEFAULT,
	LINE_OF_PARTITION,
};

bool settings_apply(struct settings *settings, const struct kv_pair *pair, enum settings_line line,
                    struct error *err);
void settings_inherit(struct settings *settings, const struct settings *defaults);
void settings_free(struct settings *settings);

/* Looks up ExemptUsers, which may be slow. Returns false, naming one, if any is unknown. */
bool settings_resolve_users(struct settings *settings, struct error *err);

/* Any argument after the first may be NULL. Of a list of QOS, every one must be exempt. */
bool settings_exempt(const struct settings *settings, const char *user, const uint32_t *uid,
                     const char *account, const char *qos);
