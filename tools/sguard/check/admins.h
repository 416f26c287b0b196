/* Whether an admin can still log in to a node that the module guards. */
#pragma once

#include "tools/sguard/check/site.h"

/* Those of sudo and wheel that the machine has, or NULL. */
const char *admins_usual_groups(struct site *site);
/* Returns the line that keeps root out if nobody who is exempt gets past sshd either, else NULL. */
const struct place *admins_barred(struct site *site);
