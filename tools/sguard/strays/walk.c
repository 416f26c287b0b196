#include "tools/sguard/strays/walk.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libcgroup.h>

#include "common/array.h"
#include "tools/sguard/strays/places.h"

/* On cgroup v2 any controller names the one tree. On v1 both Slurm and systemd use this one. */
#define CONTROLLER "memory"

struct walk {
	struct strays *strays;
	uid_t least_uid;
	char *root;
	bool v1;
};

static uint64_t memory_in_use(const struct walk *walk, const char *path)
{
	char v1_file[] = "memory.usage_in_bytes", v2_file[] = "memory.current";
	char *file = walk->v1 ? v1_file : v2_file;
	void *handle = NULL;
	char text[32];
	int result = cgroup_read_value_begin(CONTROLLER, path, file, &handle, text, sizeof(text));

	if (handle)
		cgroup_read_value_end(&handle);
	return result == 0 ? strtoull(text, NULL, 10) : 0;
}

/* On v1, a job whose memory is neither limited nor counted exists only in other hierarchies. */
static bool in_job_without_memory_cgroup(const struct walk *walk, pid_t pid)
{
	char *path = NULL, folder[PATH_MAX];

	if (!walk->v1 || cgroup_get_current_controller_path(pid, "freezer", &path) != 0 || !path)
		return false;
	size_t length = place_v1_job_length(path);

	snprintf(folder, sizeof(folder), "%s%.*s", walk->root, (int)length, path);
	free(path);
	return length > 0 && access(folder, F_OK) != 0;
}

static bool add_process(const struct walk *walk, const char *path, pid_t pid, struct error *err)
{
	struct strays *strays = walk->strays;
	struct process process;

	/* Processes of another pid namespace are listed as 0. */
	if (pid <= 0 || pid == getpid())
		return true;
	if (!process_read(pid, &process))
		return kill(pid, 0) == 0 || errno != EPERM ||
		       fail(err, "/proc hides other users' processes; run this as root");
	if (process.uid < walk->least_uid || in_job_without_memory_cgroup(walk, pid))
		return true;

	struct stray *items = array_grow(strays->items, strays->count, sizeof(*items));

	if (items)
		strays->items = items;
	if (!items || !(items[strays->count].cgroup = strdup(path)))
		return fail(err, "out of memory");
	items[strays->count++].process = process;
	return true;
}

static int by_age(const void *a, const void *b)
{
	const struct process *first = &((const struct stray *)a)->process;
	const struct process *second = &((const struct stray *)b)->process;

	if (first->start_ticks != second->start_ticks)
		return first->start_ticks < second->start_ticks ? -1 : 1;
	return first->pid - second->pid;
}

/*
 * logind starts a manager and its PAM helper beside every login. They are told by age rather than
 * by name, which a user can forge: all else in that cgroup descends from them.
 */
static void drop_user_manager(struct strays *strays, size_t first)
{
	struct stray *items = strays->items + first;
	size_t count = strays->count - first, dropped = 0;

	qsort(items, count, sizeof(*items), by_age);
	if (items[0].process.parent == 1)
		dropped++;
	if (dropped && count > 1 && items[1].process.parent == items[0].process.pid &&
	    strcmp(items[1].process.name, "(sd-pam)") == 0)
		dropped++;
	for (size_t i = 0; i < dropped; i++)
		free(items[i].cgroup);
	memmove(items, items + dropped, (count - dropped) * sizeof(*items));
	strays->count -= dropped;
}

/* Not cgroup_get_procs(), which takes a read error for a list that needs more room. */
static bool add_cgroup(const struct walk *walk, const char *path, struct error *err)
{
	struct strays *strays = walk->strays;
	size_t first = strays->count;
	void *handle = NULL;
	char file[] = "cgroup.procs", line[32];
	int result = cgroup_read_value_begin(CONTROLLER, path, file, &handle, line, sizeof(line));
	bool ok = result != ECGOTHER || cgroup_get_last_errno() == ENOENT ||
	          cgroup_get_last_errno() == ENODEV ||
	          fail(err, "%s: cannot read cgroup %s", strerror(cgroup_get_last_errno()), path);

	for (; ok && result == 0; result = cgroup_read_value_next(&handle, line, sizeof(line)))
		ok = add_process(walk, path, (pid_t)strtol(line, NULL, 10), err);
	if (handle)
		cgroup_read_value_end(&handle);
	if (strays->count > first && place_is_user_manager(path))
		drop_user_manager(strays, first);
	uint64_t bytes = strays->count > first ? memory_in_use(walk, path) : 0;

	for (size_t i = first; i < strays->count; i++)
		strays->items[i].cgroup_bytes = bytes;
	return ok;
}

static bool walk_tree(const struct walk *walk, struct error *err)
{
	struct cgroup_file_info info;
	void *handle = NULL;
	int base, job_depth = INT_MAX;
	int result = cgroup_walk_tree_begin(CONTROLLER, "/", 0, &handle, &info, &base);
	bool ok = true;

	for (; ok && result == 0; result = cgroup_walk_tree_next(0, &handle, &info, base)) {
		if (info.type != CGROUP_FILE_TYPE_DIR || info.depth > job_depth)
			continue;
		const char *path = info.full_path + strlen(walk->root);

		while (path[0] == '/' && path[1] == '/')
			path++;
		job_depth = place_is_job(walk->root, path, 0) ? info.depth : INT_MAX;
		if (job_depth == INT_MAX)
			ok = add_cgroup(walk, *path ? path : "/", err);
	}
	if (handle)
		cgroup_walk_tree_end(&handle);
	return ok && (result == ECGEOF ||
	              fail(err, "cannot walk %s: %s", walk->root, cgroup_strerror(result)));
}

bool strays_find(struct strays *strays, uid_t least_uid, struct error *err)
{
	struct walk walk = { .strays = strays, .least_uid = least_uid };
	char marker[PATH_MAX];
	int result = cgroup_init();

	*strays = (struct strays){ 0 };
	if (result == 0)
		result = cgroup_get_subsys_mount_point(CONTROLLER, &walk.root);
	if (result != 0)
		return fail(err, "cannot find the " CONTROLLER " cgroups: %s",
		            cgroup_strerror(result));
	snprintf(marker, sizeof(marker), "%s/cgroup.controllers", walk.root);
	walk.v1 = access(marker, F_OK) != 0;
	bool ok = walk_tree(&walk, err);

	free(walk.root);
	return ok;
}

void strays_free(struct strays *strays)
{
	for (size_t i = 0; i < strays->count; i++)
		free(strays->items[i].cgroup);
	free(strays->items);
	*strays = (struct strays){ 0 };
}
