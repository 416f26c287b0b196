/* The smallest change to a request that makes it fit. */
#pragma once

#include "tools/sq/room.h"

struct change {
	struct request request; /* as changed */
	double merit;           /* the share of the request that it keeps; 0 if nothing helps */
	bool one_task;          /* of an array, and not all that wait */
};

struct change change_find(const struct room *room, const struct request *request, unsigned regard);

/* The arguments of scontrol update, each after a blank, that turn one request into the other. */
char *change_arguments(const struct request *from, const struct request *to);
