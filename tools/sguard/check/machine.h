/* The hardware and the cgroup hierarchy. Zero means that the tree does not tell. */
#pragma once

#include <stdint.h>

#include "tools/sguard/check/tree.h"

enum cgroup_mode { CGROUP_MODE_UNKNOWN, CGROUP_MODE_V1, CGROUP_MODE_HYBRID, CGROUP_MODE_V2 };

struct gpu {
	const char *file;
	const char *type; /* such as "a100"; NULL if the driver does not say */
	/* Slurm's indices for the cores of the sockets that it is near; NULL if that is all. */
	const char *cores;
};

struct machine {
	unsigned sockets, cores, threads; /* in all */
	uint64_t memory_mb;
	bool swapless;
	enum cgroup_mode cgroup;
	struct gpu *gpus;
	size_t gpu_count;
};

void machine_read(struct machine *machine, const struct tree *tree);
/* Returns the short host name, or NULL. */
const char *machine_name(const struct tree *tree);
/* RealMemory with a margin: MemTotal shrinks a little with some kernel and firmware updates. */
uint64_t machine_safe_memory(const struct machine *machine);
/* Returns the GPU that has this device file, or NULL. */
const struct gpu *machine_gpu(const struct machine *machine, const char *file);
