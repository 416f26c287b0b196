#include "tools/sguard/strays/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum { STATE = 3, PPID = 4, UTIME = 14, STIME = 15, STARTTIME = 22, RSS = 24 };

/* Returns how many bytes of the file's start are now in buffer, with a NUL after them. */
static size_t read_start(pid_t pid, const char *name, char *buffer, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t count = fd < 0 ? 0 : read(fd, buffer, size - 1);
	size_t length = count > 0 ? (size_t)count : 0;

	if (fd >= 0)
		close(fd);
	buffer[length] = '\0';
	return length;
}

bool process_parse_stat(const char *text, struct process *process)
{
	/* The name is the user's to choose, parentheses and all. */
	const char *open = strchr(text, '('), *close = strrchr(text, ')');
	uint64_t fields[RSS + 1];

	if (!open || !close || close < open)
		return false;
	const char *field = close;

	for (int number = STATE; number <= RSS; number++) {
		if (!(field = strchr(field, ' ')))
			return false;
		fields[number] = strtoull(++field, NULL, 10);
	}
	process->pid = (pid_t)strtol(text, NULL, 10);
	process->parent = (pid_t)fields[PPID];
	process->cpu_ticks = fields[UTIME] + fields[STIME];
	process->start_ticks = fields[STARTTIME];
	process->resident_pages = fields[RSS];
	snprintf(process->name, sizeof(process->name), "%.*s", (int)(close - open - 1), open + 1);
	return true;
}

bool process_read(pid_t pid, struct process *process)
{
	char text[1024];

	/* The real uid: the folder's owner is root for a process that cannot be traced. */
	read_start(pid, "status", text, sizeof(text));
	const char *uid = strstr(text, "\nUid:");

	if (!uid)
		return false;
	process->uid = (uid_t)strtoul(uid + strlen("\nUid:"), NULL, 10);
	read_start(pid, "stat", text, sizeof(text));
	return process_parse_stat(text, process);
}

void process_command(const struct process *process, char *command, size_t size)
{
	size_t length = read_start(process->pid, "cmdline", command, size);

	while (length > 0 && command[length - 1] == '\0')
		length--;
	for (size_t i = 0; i < length; i++)
		if (command[i] == '\0')
			command[i] = ' ';
	if (length == 0)
		snprintf(command, size, "[%s]", process->name);
}
