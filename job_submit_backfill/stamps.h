/* Notices when any of a set of files is written, replaced, created or removed. Starts zeroed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct stamps {
	struct stamp *files;
	size_t count;
	bool incomplete;
};

void stamps_add(struct stamps *stamps, const char *path);

/* Whether a file has changed since it was added, or since the last call. */
bool stamps_changed(struct stamps *stamps);

void stamps_clear(struct stamps *stamps);
