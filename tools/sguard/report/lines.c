#include "tools/sguard/report/lines.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

enum { CHUNK = 1 << 16 };

struct lines {
	FILE *file;
	bool begun;
	bool after_return; /* a '\n' that follows belongs to the last line's end */
	iconv_t utf16;     /* NULL for UTF-8 */
	size_t raw_length;
	char raw[CHUNK];
	char *next, *end; /* what is left of text, with a NUL at the end */
	char text[LINES_MAX_BYTES + 2 * CHUNK + 1];
};

struct lines *lines_create(FILE *file)
{
	struct lines *lines = alloc_array(1, sizeof(*lines));

	lines->file = file;
	lines->next = lines->end = lines->text;
	return lines;
}

void lines_destroy(struct lines *lines)
{
	if (lines && lines->utf16)
		iconv_close(lines->utf16);
	free(lines);
}

static bool begin(struct lines *lines, const char *raw, struct error *err)
{
	lines->begun = true;
	if (memcmp(raw, "\x1f\x8b", 2) == 0)
		return fail(err, "it is compressed; use: zcat FILE | sguard report -");
	if (memcmp(raw, "PK\3\4", 4) == 0)
		return fail(err, "it is a workbook or an archive; save it as CSV");
	if (memcmp(raw, "\xff\xfe", 2) == 0 || memcmp(raw, "\xfe\xff", 2) == 0) {
		iconv_t utf16 = iconv_open("UTF-8", "UTF-16");

		if ((intptr_t)utf16 == -1)
			return fail(err, "cannot convert UTF-16: %m");
		lines->utf16 = utf16;
	}
	return true;
}

/* Appends a chunk to what is left. */
static bool fill(struct lines *lines, struct error *err)
{
	size_t left = (size_t)(lines->end - lines->next), room = sizeof(lines->text) - 1 - left;
	char *raw = lines->raw;

	lines->next = memmove(lines->text, lines->next, left);
	lines->end = lines->next + left;
	lines->raw_length +=
		fread(raw + lines->raw_length, 1, CHUNK - lines->raw_length, lines->file);
	if (ferror(lines->file))
		return fail(err, "%m");
	if (!lines->begun && !begin(lines, raw, err))
		return false;
	if (!lines->utf16) {
		lines->end = mempcpy(lines->end, raw, lines->raw_length);
		lines->raw_length = 0;
	} else if (iconv(lines->utf16, &raw, &lines->raw_length, &lines->end, &room) ==
	           (size_t)-1) {
		if (errno != EINVAL || feof(lines->file))
			return fail(err, "its UTF-16 is damaged here or further on");
		memmove(lines->raw, raw, lines->raw_length);
	}
	*lines->end = '\0';
	return true;
}

bool lines_next(struct lines *lines, char **line, struct error *err)
{
	for (;;) {
		if (lines->after_return && lines->next < lines->end) {
			lines->next += *lines->next == '\n';
			lines->after_return = false;
		}
		char *stop = lines->next + strcspn(lines->next, "\r\n");

		if (stop - lines->next > LINES_MAX_BYTES)
			return fail(err, "longer than %d bytes", LINES_MAX_BYTES);
		if (stop < lines->end && !*stop)
			return fail(err, "a NUL byte; this is not text");
		if (stop < lines->end || feof(lines->file)) {
			/* Each of several files that were joined may begin with a byte-order mark.
			 */
			if (strncmp(lines->next, "\xef\xbb\xbf", 3) == 0)
				lines->next += 3;
			*line = lines->next < lines->end ? lines->next : NULL;
			lines->after_return = *stop == '\r';
			lines->next = stop + (stop < lines->end);
			*stop = '\0';
			return true;
		}
		if (!fill(lines, err))
			return false;
	}
}
