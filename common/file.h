/* Reading whole files, with a bound on size and no waiting on a FIFO or device. */
#pragma once

#include <stddef.h>

#include "common/error.h"

/*
 * Returns a regular file's text, to be freed, without a byte-order mark and with every line end
 * as '\n'. On failure errno is ENOENT only if the file is missing.
 */
char *file_read_text(const char *path, size_t max_bytes, struct error *err);

/* Reads DIR/NAME, a small kernel file, into buffer, without its last newline. */
bool file_read_value(const char *dir, const char *name, char *buffer, size_t size);

/* Writes DIR/NAME to path, which has PATH_MAX bytes; errno is ENAMETOOLONG if it does not fit. */
bool file_join(char *path, const char *dir, const char *name);
