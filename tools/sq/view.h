/* Each view loads what it needs, and no more, and prints it. */
#pragma once

#include "tools/sq/load.h"
#include "tools/sq/sheet.h"

struct options {
	const char *partitions; /* a comma-separated list, or NULL for all */
	const char *subject;    /* the hostlist, user or job id, or NULL */
	bool json;
};

typedef bool view_fn(struct snapshot *snapshot, const struct options *options, struct error *err);

view_fn view_partitions, view_nodes, view_user, view_queue, view_fit, view_why;

/* The end of view_user. */
void view_hints(const struct snapshot *snapshot, struct job_list pending, bool json);

/* Fails if -p names a partition that is not among those loaded. */
bool view_check_partitions(const struct snapshot *snapshot, const struct options *options,
                           struct error *err);
bool view_wants(const struct options *options, const struct partition *partition);

/* Starts a view of one table. With --json there is no sheet, and the rows go under the key. */
struct sheet *view_begin(const struct options *options, const char *key, const struct field *fields,
                         size_t count);
void view_end(struct sheet *sheet, const char *title, const char *if_empty);

/* Prints the whole of a view that PrivateData hides: in JSON, null for each of the keys. */
bool view_hidden(const struct options *options, const char *const *keys);
#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })
