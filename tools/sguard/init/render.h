/* Turns a site's files, or the templates where it has none, into what they should be. */
#pragma once

#include "tools/sguard/check/audit.h"
#include "tools/sguard/init/draft.h"

/* NODE names this machine, and may be NULL. The site's files are changed, in memory. */
bool render(struct site *site, const char *node, struct draft *draft, struct error *err);

/* Its parts, for a machine that is a node. */
void render_hardware(struct site *site);
void render_gpus(struct site *site);
bool render_login(struct site *site, struct draft *draft, struct error *err);
