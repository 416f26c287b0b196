/* A mock slurmstepd, with each release's quirks. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/array.h"
#include "tests/mock/node.h"
#include "tests/unit/unit.h"

struct talk {
	int fd;
	pid_t peer;
	const struct mock_job *job;
	const char *path;
	unsigned states; /* state requests so far */
};

static void say(const struct talk *talk, const void *data, size_t size)
{
	size_t step = talk->job->conduct == ANSWERS_BYTE_BY_BYTE ? 1 : size;

	for (size_t sent = 0; sent < size; sent += step) {
		send(talk->fd, (const char *)data + sent, step, MSG_NOSIGNAL);
		if (step < size)
			usleep(500);
	}
}

static void say_word(const struct talk *talk, uint32_t word)
{
	say(talk, &word, sizeof(word));
}

static void say_descriptor(const struct talk *talk)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(int))];
	} control = { .header = { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	char byte = 0;
	struct iovec data = { &byte, 1 };
	int fd = open("/dev/null", O_RDONLY);

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	sendmsg(talk->fd,
	        &(struct msghdr){ .msg_iov = &data,
	                          .msg_iovlen = 1,
	                          .msg_control = &control,
	                          .msg_controllen = sizeof(control) },
	        MSG_NOSIGNAL);
}

static uint32_t state(struct talk *talk)
{
	static unsigned asked;
	enum conduct conduct = talk->job->conduct;

	if (talk->states++ > 0) {
		if (conduct == STALLS_DURING_ENTRY)
			pause();
		if (conduct == ENDS_DURING_ENTRY)
			return 4;
		if (conduct != KERNEL_IGNORES_MOVE)
			mock_show_moves(talk->peer, talk->job->v1);
	}
	if (conduct == KEEPS_STARTING || (conduct == STARTS_SOON && asked++ < 3))
		return 1;
	return conduct == IS_ENDING ? 3 : 2;
}

static void adopt(const struct talk *talk)
{
	static const char *const v1[] = { "freezer", "cpuset", "memory", "devices", "cpu" };
	char file[PATH_MAX];
	int32_t pid;

	/* Older releases crash in ordinary use; this one always does. */
	if (talk->job->release < R25_05 || recv(talk->fd, &pid, sizeof(pid), MSG_DONTWAIT) != 4)
		_exit(1);
	for (size_t i = 0; i < (talk->job->v1 ? ARRAY_SIZE(v1) : 1); i++) {
		snprintf(file, sizeof(file), "cgroup/%s%s/step_extern%s/cgroup.procs",
		         talk->job->v1 ? v1[i] : ".", talk->path,
		         talk->job->v1 ? "" : "/user/task_0");
		unit_write(file, "%d", pid);
	}
	say_word(talk, 0);
}

static void tell_x11(const struct talk *talk)
{
	static const char authority[] = "/tmp/.Xauthority-mock";

	say_word(talk, (uint32_t)talk->job->display);
	say_word(talk, talk->job->display ? sizeof(authority) : 0);
	if (talk->job->display)
		say(talk, authority, sizeof(authority));
}

static void tell_namespaces(const struct talk *talk, bool listed)
{
	bool has = talk->job->bad_namespace;

	/* The older request gets no reply from later releases, and the newer is unknown before. */
	if (listed != (talk->job->release >= R25_11))
		return;
	say_word(talk, !has ? 0 : listed ? 1 : 17);
	if (has && listed)
		say_word(talk, 0x20000);
	if (has)
		say_descriptor(talk);
}

static void answer(struct talk *talk, int32_t request)
{
	static const uint64_t megabytes[] = { 2048, 1024 };

	if (talk->job->conduct == SPEAKS_GARBAGE)
		say_word(talk, mock_alice());
	else if (request >= 256)
		say_word(talk, talk->job->release << 8);
	else if (request == 5)
		say_word(talk, state(talk));
	else if (request == 19)
		say(talk, megabytes, sizeof(megabytes));
	else if (request == 20)
		say_word(talk, mock_alice() + talk->job->bobs);
	else if (request == 21)
		say_word(talk, talk->job->node_index);
	else if (request == 22)
		adopt(talk);
	else if (request == 23)
		tell_x11(talk);
	else if (request == 26 || request == 28)
		tell_namespaces(talk, request == 28);
	else
		abort();
}

void mock_serve(int listener, const struct mock_job *job, const char *job_path)
{
	for (;;) {
		struct talk talk = { accept(listener, NULL, NULL), 0, job, job_path, 0 };
		struct ucred peer;
		socklen_t size = sizeof(peer);
		int32_t request;

		if (getsockopt(talk.fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
			abort();
		talk.peer = peer.pid;
		while (recv(talk.fd, &request, sizeof(request), MSG_WAITALL) == sizeof(request))
			answer(&talk, request);
		close(talk.fd);
	}
}
