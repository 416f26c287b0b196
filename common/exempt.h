/* Who logs in without a job. The module, the user-manager fence and sguard must agree on this. */
#pragma once

#include <pwd.h>

#include "common/login_settings.h"

/* Reads the settings from a file that only its trusted owner can change. */
bool exempt_read_settings(struct login_settings *settings, const char *path, struct error *err);

/*
 * Returns the key that exempts the user, or NULL. A bad ExemptFile exempts nobody; warning says
 * why, and is otherwise empty.
 */
const char *exempt_by(const struct login_settings *settings, const struct passwd *user,
                      struct error *warning);
