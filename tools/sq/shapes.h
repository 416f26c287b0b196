/* The largest jobs that would start now. */
#pragma once

#include "tools/sq/room.h"

#define MAX_SHAPES 24

/* CPUs, memory and GPUs are on each of its nodes. */
struct shape {
	uint64_t of[RESOURCE_COUNT];
};

/*
 * Fills in the shapes that between them cover most of what would start, the one with most CPUs
 * first, and returns their number. None lies within another.
 */
size_t shapes_find(const struct room *room, struct shape shapes[MAX_SHAPES]);
