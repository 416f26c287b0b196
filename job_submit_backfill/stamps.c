#include "job_submit_backfill/stamps.h"

#include <sys/stat.h>

#include "common/array.h"

struct stamp {
	char *path;
	struct stat seen;
};

static struct stat look_at(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status : (struct stat){ 0 };
}

/* Unlike the modification time, the change time cannot be set back, and covers chmod. */
static bool is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

void stamps_add(struct stamps *stamps, const char *path)
{
	struct stamp *files = array_grow(stamps->files, stamps->count, sizeof(*files));

	if (files)
		stamps->files = files;
	if (files && (files[stamps->count].path = strdup(path)))
		files[stamps->count++].seen = look_at(path);
	else
		stamps->incomplete = true;
}

bool stamps_changed(struct stamps *stamps)
{
	bool changed = stamps->incomplete;

	stamps->incomplete = false;
	for (size_t i = 0; i < stamps->count; i++) {
		struct stat now = look_at(stamps->files[i].path);

		changed |= !is_same(&now, &stamps->files[i].seen);
		stamps->files[i].seen = now;
	}
	return changed;
}

void stamps_clear(struct stamps *stamps)
{
	for (size_t i = 0; i < stamps->count; i++)
		free(stamps->files[i].path);
	free(stamps->files);
	*stamps = (struct stamps){ 0 };
}
