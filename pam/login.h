/* What every step of one PAM phase works from. */
#pragma once

#include <pwd.h>

#include <security/pam_modules.h>

#include "common/login_settings.h"
#include "common/deadline.h"

struct login {
	pam_handle_t *pamh;
	bool silent; /* the service wants no messages for the user */
	const struct passwd *user;
	struct login_settings settings;
	deadline_t deadline;
};

/*
 * A deadline that takes this share of the Timeout setting and ends with the phase at the latest.
 * The account and session phases may run in different processes, so each has a share of its own.
 */
enum login_share {
	SHARE_ACCOUNT = 33,
	SHARE_SESSION = 63,
	SHARE_SURVEY = 33,
	SHARE_HINTS = 17,
	SHARE_FENCE = 40,
	SHARE_GRACE = 7, /* for silent steps, once a job of the user's has answered */
};

static inline deadline_t login_deadline(const struct login *login, enum login_share percent)
{
	deadline_t end = deadline_in(INT64_C(10) * login->settings.timeout_seconds * percent);

	return login->deadline && login->deadline < end ? login->deadline : end;
}
