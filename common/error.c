#include "common/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/text.h"

void error_set(struct error *err, const char *format, ...)
{
	int cause = errno;
	struct error next;
	va_list args;

	va_start(args, format);
	vsnprintf(next.text, sizeof(next.text), format, args);
	va_end(args);
	text_sanitize(next.text);
	*err = next;
	errno = cause;
}
