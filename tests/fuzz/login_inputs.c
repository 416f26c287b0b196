/* What the PAM module parses: its settings, slurm.conf, /proc/PID/cgroup and sockets' names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/membership.h"
#include "pam/node.h"
#include "pam/stepd.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("input", 0);
	struct membership membership = { 0 };
	struct login_settings settings;
	struct error err;
	struct node node;
	char path[32];
	uint32_t id;

	if (write(fd, data, size) != (ssize_t)size)
		abort();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	login_settings_read(&settings, path, &err);
	login_settings_free(&settings);
	node_read(&node, &(struct login_settings){ .slurm_conf = path }, &err);
	close(fd);

	memcpy(membership.text, data, size < PATH_MAX ? size : PATH_MAX);
	stepd_socket_job(membership.text, &id);
	membership_parse(&membership);
	return 0;
}
