/* Internal to the rules: one request, weighed against one partition. */
#pragma once

#include "job_submit_backfill/rules.h"

/* Slurm settles a job's size only when it starts, so the rules work with bounds. */
struct range {
	uint64_t min, max;
};

struct shape {
	struct range nodes, cpus, gpus, node_cpus, node_gpus;
	uint64_t tasks; /* at least */
	bool whole_nodes;
};

struct place {
	const struct request *request;
	const struct cluster *cluster;
	const struct partition *partition;
	const struct settings *settings;
	bool exempt;
	struct limits limits;
	struct shape shape;
	uint32_t nodes_down; /* that place_fits() must do without */
};

struct partition *partition_find(const struct cluster *cluster, const char *name, size_t length);

void place_open(struct place *place, const struct policy *policy, const struct cluster *cluster,
                const struct request *request, struct partition *partition);

/* The longest time limit with which the job can start there. */
uint32_t place_max_time(const struct place *place);

/* shape.c */
struct shape shape_of(const struct request *request, const struct partition *partition);

/* The least memory, in all, that a request comes to. */
uint64_t shape_memory(const struct shape *shape, struct memory memory);

/* fit.c: true only if the job would surely start there on an idle cluster. */
bool place_fits(const struct place *place, uint32_t time);

/* Also in fit.c: the most memory, in all, that the job could get, and bounds on its billing. */
uint64_t place_most_memory(const struct place *place, struct memory memory);
struct range place_bill(const struct place *place, struct memory memory);

/* route.c. home is the job in the default partition, if there is one. NULL leaves it there. */
struct partition *route_choose(const struct policy *policy, const struct cluster *cluster,
                               const struct request *request, const struct place *home);
void route_suggest(const struct policy *policy, const struct place *refusing, struct line *why);

/* site_rules.c, impossible.c: each says why in the line. */
enum refusal place_forbids(const struct place *place, struct line *why);
enum refusal place_cannot_run(const struct place *place, struct line *why);

/* default_time.c, default_memory.c: zero leaves it to Slurm. */
void default_time(const struct place *places, size_t count, struct het *het,
                  struct decision *decision);
struct memory default_memory(const struct place *places, size_t count);

/* Each refuses a job that is left without a default, where Slurm's is above MaxMemPerGPU. */
void default_memory_require(const struct place *places, size_t count, struct decision *decision);
void default_memory_share(const struct place *place, struct het *het, struct decision *decision);

/* The memory that the job would run with: its own, else our default, else Slurm's. */
struct memory memory_effective(const struct place *place, struct memory by_default);

/* What that memory comes to in all, if it is above MaxMemPerGPU; else zero. */
uint64_t memory_over_gpu_cap(const struct place *place, struct memory memory);

/* Whether the job states no memory, and Slurm's default is above MaxMemPerGPU. */
bool slurm_breaks_gpu_cap(const struct place *place);

/* One reason to refuse. It applies to an update only if that touches one of its fields. */
struct check {
	enum refusal refusal;
	unsigned fields;
	bool (*fails)(const struct place *place, struct line *why);
};

enum refusal place_check(const struct place *place, const struct check *checks, size_t count,
                         struct line *why);

/* How this user would set the time limit: "--time" or, in an update, "TimeLimit". */
const char *place_time_option(const struct place *place);
