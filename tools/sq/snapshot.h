/* The cluster at one moment, in plain structs that do not depend on Slurm's release. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#include "common/arith.h"

#define NO_LIMIT UINT64_MAX
#define NO_TASK UINT32_MAX
#define NO_OWNER ((uid_t)-1)

/* What a job asks for. Memory is in megabytes. */
enum resource { GPUS, NODES, CPUS, MEMORY, MINUTES, RESOURCE_COUNT };

/* A set of nodes is first,last pairs of indices ended by -1, as in Slurm. NULL is empty. */
#define for_each_node(index, set, node_count)                                                      \
	for (const int32_t *pair_ = (set); pair_ && pair_[0] >= 0; pair_ += 2)                     \
		for (size_t index = (size_t)pair_[0];                                              \
		     (index) <= (size_t)pair_[1] && (index) < (node_count); (index)++)

struct node {
	const char *name; /* NULL where Slurm hides the node */
	const char *state, *reason, *features, *gres, *gres_used;
	uint64_t cpus, cpus_used, cpus_usable;
	uint64_t cpu_unit; /* CPUs are handed out in multiples of this */
	uint64_t memory, memory_usable, memory_free;
	uint64_t gpus, gpus_used;
	uint64_t load;    /* in hundredths; NO_LIMIT if not reported */
	uid_t owner;      /* the only user who may join, or NO_OWNER */
	time_t first_end; /* of the jobs and reservations here, or 0 */
	bool out;         /* down or drained: sinfo counts its unused CPUs as "other" */
	bool healthy;
	bool ready; /* to be given jobs */
	bool completing, reserved;
	bool gpus_sliced; /* shards or MPS are in use, on cards that Slurm does not name */
};

/* The limits on one user's jobs in one partition. */
struct caps {
	uint64_t job[RESOURCE_COUNT];  /* for a whole job */
	uint64_t node[RESOURCE_COUNT]; /* on each of its nodes */
	uint64_t left[RESOURCE_COUNT]; /* of the limits that running jobs use up */
	uint64_t least[RESOURCE_COUNT];
	uint64_t memory_per_cpu, cpu_minutes, jobs_left;
};

struct partition {
	const char *name, *state, *node_names;
	const int32_t *nodes;
	uint64_t node_count, cpus, max_minutes, max_cpus_per_node;
	unsigned tier;
	struct caps caps;
	bool is_default, up, hidden;
	const char *account, *qos; /* that a new job must name, if its defaults are not admitted */
	bool closed;               /* to this user */
	bool needs_reservation, whole_nodes, shares_memory;
};

struct reservation {
	const char *name;
	const int32_t *nodes;
	const uint64_t *cpus; /* by node index, if it takes only some cores of its nodes */
	time_t start, end;
	bool usable;   /* by this user */
	bool anywhere; /* its jobs may use other nodes too */
};

enum memory_kind { MEMORY_PER_NODE, MEMORY_PER_CPU, MEMORY_PER_GPU, MEMORY_WHOLE_NODE };
enum gpu_scope { GPUS_PER_NODE, GPUS_PER_TASK, GPUS_PER_JOB };

struct request {
	uint64_t minutes; /* what backfill plans with: the --time-min, if there is one */
	uint64_t min_nodes, max_nodes;
	uint64_t tasks, tasks_per_node, cpus_per_task, cpus_per_node, cpus_per_gpu;
	uint64_t memory, gpus;
	enum memory_kind memory_kind;
	enum gpu_scope gpu_scope;
	const char *gpu_type, *features;
	const int32_t *required, *excluded;
	bool exclusive, exclusive_to_user;
	bool implies_tasks; /* it states no number of them, and its nodes decide */
	bool has_time_min, one_task_per_core, one_thread_per_core;
	bool fixed_tasks, fixed_size; /* its steps would fail if these changed */
	bool opaque;                  /* it also asks for something that this struct cannot say */
};

enum job_phase { JOB_IS_PENDING, JOB_IS_ACTIVE, JOB_IS_COMPLETED, JOB_IS_OVER };

struct job {
	uint32_t id, array_id, task, het_id, het_offset;
	bool from_scrontab;
	const char *tasks; /* of an array, while they share this record */
	uid_t uid;
	enum job_phase phase;
	const char *state, *name, *partitions, *nodes, *account, *qos, *reservation, *dependency;
	const char *reason;      /* Slurm's code */
	const char *reason_text; /* what squeue shows: the code, or the controller's own words */
	uint64_t cpus, gpus, minutes;
	uint32_t priority;
	unsigned tier;
	time_t submit, start, elapsed; /* a pending job's start is an estimate, or 0 */
	time_t end;                    /* when a running job reaches its limit, or 0 */
	const int32_t *planned;        /* the nodes that backfill holds for it */
	const struct request *request; /* only where advice needs it */
};

struct job_list {
	const struct job **jobs;
	size_t count;
};

struct snapshot {
	time_t now;
	struct node *nodes;
	struct partition *partitions;
	struct reservation *reservations;
	struct job *jobs;
	size_t node_count, partition_count, reservation_count, job_count;
	bool backfill;
	time_t backfill_interval, backfill_resolution;
	/* By PrivateData. */
	bool nodes_hidden, partitions_hidden, jobs_hidden, reservations_hidden, accounts_hidden;
};

/* What is left of a total; never negative, and no limit stays no limit. */
static inline uint64_t minus(uint64_t total, uint64_t used)
{
	return total == NO_LIMIT ? NO_LIMIT : total - smaller(total, used);
}

struct caps caps_none(void);

/* Takes the next name of a comma-separated list that is a known partition; NULL at the end. */
const struct partition *partition_next(const struct snapshot *snapshot, const char **list);

/* Gives each job the highest tier of its partitions; with a list, of those in the list. */
void jobs_set_tiers(struct snapshot *snapshot, const char *only);

/* The id that the tasks of an array share. */
static inline uint32_t job_family(const struct job *job)
{
	return job->array_id ? job->array_id : job->id;
}

/* Negative if the scheduler considers job a before job b. */
int job_order(const struct job *a, const struct job *b);

/* Whether nothing but resources and other jobs keeps a pending job waiting. */
bool job_competes(const struct job *job);

/* When a pending job is expected to start: now if it is due, and 0 if there is no estimate. */
time_t job_expected_start(const struct snapshot *snapshot, const struct job *job);
/* The same, if it need not wait for the other components of a heterogeneous job. */
time_t job_own_start(const struct job *job, time_t now);

/* How many jobs a record stands for: more than one for an array's waiting tasks. */
uint64_t job_task_count(const struct job *job);

/* Whether the id of the job is the one that a user typed. */
struct job_id;
bool job_matches(const struct job *job, const struct job_id *id);
