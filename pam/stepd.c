#include "pam/stepd.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum request {
	REQUEST_STATE = 5,
	REQUEST_MEMORY = 19,
	REQUEST_OWNER = 20,
	REQUEST_NODE_INDEX = 21,
	REQUEST_ADOPT = 22,
	REQUEST_X11 = 23,
	REQUEST_MOUNT_NAMESPACE = 26,
	REQUEST_NAMESPACES = 28,
};

enum version {
	VERSION_22_05 = 38 << 8,
	VERSION_23_02 = 39 << 8,
	VERSION_25_05 = 43 << 8,
	VERSION_25_11 = 44 << 8,
	/* A step accepts any version from its own oldest up, and replies with its own. */
	VERSION_ANY = 255 << 8,
};

enum { WIRE_RUNNING = 2 };

static bool refuse(int cause)
{
	errno = cause;
	return false;
}

/* Requests are far smaller than a socket's buffer, so a send is whole or fails. */
static bool transmit(const struct stepd *stepd, const int32_t *words, size_t size)
{
	return send(stepd->fd, words, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static bool receive_rest(const struct stepd *stepd, void *buffer, size_t size, size_t *received,
                         deadline_t deadline)
{
	while (*received < size) {
		ssize_t count = read(stepd->fd, (char *)buffer + *received, size - *received);

		if (count > 0)
			*received += (size_t)count;
		else if (count == 0)
			return refuse(ECONNRESET);
		else if (errno == EAGAIN && deadline == 0)
			return refuse(ETIMEDOUT);
		else if (errno != EAGAIN || !deadline_await(stepd->fd, deadline))
			return false;
	}
	return true;
}

static bool receive(const struct stepd *stepd, void *buffer, size_t size, deadline_t deadline)
{
	size_t received = 0;

	return receive_rest(stepd, buffer, size, &received, deadline);
}

static bool ask(const struct stepd *stepd, int32_t request, void *reply, size_t size,
                deadline_t deadline)
{
	return transmit(stepd, &request, sizeof(request)) && receive(stepd, reply, size, deadline);
}

static bool receive_descriptor(const struct stepd *stepd, int *fd, deadline_t deadline)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(int))];
	} control = { 0 };
	char byte;
	struct iovec data = { &byte, 1 };
	struct msghdr message = { .msg_iov = &data,
		                  .msg_iovlen = 1,
		                  .msg_control = &control,
		                  .msg_controllen = sizeof(control) };

	if (!deadline_await(stepd->fd, deadline) ||
	    recvmsg(stepd->fd, &message, MSG_CMSG_CLOEXEC) < 0)
		return false;
	if (control.header.cmsg_level != SOL_SOCKET || control.header.cmsg_type != SCM_RIGHTS)
		return refuse(EPROTO);
	memcpy(fd, CMSG_DATA(&control.header), sizeof(*fd));
	return true;
}

bool stepd_socket_job(const char *name, uint32_t *job_id)
{
	/* NODE_JOB.STEP, where the node's name may have underscores too. */
	const char *digits = strrchr(name, '_');
	char *end;

	if (!digits || digits[1] < '1' || digits[1] > '9')
		return false;
	unsigned long long number = strtoull(digits + 1, &end, 10);

	*job_id = (uint32_t)number;
	return number <= UINT32_MAX && strcmp(end, ".4294967292") == 0;
}

static bool greet(struct stepd *stepd, const struct sockaddr_un *address)
{
	static const int32_t questions[] = { VERSION_ANY, REQUEST_OWNER, REQUEST_STATE,
		                             REQUEST_NODE_INDEX };
	struct ucred peer;
	socklen_t size = sizeof(peer);

	if (connect(stepd->fd, (const struct sockaddr *)address, sizeof(*address)) != 0)
		return refuse(errno == ECONNREFUSED || errno == ENOENT ? ESRCH : errno);
	if (getsockopt(stepd->fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
		return false;
	if (peer.uid != geteuid())
		return refuse(ESRCH);
	stepd->pid = peer.pid;
	return transmit(stepd, questions, sizeof(questions));
}

bool stepd_open(struct stepd *stepd, const char *path)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	*stepd = (struct stepd){ .fd = -1 };
	if (!memccpy(address.sun_path, path, '\0', sizeof(address.sun_path)))
		return refuse(ENAMETOOLONG);
	stepd->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (stepd->fd >= 0 && greet(stepd, &address))
		return true;
	stepd_close(stepd);
	return false;
}

bool stepd_hear(struct stepd *stepd, deadline_t deadline)
{
	if (!receive_rest(stepd, &stepd->hello, sizeof(stepd->hello), &stepd->received, deadline))
		return false;
	return (stepd->hello.version >= VERSION_22_05 && stepd->hello.version < VERSION_ANY) ||
	       refuse(EPROTO);
}

void stepd_close(struct stepd *stepd)
{
	int cause = errno;

	if (stepd->fd >= 0)
		close(stepd->fd);
	stepd->fd = -1;
	errno = cause;
}

enum stepd_state stepd_state(const struct stepd *stepd)
{
	if (stepd->hello.state == WIRE_RUNNING)
		return STEPD_RUNNING;
	return stepd->hello.state < WIRE_RUNNING ? STEPD_STARTING : STEPD_ENDING;
}

bool stepd_refresh_state(struct stepd *stepd, deadline_t deadline)
{
	return ask(stepd, REQUEST_STATE, &stepd->hello.state, sizeof(stepd->hello.state), deadline);
}

bool stepd_adopts(const struct stepd *stepd)
{
	return stepd->hello.version >= VERSION_25_05;
}

bool stepd_adopt(struct stepd *stepd, pid_t pid, deadline_t deadline)
{
	/* In one write: the step holds a lock while it waits for the pid. */
	const int32_t words[] = { REQUEST_ADOPT, pid };
	int32_t result;

	return transmit(stepd, words, sizeof(words)) &&
	       receive(stepd, &result, sizeof(result), deadline) && (result == 0 || refuse(EPERM));
}

bool stepd_memory_to_limit(struct stepd *stepd, uint64_t *megabytes, deadline_t deadline)
{
	struct {
		uint64_t job, step;
	} reply = { 0 };
	bool ours = stepd->hello.version >= VERSION_23_02 && !stepd_adopts(stepd);
	bool ok = !ours || ask(stepd, REQUEST_MEMORY, &reply, sizeof(reply), deadline);

	*megabytes = reply.step;
	return ok;
}

bool stepd_x11(struct stepd *stepd, int32_t *display, char authority[PATH_MAX], deadline_t deadline)
{
	struct {
		int32_t display;
		uint32_t length;
	} reply;

	if (!ask(stepd, REQUEST_X11, &reply, sizeof(reply), deadline))
		return false;
	if (reply.length >= PATH_MAX)
		return refuse(EPROTO);
	*display = reply.display;
	authority[reply.length] = '\0';
	return receive(stepd, authority, reply.length, deadline);
}

bool stepd_namespaces(struct stepd *stepd, int fds[STEPD_MAX_NAMESPACES], size_t *count,
                      deadline_t deadline)
{
	bool listed = stepd->hello.version >= VERSION_25_11;
	int32_t reply, type;

	*count = 0;
	if (!ask(stepd, listed ? REQUEST_NAMESPACES : REQUEST_MOUNT_NAMESPACE, &reply,
	         sizeof(reply), deadline))
		return false;
	/* The older reply is the step's own descriptor number, or 0 for none. */
	if (!listed && reply > 0)
		reply = 1;
	if (reply < 0 || reply > STEPD_MAX_NAMESPACES)
		return refuse(EPROTO);
	for (; *count < (size_t)reply; ++*count)
		if ((listed && !receive(stepd, &type, sizeof(type), deadline)) ||
		    !receive_descriptor(stepd, &fds[*count], deadline))
			return false;
	return true;
}
