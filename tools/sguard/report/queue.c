/*
 * Scanning the queue whenever a job ends would cost its length squared, and one array can queue
 * 100,000 jobs. So jobs wait in one lane per CPU count, under a tree whose nodes hold the least
 * that any job below them asks for, and the oldest ticket.
 */
#include "tools/sguard/report/queue.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"

/*
 * The least time, memory and GPUs under a node may belong to different jobs, none of which fits.
 * A search gives up after this many such nodes, as Slurm's does at bf_max_job_test. Where only
 * CPUs are scarce there are none.
 */
#define DEAD_ENDS_MAX 64

#define TAKEN UINT32_MAX

struct node {
	uint32_t ticket, megabytes, gpus, limit;
};

static const struct node vacant = { TAKEN, UINT32_MAX, UINT32_MAX, UINT32_MAX };

struct lane {
	struct node least; /* a copy of the root, to pass over a lane without touching it */
	uint32_t cpus;
	uint32_t places; /* a power of two */
	uint32_t used;   /* places handed out so far */
	uint32_t waiting;
	struct node *tree; /* the root is 1; place p is node places + p */
};

struct ticket {
	uint32_t job; /* or TAKEN */
	uint32_t cpus;
	uint32_t place;
};

struct queue {
	struct lane *lanes; /* those with a waiting job, narrowest first */
	size_t lane_count;
	size_t lane_room;
	struct ticket *tickets; /* in order of arrival */
	uint32_t oldest;
	uint32_t issued;
};

struct queue *queue_create(size_t max_pushes)
{
	struct queue *queue = alloc_array(1, sizeof(*queue));

	queue->tickets = alloc_resize(NULL, max_pushes, sizeof(*queue->tickets));
	return queue;
}

void queue_destroy(struct queue *queue)
{
	if (!queue)
		return;
	for (size_t i = 0; i < queue->lane_count; i++)
		free(queue->lanes[i].tree);
	free(queue->lanes);
	free(queue->tickets);
	free(queue);
}

static struct node least_of(const struct node *a, const struct node *b)
{
	return (struct node){ MIN(a->ticket, b->ticket), MIN(a->megabytes, b->megabytes),
		              MIN(a->gpus, b->gpus), MIN(a->limit, b->limit) };
}

static void lane_set(struct lane *lane, uint32_t place, struct node leaf)
{
	size_t node = (size_t)lane->places + place;

	lane->tree[node] = leaf;
	for (node /= 2; node; node /= 2) {
		struct node least = least_of(&lane->tree[2 * node], &lane->tree[2 * node + 1]);

		if (memcmp(&least, &lane->tree[node], sizeof(least)) == 0)
			break;
		lane->tree[node] = least;
	}
	lane->least = lane->tree[1];
}

static void lane_append(struct queue *queue, struct lane *lane, struct node leaf)
{
	queue->tickets[leaf.ticket].place = lane->used;
	lane_set(lane, lane->used++, leaf);
	lane->waiting++;
}

/* Moves the waiting jobs of a full lane to the front of one with as many places to spare. */
static void lane_renew(struct queue *queue, struct lane *lane)
{
	struct lane old = *lane;

	*lane = (struct lane){ .cpus = old.cpus, .places = 4 };
	while (lane->places < 2 * old.waiting)
		lane->places *= 2;
	lane->tree = alloc_resize(NULL, 2 * (size_t)lane->places, sizeof(*lane->tree));
	for (size_t node = 0; node < 2 * (size_t)lane->places; node++)
		lane->tree[node] = vacant;
	for (uint32_t place = 0; place < old.used; place++)
		if (old.tree[old.places + place].ticket != TAKEN)
			lane_append(queue, lane, old.tree[old.places + place]);
	free(old.tree);
}

/* Where the lane for this CPU count is, or belongs. */
static size_t lane_index(const struct queue *queue, uint32_t cpus)
{
	size_t low = 0;

	for (size_t high = queue->lane_count; low < high;) {
		size_t middle = (low + high) / 2;

		if (queue->lanes[middle].cpus < cpus)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void queue_push(struct queue *queue, uint32_t job, const struct ask *ask)
{
	size_t index = lane_index(queue, ask->cpus);
	struct lane *lane;

	if (index == queue->lane_count || queue->lanes[index].cpus != ask->cpus) {
		if (queue->lane_count == queue->lane_room)
			queue->lanes =
				alloc_resize(queue->lanes, ++queue->lane_room, sizeof(*lane));
		lane = &queue->lanes[index];
		memmove(lane + 1, lane, (queue->lane_count++ - index) * sizeof(*lane));
		*lane = (struct lane){ .cpus = ask->cpus };
	}
	lane = &queue->lanes[index];
	if (lane->used == lane->places)
		lane_renew(queue, lane);
	queue->tickets[queue->issued] = (struct ticket){ .job = job, .cpus = ask->cpus };
	lane_append(queue, lane,
	            (struct node){ queue->issued++, ask->megabytes, ask->gpus, ask->limit });
}

static uint32_t take(struct queue *queue, struct ticket *ticket)
{
	size_t index = lane_index(queue, ticket->cpus);
	struct lane *lane = &queue->lanes[index];
	uint32_t job = ticket->job;

	ticket->job = TAKEN;
	lane_set(lane, ticket->place, vacant);
	if (--lane->waiting == 0) {
		free(lane->tree);
		memmove(lane, lane + 1, (--queue->lane_count - index) * sizeof(*lane));
	}
	return job;
}

bool queue_take_oldest(struct queue *queue, uint32_t *job)
{
	if (queue->lane_count == 0)
		return false;
	while (queue->tickets[queue->oldest].job == TAKEN)
		queue->oldest++;
	*job = take(queue, &queue->tickets[queue->oldest]);
	return true;
}

static inline bool may_fit(const struct gap *gap, const struct lane *lane, const struct node *node,
                           uint32_t before)
{
	const struct ask least = { lane->cpus, node->megabytes, node->gpus, node->limit };

	return gap_admits(gap, &least) & (node->ticket < before);
}

/* The lane's first ticket that the gap admits, if that is older than best; or else best. */
static uint32_t lane_search(const struct lane *lane, const struct gap *gap, uint32_t best,
                            int *dead_ends)
{
	size_t node = 1;

	while (node && *dead_ends < DEAD_ENDS_MAX) {
		const struct node *here = &lane->tree[node];

		if (here->ticket > best && here->ticket != TAKEN)
			break;
		if (may_fit(gap, lane, here, best)) {
			if (node >= lane->places)
				return here->ticket;
			/* Most of a search is spent waiting for memory. */
			if (4 * node < lane->places) {
				__builtin_prefetch(&lane->tree[8 * node]);
				__builtin_prefetch(&lane->tree[8 * node + 4]);
			}
			node *= 2;
			continue;
		}
		for (; node % 2; node /= 2)
			++*dead_ends;
		node += node != 0;
	}
	return best;
}

bool queue_take_fitting(struct queue *queue, const struct gap *gap, uint32_t *job)
{
	uint32_t oldest = TAKEN;
	int dead_ends = 0;

	/* Wide jobs have waited longest, so finding one first cuts the other searches short. */
	for (size_t i = lane_index(queue, (uint32_t)gap->free.cpus + 1); i-- > 0;) {
		const struct lane *lane = &queue->lanes[i];

		if (may_fit(gap, lane, &lane->least, oldest))
			oldest = lane_search(lane, gap, oldest, &dead_ends);
	}
	if (oldest == TAKEN)
		return false;
	*job = take(queue, &queue->tickets[oldest]);
	return true;
}
