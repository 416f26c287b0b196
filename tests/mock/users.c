/*
 * Takes the place of the C library's user database: root, alice (in the group "hpc admins") and
 * bob, whose homes are in the test's folder.
 */
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "tests/mock/node.h"

#define EXPORT __attribute__((visibility("default")))

enum { ADMINS = 7000 };

/* Whoever runs the tests, so that the module can take on her rights without being root. */
uid_t mock_alice(void)
{
	return getuid() ? getuid() : 1000;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORT int getpwnam_r(const char *name, struct passwd *entry, char *buffer, size_t size,
                      struct passwd **result)
{
	uid_t uid = strcmp(name, "root") == 0 ? 0 : mock_alice() + (strcmp(name, "alice") != 0);

	*entry = (struct passwd){
		.pw_name = buffer, .pw_dir = buffer, .pw_uid = uid, .pw_gid = uid
	};
	*result =
		strcmp(name, "nobody-at-all") != 0 && memccpy(buffer, name, 0, size) ? entry : NULL;
	return 0;
}

EXPORT int getgrnam_r(const char *name, struct group *entry, char *buffer, size_t size,
                      struct group **result)
{
	(void)buffer, (void)size;
	*entry = (struct group){ .gr_gid = ADMINS };
	*result = strcmp(name, "hpc admins") == 0 ? entry : NULL;
	return 0;
}

EXPORT int getgrouplist(const char *user, gid_t group, gid_t *groups, int *count)
{
	groups[0] = group;
	groups[1] = ADMINS;
	return *count = strcmp(user, "alice") == 0 ? 2 : 1;
}

EXPORT int initgroups(const char *user, gid_t group)
{
	(void)user;
	return setgroups(1, &group);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
