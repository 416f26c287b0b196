/* What a long run is doing, on standard error. A run of under half a second says nothing. */
#pragma once

void progress_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Call this before other output. */
void progress_clear(void);
