/* What a job holds or a pool of nodes offers, as the model counts it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct resources {
	int64_t cpus;
	int64_t megabytes;
	int64_t gpus;
};

static inline struct resources resources_add(struct resources a, struct resources b)
{
	return (struct resources){ a.cpus + b.cpus, a.megabytes + b.megabytes, a.gpus + b.gpus };
}

static inline struct resources resources_sub(struct resources a, struct resources b)
{
	return (struct resources){ a.cpus - b.cpus, a.megabytes - b.megabytes, a.gpus - b.gpus };
}

static inline struct resources resources_max(struct resources a, struct resources b)
{
	return (struct resources){ a.cpus > b.cpus ? a.cpus : b.cpus,
		                   a.megabytes > b.megabytes ? a.megabytes : b.megabytes,
		                   a.gpus > b.gpus ? a.gpus : b.gpus };
}

static inline struct resources resources_min(struct resources a, struct resources b)
{
	return resources_sub(resources_add(a, b), resources_max(a, b));
}

static inline bool resources_fit(struct resources need, struct resources room)
{
	/* One test of three signs costs less than three branches that cannot be predicted. */
	return ((room.cpus - need.cpus) | (room.megabytes - need.megabytes) |
	        (room.gpus - need.gpus)) >= 0;
}
