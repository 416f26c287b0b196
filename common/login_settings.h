/* slurm_cgroup.conf: the PAM module's settings. */
#pragma once

#include <stdint.h>

#include "common/error.h"

#define LOGIN_SETTINGS_PATH "/etc/security/slurm_cgroup.conf"

/* Below this are the system's accounts, on Debian and RHEL alike. */
enum { FIRST_USER_UID = 1000 };

/* A string is NULL where the file does not set it. Lists are for text_list_has(). */
struct login_settings {
	char *exempt_users, *exempt_groups, *exempt_file;
	uint32_t exempt_uids_below;

	bool log_only;
	bool admit_without_job;
	bool choose_newest;
	bool stock_user_manager;
	bool join_namespaces, forward_x11;
	uint32_t timeout_seconds;
	char *help_line;

	char *slurm_conf, *scontrol, *spool_dir;
	char *cgroup_dir, *proc_dir, *run_dir; /* never NULL after a successful read */
};

/* A missing file gives the defaults. Call login_settings_free() whatever the result. */
bool login_settings_read(struct login_settings *settings, const char *path, struct error *err);
void login_settings_free(struct login_settings *settings);
