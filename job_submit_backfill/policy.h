/* job_submit_backfill.conf, read into memory. */
#pragma once

#include "job_submit_backfill/settings.h"

#define POLICY_FILE_NAME "job_submit_backfill.conf"

enum { POLICY_MAX_PARTITIONS = 10000 };

struct policy_partition {
	char *name;
	char *file; /* where it is first named */
	unsigned line;
	struct settings settings; /* with the DEFAULT line's filled in */
};

struct policy {
	struct settings defaults;
	struct policy_partition **partitions; /* sorted by name */
	size_t partition_count;
	char *text; /* the same policy as one file, with no Include and no comment */
};

/*
 * Returns NULL on failure, with "FILE:LINE: cause" in err; errno is ENOENT only if path itself is
 * missing. on_file, which may be NULL, learns of each file as in struct kv_reader.
 */
struct policy *policy_read(const char *path, void (*on_file)(const char *path, void *context),
                           void *context, struct error *err);

/* The same for a copied tree: root is put before absolute Include paths. */
struct policy *policy_read_under(const char *root, const char *path, struct error *err);

/* Reads text as if it were the file at path. */
struct policy *policy_parse(const char *text, const char *path, struct error *err);

/* A copy of base, which may be NULL, with the values on these lines in place of its own. */
struct policy *policy_amend(const struct policy *base, const char *lines, struct error *err);

void policy_free(struct policy *policy);

/* Makes ExemptUsers match uids as well as names. False, naming one, if any user is unknown. */
bool policy_resolve_users(struct policy *policy, struct error *err);

/* Never NULL. No partition gives the DEFAULT line; no policy gives settings that set nothing. */
const struct settings *policy_settings(const struct policy *policy, const char *partition);
