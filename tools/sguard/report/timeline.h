/* When the scheduler expects running jobs to give their resources back. */
#pragma once

#include "tools/sguard/report/resources.h"

struct timeline;

struct timeline *timeline_create(void);
void timeline_destroy(struct timeline *timeline);

void timeline_add(struct timeline *timeline, int64_t when, struct resources held);
/* Undoes one timeline_add() that had the same arguments. */
void timeline_remove(struct timeline *timeline, int64_t when, struct resources held);

/*
 * The first moment at which need fits into *room and all that has come back by then, which is
 * added to *room. The need must fit in the end.
 */
int64_t timeline_first_fit(const struct timeline *timeline, struct resources need,
                           struct resources *room);
