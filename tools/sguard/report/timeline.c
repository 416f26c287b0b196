/*
 * A treap of moments. Each knows what comes back at it and in its earlier subtree, so a wide
 * job's start is found without walking over every running job.
 */
#include "tools/sguard/report/timeline.h"

#include <stdlib.h>

#include "common/alloc.h"

enum side { EARLIER, LATER };

struct moment {
	int64_t when;
	struct moment *child[2];
	uint64_t rank;
	struct resources own;
	struct resources earlier;
};

struct timeline {
	struct moment *root;
};

struct timeline *timeline_create(void)
{
	return alloc_array(1, sizeof(struct timeline));
}

/* Lifts one child of *link into its place. */
static void rotate(struct moment **link, enum side side)
{
	struct moment *old = *link;
	struct moment *top = old->child[side];

	old->child[side] = top->child[!side];
	top->child[!side] = old;
	*link = top;
	if (side == EARLIER)
		old->earlier = resources_sub(old->earlier, resources_add(top->earlier, top->own));
	else
		top->earlier = resources_add(top->earlier, resources_add(old->earlier, old->own));
}

/* Drops a moment at which nothing comes back any more. */
static void drop(struct moment **link)
{
	struct moment *moment = *link;

	while (moment->child[EARLIER] && moment->child[LATER]) {
		enum side side = moment->child[LATER]->rank > moment->child[EARLIER]->rank;

		rotate(link, side);
		link = &(*link)->child[!side];
	}
	*link = moment->child[EARLIER] ? moment->child[EARLIER] : moment->child[LATER];
	free(moment);
}

void timeline_destroy(struct timeline *timeline)
{
	while (timeline && timeline->root)
		drop(&timeline->root);
	free(timeline);
}

/* Scrambles a time, so that times in order still give a balanced tree. */
static uint64_t rank_of(int64_t when)
{
	uint64_t rank = (uint64_t)when * 0x9e3779b97f4a7c15U;

	return (rank ^ rank >> 32) * 0xd6e8feb86659fd93U;
}

static void add(struct moment **link, int64_t when, const struct resources *held)
{
	struct moment *moment = *link;

	if (!moment) {
		*link = alloc_resize(NULL, 1, sizeof(**link));
		**link = (struct moment){ .when = when, .rank = rank_of(when), .own = *held };
	} else if (when == moment->when) {
		moment->own = resources_add(moment->own, *held);
	} else {
		enum side side = when > moment->when;

		if (side == EARLIER)
			moment->earlier = resources_add(moment->earlier, *held);
		add(&moment->child[side], when, held);
		if (moment->child[side]->rank > moment->rank)
			rotate(link, side);
	}
}

void timeline_add(struct timeline *timeline, int64_t when, struct resources held)
{
	add(&timeline->root, when, &held);
}

void timeline_remove(struct timeline *timeline, int64_t when, struct resources held)
{
	struct moment **link = &timeline->root;

	while ((*link)->when != when) {
		enum side side = when > (*link)->when;

		if (side == EARLIER)
			(*link)->earlier = resources_sub((*link)->earlier, held);
		link = &(*link)->child[side];
	}
	(*link)->own = resources_sub((*link)->own, held);
	if ((*link)->own.cpus == 0)
		drop(link);
}

int64_t timeline_first_fit(const struct timeline *timeline, struct resources need,
                           struct resources *room)
{
	struct resources before = *room;
	int64_t first = INT64_MAX;

	for (const struct moment *moment = timeline->root; moment;) {
		struct resources then =
			resources_add(before, resources_add(moment->earlier, moment->own));

		if (resources_fit(need, then)) {
			first = moment->when;
			*room = then;
			moment = moment->child[EARLIER];
		} else {
			before = then;
			moment = moment->child[LATER];
		}
	}
	return first;
}
