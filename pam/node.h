/* What the module needs from this node's slurm.conf. */
#pragma once

#include <glob.h>
#include <limits.h>

#include "common/login_settings.h"

struct node {
	char spool[PATH_MAX];     /* may hold %n and %h */
	bool limit_memory;        /* LaunchParameters=ulimit_pam_adopt */
	uint32_t virtual_percent; /* VSizeFactor */
};

bool node_read(struct node *node, const struct login_settings *settings, struct error *err);

/* Lists the spool folders. After success, call globfree(). */
bool node_find_spools(const struct node *node, glob_t *folders, struct error *err);

struct node_name {
	char text[HOST_NAME_MAX + 1];
};

/* The host name up to its first dot. */
struct node_name node_name(void);
