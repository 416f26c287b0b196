#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY };

/* Reads until the end of the file or of the buffer, and terminates the text. */
static ssize_t read_all(int fd, char *buffer, size_t size)
{
	size_t length = 0;

	while (length < size - 1) {
		ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer + length, size - 1 - length));

		if (count < 0)
			return -1;
		if (count == 0)
			break;
		length += (size_t)count;
	}
	buffer[length] = '\0';
	return (ssize_t)length;
}

static void normalize(char *text)
{
	static const char mark[] = "\xef\xbb\xbf";
	const char *in = text + (strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0);

	if (in == text && !strchr(text, '\r'))
		return;
	for (; *in; in++) {
		if (*in != '\r')
			*text++ = *in;
		else if (in[1] != '\n')
			*text++ = '\n';
	}
	*text = '\0';
}

static char *read_text(int fd, size_t max_bytes, struct error *err)
{
	struct stat status;
	char *text = NULL;
	ssize_t length;

	if (fstat(fd, &status) != 0)
		goto failed;
	if (!S_ISREG(status.st_mode)) {
		error_set(err, "it is not a regular file");
		return NULL;
	}
	if ((size_t)status.st_size > max_bytes) {
		error_set(err, "it is over the limit of %zu KiB", max_bytes / 1024);
		return NULL;
	}
	text = malloc((size_t)status.st_size + 1);
	if (!text || (length = read_all(fd, text, (size_t)status.st_size + 1)) < 0)
		goto failed;
	if (strlen(text) == (size_t)length) {
		normalize(text);
		return text;
	}
	error_set(err, "it has NUL bytes, as UTF-16 does; save it as UTF-8");
	free(text);
	return NULL;
failed:
	error_set(err, "%m");
	free(text);
	return NULL;
}

char *file_read_text(const char *path, size_t max_bytes, struct error *err)
{
	int fd = open(path, READ_FLAGS);

	if (fd < 0) {
		error_set(err, "cannot read %s: %m", path);
		return NULL;
	}
	char *text = read_text(fd, max_bytes, err);

	close(fd);
	if (!text) {
		error_set(err, "cannot read %s: %s", path, err->text);
		errno = EINVAL;
	}
	return text;
}

bool file_read_value(const char *dir, const char *name, char *buffer, size_t size)
{
	char path[PATH_MAX];
	int fd = file_join(path, dir, name) ? open(path, READ_FLAGS) : -1;

	if (fd < 0)
		return false;
	ssize_t length = read_all(fd, buffer, size);

	close(fd);
	if (length > 0 && buffer[length - 1] == '\n')
		buffer[length - 1] = '\0';
	return length >= 0;
}

bool file_join(char *path, const char *dir, const char *name)
{
	if (snprintf(path, PATH_MAX, "%s/%s", dir, name) < PATH_MAX)
		return true;
	errno = ENAMETOOLONG;
	return false;
}
