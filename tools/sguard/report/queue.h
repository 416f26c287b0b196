/* The model's waiting jobs, oldest first, searchable for one that fits a gap. */
#pragma once

#include <stddef.h>

#include "tools/sguard/report/resources.h"

struct ask {
	uint32_t cpus;
	uint32_t megabytes;
	uint32_t gpus;
	uint32_t limit; /* seconds */
};

/* A job may take what is free if it ends within the window, or else only what is spare. */
struct gap {
	struct resources free;
	struct resources spare; /* no more than is free */
	int64_t window;
};

static inline struct resources ask_resources(const struct ask *ask)
{
	return (struct resources){ ask->cpus, ask->megabytes, ask->gpus };
}

static inline bool gap_admits(const struct gap *gap, const struct ask *ask)
{
	struct resources need = ask_resources(ask);
	bool brief = ask->limit <= gap->window;
	bool fits_free = resources_fit(need, gap->free),
	     fits_spare = resources_fit(need, gap->spare);

	/* Without branches, for the same reason as in resources_fit(). */
	return (brief & fits_free) | fits_spare;
}

struct queue;

/* At most max_pushes jobs will ever be pushed. */
struct queue *queue_create(size_t max_pushes);
void queue_destroy(struct queue *queue);

void queue_push(struct queue *queue, uint32_t job, const struct ask *ask);
/* These remove the job that they return, and are false if there is none. */
bool queue_take_oldest(struct queue *queue, uint32_t *job);
bool queue_take_fitting(struct queue *queue, const struct gap *gap, uint32_t *job);
