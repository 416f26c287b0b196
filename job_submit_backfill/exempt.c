/* Whom the policy leaves alone. */
#include <pwd.h>
#include <stdio.h>

#include "common/array.h"
#include "common/text.h"
#include "common/units.h"
#include "job_submit_backfill/settings.h"

static int uid_compare(const void *a, const void *b)
{
	uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;

	return (first > second) - (first < second);
}

static bool user_find(const char *name, uint32_t *uid, struct error *err)
{
	struct passwd entry, *found = NULL;
	struct error not_a_number;
	char buffer[16384];
	uint64_t number;

	if (getpwnam_r(name, &entry, buffer, sizeof(buffer), &found) == 0 && found)
		number = found->pw_uid;
	else if (!number_parse(name, UINT32_MAX, &number, &not_a_number))
		return fail(err, "ExemptUsers: there is no user '%.60s'", name);
	*uid = (uint32_t)number;
	return true;
}

bool settings_resolve_users(struct settings *settings, struct error *err)
{
	const char *list = settings->exempt_users;
	bool all_known = true;

	for (size_t length; (length = name_next(&list)); list += length) {
		uint32_t *uids = array_grow(settings->exempt_uids, settings->exempt_uid_count,
		                            sizeof(*uids));
		char name[256];

		if (!uids)
			return fail(err, "%m");
		settings->exempt_uids = uids;
		snprintf(name, sizeof(name), "%.*s", (int)length, list);
		if (user_find(name, &uids[settings->exempt_uid_count], err))
			settings->exempt_uid_count++;
		else
			all_known = false;
	}
	if (settings->exempt_uid_count)
		qsort(settings->exempt_uids, settings->exempt_uid_count, sizeof(uint32_t),
		      uid_compare);
	return all_known;
}

/* Slurm ignores the case of account and QOS names. */
static bool lists(const char *list, const char *name, size_t name_length)
{
	for (size_t length; (length = name_next(&list)); list += length)
		if (length == name_length && strncasecmp(list, name, length) == 0)
			return true;
	return false;
}

static bool exempts_qos(const struct settings *settings, const char *qos)
{
	const char *inherited = settings->defaults ? settings->defaults->exempt_qos : NULL;
	bool any = false;

	for (size_t length; (length = name_next(&qos)); qos += length) {
		if (!lists(settings->exempt_qos, qos, length) && !lists(inherited, qos, length))
			return false;
		any = true;
	}
	return any;
}

bool settings_exempt(const struct settings *settings, const char *user, const uint32_t *uid,
                     const char *account, const char *qos)
{
	if (exempts_qos(settings, qos))
		return true;
	for (const struct settings *line = settings; line; line = line->defaults) {
		if (uid && line->exempt_uid_count &&
		    bsearch(uid, line->exempt_uids, line->exempt_uid_count, sizeof(*uid),
		            uid_compare))
			return true;
		if (user && text_list_has(line->exempt_users, user))
			return true;
		if (account && lists(line->exempt_accounts, account, strlen(account)))
			return true;
	}
	return false;
}
