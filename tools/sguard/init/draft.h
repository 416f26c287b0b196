/* The files that init proposes, each under the path that it would have on the machine. */
#pragma once

#include "tools/sguard/check/conf.h"

struct draft_file {
	const char *path, *text;
};

struct draft {
	const struct tree *tree;
	struct draft_file *files;
	size_t count;
	const char **omissions; /* what it was not safe to draft, and why */
	size_t omission_count;
};

void draft_add(struct draft *draft, const char *path, const char *text);
void draft_omit(struct draft *draft, const char *omission);
/* Adds a file and those that it includes. Lines that have not changed stay as they were typed. */
bool draft_add_conf(struct draft *draft, const struct conf *conf, struct error *err);
/* DIR must be empty or new, so that nothing is ever overwritten. */
bool draft_write(const struct draft *draft, const char *dir, struct error *err);
