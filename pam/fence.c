#include "pam/fence.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include <security/pam_ext.h>

#include "pam/child.h"

bool fence_holds(const char *run_dir, uid_t uid)
{
	char path[PATH_MAX];
	struct stat status;

	/* systemd keeps this link from a unit's first process until the unit is down. */
	snprintf(path, sizeof(path), "%s/systemd/units/invocation:user@%u.service", run_dir, uid);
	return lstat(path, &status) != 0 && errno == ENOENT;
}

/* sd-bus stays out of sshd: it would be loaded at every login, for a call that few of them make. */
static void restart_manager(const void *context)
{
	const struct login *login = context;
	deadline_t deadline = login_deadline(login, SHARE_FENCE);
	char uid[16], milliseconds[16];

	snprintf(uid, sizeof(uid), "%u", login->user->pw_uid);
	snprintf(milliseconds, sizeof(milliseconds), "%d", deadline_left(deadline));
	execle(USER_MANAGER_PATH, "user-manager", "restart", uid, milliseconds,
	       login->settings.run_dir, (char *)NULL, (char *[]){ NULL });
	dprintf(STDOUT_FILENO, "cannot run %s: %m", USER_MANAGER_PATH);
}

bool fence_enforce(const struct login *login, struct error *err)
{
	const struct passwd *user = login->user;
	char trouble[256];

	if (login->settings.stock_user_manager ||
	    fence_holds(login->settings.run_dir, user->pw_uid))
		return true;
	child_finish(child_start(restart_manager, login), trouble, sizeof(trouble),
	             login_deadline(login, SHARE_FENCE));
	if (!fence_holds(login->settings.run_dir, user->pw_uid))
		return fail(err, "user@%u.service would let the login out of its job (%s)",
		            user->pw_uid,
		            *trouble ? trouble : "its restart is taking long; try again");
	pam_syslog(login->pamh, LOG_NOTICE,
	           "restarted user@%u.service behind the fence, ending what it ran outside any job",
	           user->pw_uid);
	return true;
}
