/* One process, as /proc shows it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct process {
	pid_t pid, parent;
	uid_t uid;
	uint64_t cpu_ticks, start_ticks, resident_pages;
	char name[64];
};

/* text is that of /proc/PID/stat. Fills all but uid. */
bool process_parse_stat(const char *text, struct process *process);

/* Fails if the process has ended, or if /proc hides it. */
bool process_read(pid_t pid, struct process *process);

/* The start of its arguments, joined by blanks, or its name in brackets. */
void process_command(const struct process *process, char *command, size_t size);
