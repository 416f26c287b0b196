/* For how long each node is free of the scheduler's plans, as one job sees them. */
#pragma once

#include "tools/sq/snapshot.h"

/* The first claim on a node that a job must end before. */
struct hold {
	time_t from;
	uint64_t minutes; /* the longest time limit that still ends in time */
	const struct job *job;
	const struct reservation *reservation;
	uint64_t cpus; /* that reservations of single cores have now */
};

/*
 * One hold for each node; the caller frees the array. Only the jobs ahead of the asker count, and
 * only reservations other than the asker's.
 */
struct hold *plan_holds(const struct snapshot *snapshot, const struct job *asker);

/* Stands for a job not yet submitted, which is last in the queue of its partition. */
struct job plan_newcomer(const struct partition *partition, const struct reservation *reservation);

/* Whether PrivateData keeps some holds from this user. */
bool plan_is_hidden(const struct snapshot *snapshot);

struct queue_ahead {
	uint64_t jobs;
	uint64_t unplanned; /* those that have no expected start */
};

/* In any of a list of partitions. */
struct queue_ahead plan_queue_ahead(const struct snapshot *snapshot, const struct job *asker,
                                    const char *partitions);
