/* The few settings of sshd that decide whether PAM runs and who can get in. */
#pragma once

#include "tools/sguard/check/tree.h"

#define SSHD_CONFIG_MAX_DEPTH 16 /* sshd's own limit */
#define SSHD_CONFIG_MAX_FILES 1000

struct sshd_setting {
	const char *value; /* the first outside any Match block, else sshd's default */
	struct place place;
	bool enabled_by_match; /* some Match block gives a value other than "no" */
};

struct sshd_config {
	struct sshd_setting use_pam, pam_service, permit_root, keyboard;
	struct place allow_users; /* the first such line; no file if there is none */
	bool root_allowed;        /* an AllowUsers pattern matches root */
	struct place root_denied; /* a DenyUsers line that matches root from everywhere */
	const char *problem;      /* why the settings are not known */
};

/* Asking `sshd -T` instead would need root and host keys, and gives no line numbers. */
void sshd_config_read(struct sshd_config *config, const struct tree *tree);
/* Returns the line that keeps root out, or NULL if root may log in from somewhere. */
const struct place *sshd_config_bars_root(const struct sshd_config *config);
