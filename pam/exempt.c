#include "pam/exempt.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include <security/pam_ext.h>
#include <security/pam_modutil.h>

#include "common/file.h"
#include "common/kv.h"
#include "common/text.h"

/* A missing file passes: reading it tells what that means. */
static bool is_trusted(const char *path, struct error *err)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return errno == ENOENT || fail(err, "cannot read %s: %m", path);
	if (status.st_uid != 0 && status.st_uid != geteuid())
		return fail(err, "%s is not owned by root", path);
	return !(status.st_mode & S_IWOTH) || fail(err, "%s can be written by anyone", path);
}

bool exempt_read_settings(struct login *login, const char *path, struct error *err)
{
	return is_trusted(path, err) && login_settings_read(&login->settings, path, err);
}

static bool in_groups(const struct login *login, const char *groups)
{
	char name[256];

	while (groups && *groups) {
		size_t length = strcspn(groups, ",");

		if (length < sizeof(name)) {
			*(char *)mempcpy(name, groups, length) = '\0';
			if (pam_modutil_user_in_group_nam_nam(login->pamh, login->user->pw_name,
			                                      name))
				return true;
		}
		groups += length + (groups[length] == ',');
	}
	return false;
}

static bool in_file(const struct login *login, const char *path)
{
	struct error err;
	char *text = is_trusted(path, &err) ? file_read_text(path, KV_MAX_BYTES, &err) : NULL;
	size_t length = strlen(login->user->pw_name);
	bool found = false;

	if (!text)
		pam_syslog(login->pamh, LOG_ERR, "ExemptFile exempts nobody: %s", err.text);
	for (char *rest = text; rest && !found;) {
		char *line = strsep(&rest, "\n");

		line += strspn(line, " \t");
		if (strncmp(line, login->user->pw_name, length) == 0) {
			line += length + strspn(line + length, " \t");
			found = *line == '\0' || *line == '#';
		}
	}
	free(text);
	return found;
}

const char *exempt_by(const struct login *login)
{
	const struct login_settings *settings = &login->settings;

	if (login->user->pw_uid < settings->exempt_uids_below)
		return "ExemptUIDsBelow";
	if (text_list_has(settings->exempt_users, login->user->pw_name))
		return "ExemptUsers";
	if (settings->exempt_file && in_file(login, settings->exempt_file))
		return "ExemptFile";
	return in_groups(login, settings->exempt_groups) ? "ExemptGroups" : NULL;
}
