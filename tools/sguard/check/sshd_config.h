/* The few settings of sshd that decide whether PAM runs and who can get in. */
#pragma once

#include "tools/sguard/check/tree.h"

#define SSHD_CONFIG_MAX_DEPTH 16 /* sshd's own limit */
#define SSHD_CONFIG_MAX_FILES 1000

/* What a "Match all" block says outranks the lines outside any block. */
enum sshd_scope { SSHD_GLOBAL, SSHD_MATCH_ALL, SSHD_MATCH_SOME };

struct sshd_pattern {
	const char *text;
	struct place place;
	enum sshd_scope scope;
};

struct sshd_list {
	struct sshd_pattern *patterns;
	size_t count;
};

struct sshd_setting {
	const char *value; /* the first that holds for every login, else sshd's default */
	struct place place;
	enum sshd_scope scope;
	bool enabled_by_match; /* some Match block gives a value other than "no" */
};

struct sshd_config {
	struct sshd_setting use_pam, pam_service, permit_root, keyboard;
	struct sshd_list allow_users, deny_users, allow_groups, deny_groups;
	const char *problem; /* why the settings are not known */
};

/* Asking `sshd -T` instead would need root and host keys, and gives no line numbers. */
void sshd_config_read(struct sshd_config *config, const struct tree *tree);
/*
 * Returns the line that keeps USER out, or NULL if they may log in from somewhere. GROUPS ends
 * with NULL, and is NULL if they are not known.
 */
const struct place *sshd_config_bars(const struct sshd_config *config, struct pool *pool,
                                     const char *user, char *const *groups);
