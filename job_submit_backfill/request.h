/* What a job asks for. Times are minutes, memory is MiB, and zero or NULL means "not stated". */
#pragma once

#include "common/gres.h"
#include "common/units.h"

#define REQUEST_MAX_GPU_TYPES 8

enum memory_unit {
	MEMORY_UNSET,
	MEMORY_PER_CPU,
	MEMORY_PER_NODE,
	MEMORY_PER_GPU,
	MEMORY_ALL, /* --mem=0 */
};

struct memory {
	enum memory_unit unit;
	uint64_t size;
};

enum gpu_scope { GPUS_PER_JOB, GPUS_PER_NODE, GPUS_PER_SOCKET, GPUS_PER_TASK, GPU_SCOPES };

/* The parts of a queued job that an update can touch. */
enum request_field {
	FIELD_TIME = 1 << 0,
	FIELD_MEMORY = 1 << 1,
	FIELD_SIZE = 1 << 2, /* CPUs, tasks, nodes or GPUs */
	FIELD_SHARING = 1 << 3,
	FIELD_ACCOUNTING = 1 << 4, /* account or QOS */
	FIELD_PARTITION = 1 << 5,  /* every rule applies anew */
};

struct typed_gpus {
	struct gres gres;
	enum gpu_scope scope;
};

struct request {
	const char *partitions; /* comma-separated */
	const char *user;       /* ExemptUsers matches the name or the uid */
	const uint32_t *uid;

	uint32_t time; /* MINUTES_UNLIMITED for --time=0 */
	uint32_t time_min;
	uint32_t deadline; /* whole minutes from the earliest start, at least 1 */
	struct memory memory;
	enum memory_unit outer_memory; /* of the job that this salloc is run from */

	uint32_t cpus; /* in all */
	uint32_t tasks, cpus_per_task, tasks_per_node, cpus_per_node;
	uint32_t min_nodes, max_nodes;
	uint32_t gpus[GPU_SCOPES];
	uint32_t cpus_per_gpu, tasks_per_gpu;
	struct typed_gpus typed[REQUEST_MAX_GPU_TYPES];
	size_t typed_count;

	bool interactive;
	bool immediate; /* it is rejected unless it starts at once */
	bool component; /* of a heterogeneous job */
	bool exclusive;
	bool overcommit;
	bool gpu_slice;     /* asks for shards or MPS */
	bool whole_cores;   /* a task may take a core for each CPU that it asked for */
	bool odd_layout;    /* socket or core options decide how many CPUs it gets */
	bool picks_nodes;   /* by name, feature or anything else that the rules cannot weigh */
	unsigned changing;  /* for an update, its enum request_field bits */
	bool shared_update; /* Slurm goes on to apply the same update to other tasks or components
	                     */
};

/* Its steps would inherit a SLURM_MEM_PER_* variable that salloc does not replace. */
static inline bool request_inherits_other_memory(const struct request *request)
{
	return request->outer_memory && request->outer_memory != MEMORY_PER_CPU;
}

/* Takes in one of the job's GRES lists, which must outlive the request. */
void request_add_gres(struct request *request, enum gpu_scope scope, const char *list);

/* The option of sbatch, srun and salloc that asks for memory in this unit. */
const char *memory_option(enum memory_unit unit);
