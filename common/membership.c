#include "common/membership.h"

#include <stdio.h>

#include "common/array.h"
#include "common/file.h"

bool membership_read(struct membership *membership, const struct login_settings *settings,
                     pid_t pid)
{
	char name[32];

	membership->count = 0;
	snprintf(name, sizeof(name), "%d/cgroup", (int)pid);
	if (!file_read_value(settings->proc_dir, name, membership->text, sizeof(membership->text)))
		return false;
	membership_parse(membership);
	return true;
}

void membership_parse(struct membership *membership)
{
	char *rest = membership->text;

	membership->count = 0;
	/* Each line is NUMBER:CONTROLLERS:PATH; see cgroups(7). */
	while (rest && membership->count < ARRAY_SIZE(membership->lines)) {
		char *path = strsep(&rest, "\n");

		strsep(&path, ":");
		char *controllers = strsep(&path, ":");

		if (!path || *path != '/')
			continue;
		*strchrnul(controllers, ',') = '\0';
		if (strncmp(controllers, "name=", strlen("name=")) == 0)
			controllers += strlen("name=");
		membership->lines[membership->count++] = (struct hierarchy){ controllers, path };
	}
}

const char *membership_path(const struct membership *membership, const char *name)
{
	for (size_t i = 0; i < membership->count; i++)
		if (strcmp(membership->lines[i].name, name) == 0)
			return membership->lines[i].path;
	return "";
}
