/*
 * A conversation with the slurmstepd of a job's extern step. The protocol is private to Slurm
 * (src/common/stepd_api.h, src/slurmd/slurmstepd/req.c), and only stepd.c knows it.
 * Failures leave their cause in errno.
 */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "common/deadline.h"

enum stepd_state { STEPD_STARTING, STEPD_RUNNING, STEPD_ENDING };
enum { STEPD_MAX_NAMESPACES = 8 };

struct stepd {
	int fd;
	pid_t pid;
	size_t received;
	struct {
		int32_t version;
		uint32_t owner;
		int32_t state;
		uint32_t node_index;
	} hello; /* valid once stepd_hear() has succeeded */
};

/* Whether a file in the spool folder is an extern step's socket, and of which job. */
bool stepd_socket_job(const char *name, uint32_t *job_id);

/*
 * Connects and asks for the hello, without waiting. errno is ESRCH if no slurmstepd is behind the
 * socket: it has crashed or ended, or the listener is not trusted.
 */
bool stepd_open(struct stepd *stepd, const char *path);
/* Takes in the hello. With a deadline of 0, ETIMEDOUT means that it may be called again. */
bool stepd_hear(struct stepd *stepd, deadline_t deadline);
void stepd_close(struct stepd *stepd);

enum stepd_state stepd_state(const struct stepd *stepd);
bool stepd_refresh_state(struct stepd *stepd, deadline_t deadline);

/* From 25.05 only slurmstepd can make the login's cgroup. Up to 24.11, asking can crash it. */
bool stepd_adopts(const struct stepd *stepd);
/* Success does not prove that the kernel allowed the move. */
bool stepd_adopt(struct stepd *stepd, pid_t pid, deadline_t deadline);

/* The step's memory where ulimit_pam_adopt is ours to apply (23.02 to 24.11), else 0. */
bool stepd_memory_to_limit(struct stepd *stepd, uint64_t *megabytes, deadline_t deadline);

/* display is 0 and authority empty for a job without X11 forwarding. */
bool stepd_x11(struct stepd *stepd, int32_t *display, char authority[PATH_MAX],
               deadline_t deadline);

/* The caller closes the *count descriptors, even after a failure. */
bool stepd_namespaces(struct stepd *stepd, int fds[STEPD_MAX_NAMESPACES], size_t *count,
                      deadline_t deadline);
