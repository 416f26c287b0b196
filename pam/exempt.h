/* Who logs in without a job. The module and the user-manager fence must agree on this. */
#pragma once

#include "pam/login.h"

/* Reads login->settings from a file that only its trusted owner can change. */
bool exempt_read_settings(struct login *login, const char *path, struct error *err);

/* Returns the key that exempts the user, or NULL. A bad ExemptFile is logged and exempts nobody. */
const char *exempt_by(const struct login *login);
