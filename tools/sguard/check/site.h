/* Everything that is read of a machine before any rule looks at it. */
#pragma once

#include <slurm/slurm.h>

#include "common/login_settings.h"
#include "job_submit_backfill/policy.h"
#include "tools/sguard/check/ask_slurm.h"
#include "tools/sguard/check/ask_systemd.h"
#include "tools/sguard/check/machine.h"
#include "tools/sguard/check/nodes.h"
#include "tools/sguard/check/pam_stack.h"
#include "tools/sguard/check/sshd_config.h"

#define OUR_MODULE "pam_slurm_cgroup.so"
#define ADOPT_MODULE "pam_slurm_adopt.so"
#define ACCOUNT_LINE "account required " OUR_MODULE
#define SESSION_LINE "session required " OUR_MODULE
#define OUR_PLUGIN "backfill"

/* What check and init both take from the command line. NULL means "find out". */
struct site_options {
	const char *root, *slurm_conf, *node, *slurm_version;
};

/* The texts that stand in for missing files. */
struct site_templates {
	const char *slurm, *cgroup_v1, *cgroup_v2;
};

struct login {
	bool known; /* sshd's PAM stack could be read */
	struct pam_stack account, session;
	bool ours, adopt; /* the stack names that module */
	struct sshd_config sshd;
	struct login_settings settings;
	const char *settings_path, *settings_problem;
};

/* A question that could not be answered. It is never taken for a pass. */
struct gap {
	const char *name, *reason;
};

struct site {
	struct pool pool;
	struct tree tree;
	uint32_t version;        /* as SLURM_VERSION_NUM packs it */
	uint32_t binary_version; /* that of Slurm's own plugins in the tree, or 0 */
	const char *plugin_dirs; /* colon-separated; NULL if the tree has none */

	struct conf slurm, cgroup, gres;
	struct nodes nodes;
	const char *host;
	struct node *node;          /* NULL if this machine is in no partition */
	struct statement **unsized; /* the records of partitions' nodes that have no RealMemory */
	size_t unsized_count;
	struct index undefined; /* as in struct members, for all partitions */
	bool is_controller;
	struct machine machine;
	struct login login;

	const char *policy_path;
	struct policy *policy;
	const char *policy_problem; /* NULL too if there is no such file */

	/* From site_ask(). */
	struct complaints complaints;
	struct units units;
	uint32_t queue_length;

	struct gap *gaps;
	size_t gap_count;
};

/* Without TEMPLATES, slurm.conf must exist. Call site_free() whatever the result. */
bool site_read(struct site *site, const struct site_options *options,
               const struct site_templates *templates, struct error *err);
/* Forgets site->node if it is in no partition, and lists unsized records and undefined nodes. */
void site_place_nodes(struct site *site);
/* Takes TEXT for sshd's PAM file, or reads that if it is NULL. */
void site_read_stacks(struct site *site, const char *text);
/* Adds what libslurm's parser has to say of the files as they stand in memory. */
void site_ask_parser(struct site *site);
/* Adds what libslurm, the controller and systemd have to say. */
void site_ask(struct site *site);
void site_free(struct site *site);

void site_gap(struct site *site, const char *name, const char *reason);
/* Whether PROBLEM only says that this user may not read a file. That is recorded as a gap. */
bool site_denied(struct site *site, const char *gap, const char *problem);
/* Whether a missing cgroup.conf means anything. If not, that is recorded as a gap. */
bool site_knows_cgroup_conf(struct site *site);
/* Whether slurm.conf is a configless slurmd's copy of the controller's. */
bool site_is_cached(const struct site *site);
/* The path of a file in slurm.conf's folder. */
const char *site_beside(struct site *site, const char *name);
/* The path of a plugin such as "gpu_nvml", or NULL if it is not installed. */
const char *site_plugin(struct site *site, const char *name);
/* Whether a key lists a plugin such as "task/cgroup", with or without its prefix. */
bool site_uses(const struct site *site, const char *key, const char *plugin);
bool site_lists_our_plugin(const struct site *site);
/* Whether cgroup.conf switches a key on. */
bool site_constrains(const struct site *site, const char *key);
bool site_limits_memory(const struct site *site);
bool site_is_at_least(const struct site *site, unsigned major, unsigned minor);
/* Whether the scheduler counts memory in a partition, or in the cluster if that is NULL. */
bool site_counts_memory(const struct site *site, const struct statement *partition);
const char *site_version_text(struct site *site, uint32_t version);
