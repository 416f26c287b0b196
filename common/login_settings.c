#include "common/login_settings.h"

#include <errno.h>
#include <stdlib.h>

#include "common/keys.h"

enum { TIMEOUT_DEFAULT = 3, TIMEOUT_MAX = 60 };

static bool key_mode(const char *value, void *field, struct error *err)
{
	return key_either(value, "enforce", "log", field, err);
}

static bool key_no_job(const char *value, void *field, struct error *err)
{
	return key_either(value, "refuse", "admit", field, err);
}

static bool key_choose(const char *value, void *field, struct error *err)
{
	return key_either(value, "cpus", "newest", field, err);
}

static bool key_user_manager(const char *value, void *field, struct error *err)
{
	return key_either(value, "fence", "stock", field, err);
}

static bool key_timeout(const char *value, void *field, struct error *err)
{
	const uint32_t *seconds = field;

	if (!key_number(value, field, err))
		return false;
	return (*seconds >= 1 && *seconds <= TIMEOUT_MAX) ||
	       fail(err, "%s is not from 1 to %d seconds", value, TIMEOUT_MAX);
}

#define FIELD(name) offsetof(struct login_settings, name)

static const struct key keys[] = {
	{ "ExemptUsers", key_list, FIELD(exempt_users) },
	{ "ExemptGroups", key_list, FIELD(exempt_groups) },
	{ "ExemptFile", key_path, FIELD(exempt_file) },
	{ "ExemptUIDsBelow", key_number, FIELD(exempt_uids_below) },
	{ "Mode", key_mode, FIELD(log_only) },
	{ "NoJob", key_no_job, FIELD(admit_without_job) },
	{ "Choose", key_choose, FIELD(choose_newest) },
	{ "UserManager", key_user_manager, FIELD(stock_user_manager) },
	{ "JoinNamespaces", key_bool, FIELD(join_namespaces) },
	{ "X11", key_bool, FIELD(forward_x11) },
	{ "Timeout", key_timeout, FIELD(timeout_seconds) },
	{ "HelpLine", key_text, FIELD(help_line) },
	{ "SlurmConf", key_path, FIELD(slurm_conf) },
	{ "Scontrol", key_path, FIELD(scontrol) },
	{ "SpoolDir", key_path, FIELD(spool_dir) },
	{ "CgroupDir", key_path, FIELD(cgroup_dir) },
	{ "ProcDir", key_path, FIELD(proc_dir) },
	{ "RunDir", key_path, FIELD(run_dir) },
	{ NULL, NULL, 0 },
};

static bool apply_line(const struct kv_line *line, void *settings, struct error *err)
{
	for (size_t i = 0; i < line->count; i++)
		if (!key_apply(keys, &line->pairs[i], settings, err))
			return false;
	return true;
}

bool login_settings_read(struct login_settings *settings, const char *path, struct error *err)
{
	const struct kv_reader reader = { .on_line = apply_line, .context = settings };

	*settings = (struct login_settings){
		.join_namespaces = true,
		.forward_x11 = true,
		.timeout_seconds = TIMEOUT_DEFAULT,
	};
	return key_path("/sys/fs/cgroup", &settings->cgroup_dir, err) &&
	       key_path("/proc", &settings->proc_dir, err) &&
	       key_path("/run", &settings->run_dir, err) &&
	       (kv_read(path, &reader, err) || errno == ENOENT);
}

void login_settings_free(struct login_settings *settings)
{
	for (const struct key *key = keys; key->name; key++)
		if (key->parse == key_list || key->parse == key_path || key->parse == key_text)
			free(*(char **)((char *)settings + key->offset));
	*settings = (struct login_settings){ 0 };
}
