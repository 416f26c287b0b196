#include "tools/sguard/check/admins.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>

#include "common/text.h"
#include "tools/sguard/check/words.h"

/* A line of /etc/passwd or /etc/group. */
struct entry {
	const char *name, *gid, *members;
};

struct accounts {
	struct site *site;
	struct entry *users, *groups; /* each ends with a NULL name */
};

static struct entry *entries_read(struct site *site, const char *path, bool are_users)
{
	struct entry *entries = NULL;
	size_t count = 0;

	for (char **line = pool_split(&site->pool, tree_read(&site->tree, path), "\n"); *line;
	     line++) {
		const char *field[4];
		char *rest = *line;

		for (size_t i = 0; i < 4; i++)
			field[i] = rest ? strsep(&rest, ":") : "";
		*POOL_APPEND(&site->pool, entries, count) =
			(struct entry){ field[0], field[are_users ? 3 : 2],
			                are_users ? NULL : field[3] };
	}
	*POOL_APPEND(&site->pool, entries, count) = (struct entry){ 0 };
	return entries;
}

static const struct entry *entry_find(const struct entry *entry, const char *name)
{
	while (entry->name && strcmp(entry->name, name) != 0)
		entry++;
	return entry->name ? entry : NULL;
}

/* Whoever may become root gains nothing by being exempt, and is locked out without it. */
const char *admins_usual_groups(struct site *site)
{
	const char *names = NULL;

	for (const struct entry *group = entries_read(site, "/etc/group", false); group->name;
	     group++)
		if (text_list_has("sudo,wheel", group->name))
			names = list_with(&site->pool, names, group->name);
	return names;
}

static char **live_groups(struct pool *pool, const struct passwd *user)
{
	int count = NGROUPS_MAX;
	gid_t *ids = pool_alloc(pool, NGROUPS_MAX * sizeof(*ids));

	if (getgrouplist(user->pw_name, user->pw_gid, ids, &count) < 0)
		return NULL;
	char **names = pool_alloc(pool, ((size_t)count + 1) * sizeof(*names)), **end = names;

	for (int i = 0; i < count; i++) {
		const struct group *group = getgrgid(ids[i]);

		if (group)
			*end++ = pool_strdup(pool, group->gr_name);
	}
	return names;
}

/* A copied tree's accounts may be in a directory, and then their groups are not known. */
static char **copied_groups(const struct accounts *accounts, const char *name)
{
	struct pool *pool = &accounts->site->pool;
	const struct entry *user = entry_find(accounts->users, name);
	const char *names = NULL;

	if (!user)
		return NULL;
	for (const struct entry *group = accounts->groups; group->name; group++)
		if (strcmp(group->gid, user->gid) == 0 || text_list_has(group->members, name))
			names = list_with(pool, names, group->name);
	return pool_split(pool, names, ",");
}

static const struct place *bar_for(const struct accounts *accounts, const char *name)
{
	struct site *site = accounts->site;
	const struct passwd *user = tree_is_live(&site->tree) ? getpwnam(name) : NULL;

	return sshd_config_bars(&site->login.sshd, &site->pool, name,
	                        user ? live_groups(&site->pool, user)
	                             : copied_groups(accounts, name));
}

static bool admits_any(const struct accounts *accounts, const char *names)
{
	for (char **name = pool_split(&accounts->site->pool, names, ","); *name; name++)
		if ((!tree_is_live(&accounts->site->tree) || getpwnam(*name)) &&
		    !bar_for(accounts, *name))
			return true;
	return false;
}

/* A directory need not list a group's members, so only a local group can be seen to be empty. */
static bool admits_member(const struct accounts *accounts, const char *name)
{
	const struct entry *group = entry_find(accounts->groups, name);

	if (!group)
		return !tree_is_live(&accounts->site->tree) || getgrnam(name);
	for (const struct entry *user = accounts->users; user->name; user++)
		if (strcmp(user->gid, group->gid) == 0 && !bar_for(accounts, user->name))
			return true;
	return admits_any(accounts, group->members);
}

const struct place *admins_barred(struct site *site)
{
	const struct login_settings *settings = &site->login.settings;

	if (site->login.sshd.problem || settings->log_only || settings->admit_without_job ||
	    settings->exempt_uids_below > FIRST_USER_UID ||
	    (settings->exempt_file && tree_has(&site->tree, settings->exempt_file)))
		return NULL;
	const struct accounts accounts = { site, entries_read(site, "/etc/passwd", true),
		                           entries_read(site, "/etc/group", false) };
	const struct place *bar = bar_for(&accounts, "root");

	if (!bar || admits_any(&accounts, settings->exempt_users))
		return NULL;
	for (char **group = pool_split(&site->pool, settings->exempt_groups, ","); *group; group++)
		if (admits_member(&accounts, *group))
			return NULL;
	return bar;
}
