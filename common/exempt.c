#include "common/exempt.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool exempt_read_settings(struct login_settings *settings, const char *path, struct error *err)
{
	return is_trusted(path, err) && login_settings_read(settings, path, err);
}

/* Not pam_modutil_user_in_group: outside a module, as in the fence, it spins for minutes. */
static bool in_groups(const struct passwd *user, const char *groups)
{
	struct {
		gid_t ids[NGROUPS_MAX];
		char members[16 << 20]; /* only the pages that a group fills cost anything */
	} *room = malloc(sizeof(*room));
	char *names = strdup(groups), *rest = names;
	int count = NGROUPS_MAX;
	bool found = false;

	if (!room || getgrouplist(user->pw_name, user->pw_gid, room->ids, &count) < 0)
		rest = NULL;
	while (rest && !found) {
		struct group entry, *group = NULL;

		getgrnam_r(strsep(&rest, ","), &entry, room->members, sizeof(room->members),
		           &group);
		for (int i = 0; group && i < count; i++)
			found |= room->ids[i] == group->gr_gid;
	}
	free(names);
	free(room);
	return found;
}

static bool in_file(const struct passwd *user, const char *path, struct error *warning)
{
	struct error err;
	char *text = is_trusted(path, &err) ? file_read_text(path, KV_MAX_BYTES, &err) : NULL;
	size_t length = strlen(user->pw_name);
	bool found = false;

	if (!text)
		error_set(warning, "ExemptFile exempts nobody: %s", err.text);
	for (char *rest = text; rest && !found;) {
		char *line = strsep(&rest, "\n");

		line += strspn(line, " \t");
		if (strncmp(line, user->pw_name, length) == 0) {
			line += length + strspn(line + length, " \t");
			found = *line == '\0' || *line == '#';
		}
	}
	free(text);
	return found;
}

const char *exempt_by(const struct login_settings *settings, const struct passwd *user,
                      struct error *warning)
{
	*warning->text = '\0';
	if (user->pw_uid < settings->exempt_uids_below)
		return "ExemptUIDsBelow";
	if (text_list_has(settings->exempt_users, user->pw_name))
		return "ExemptUsers";
	if (settings->exempt_file && in_file(user, settings->exempt_file, warning))
		return "ExemptFile";
	if (settings->exempt_groups && in_groups(user, settings->exempt_groups))
		return "ExemptGroups";
	return NULL;
}
