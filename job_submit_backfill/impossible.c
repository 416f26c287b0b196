/* Requests that can never run in a partition. Only what is certain belongs here. */
#include "common/arith.h"
#include "common/array.h"
#include "job_submit_backfill/place.h"

#define MAX_LISTED_TYPES 16

static bool outlasts_max_time(const struct place *place, struct line *why)
{
	const struct request *request = place->request;
	uint64_t max = place->partition->max_time;
	uint64_t needed = stated_or(request->time_min, request->time);

	if (!max || needed <= max || place->limits.lifts_max_time)
		return false;
	line_format(why, "partition %s allows %s and the job asks for %s; use %s=%s or less",
	            place->partition->name, minutes_format(narrow(max)).text,
	            minutes_format(narrow(needed)).text,
	            request->time_min ? "--time-min" : place_time_option(place),
	            minutes_format(place_max_time(place)).text);
	return true;
}

static bool outgrows_cpus(const struct place *place, struct line *why)
{
	uint64_t max = place->partition->hardware.max_cpus;

	if (!max || place->shape.node_cpus.min <= max)
		return false;
	line_format(
		why,
		"the largest node in partition %s has %ju CPUs and the job needs %ju on one node; "
		"ask for at most %ju per node",
		place->partition->name, max, place->shape.node_cpus.min, max);
	return true;
}

static bool outgrows_max_memory(const struct place *place, struct line *why)
{
	struct memory memory = place->request->memory, max = place->partition->max_memory;

	if (max.unit != MEMORY_PER_NODE || memory.unit != MEMORY_PER_NODE ||
	    memory.size <= max.size)
		return false;
	line_format(why,
	            "partition %s allows %s of memory per node and the job asks for %s; "
	            "use --mem=%s or less",
	            place->partition->name, megabytes_format(max.size).text,
	            megabytes_format(memory.size).text,
	            megabytes_format(capped(max.size, place->partition->hardware.max_memory)).text);
	return true;
}

static bool outgrows_memory(const struct place *place, struct line *why)
{
	struct memory memory = place->request->memory;
	uint64_t max = place->partition->hardware.max_memory, units = 1;

	if (memory.unit == MEMORY_PER_CPU)
		units = place->shape.node_cpus.min;
	else if (memory.unit == MEMORY_PER_GPU)
		units = place->shape.gpus.min ? larger(place->shape.node_gpus.min, 1) : 0;
	if (!max || place->partition->memory_untracked || times(memory.size, units) <= max)
		return false;
	line_format(why,
	            "the largest node in partition %s has %s of memory and the job needs %s on one "
	            "node; use %s=%s or less",
	            place->partition->name, megabytes_format(max).text,
	            megabytes_format(times(memory.size, units)).text, memory_option(memory.unit),
	            megabytes_format(divide_down(max, units)).text);
	return true;
}

/* Lists the cluster's GPU types, unless the wanted one is among them. */
static bool is_unknown_type(const struct cluster *cluster, const struct gres *wanted,
                            struct line *list)
{
	const struct gres *listed[MAX_LISTED_TYPES];
	size_t count = 0;

	for (size_t i = 0; i < cluster->partition_count; i++) {
		struct partition *partition = &cluster->partitions[i];
		const struct hardware *hardware = &partition->hardware;

		if (cluster->survey)
			cluster->survey(cluster->context, partition);
		if (hardware_max_gpus(hardware, wanted))
			return false;
		for (size_t j = 0; j < hardware->gpu_type_count && !partition->hidden; j++) {
			size_t seen = 0;

			while (seen < count &&
			       !gres_same_type(listed[seen], &hardware->gpu_types[j]))
				seen++;
			if (seen == count && count < MAX_LISTED_TYPES)
				listed[count++] = &hardware->gpu_types[j];
		}
	}
	line_add(list, count ? "the types are " : "ask without a type");
	for (size_t i = 0; i < count; i++)
		line_format(list, "%s%s", i ? ", " : "", listed[i]->type);
	return true;
}

static void explain_missing_type(const struct place *place, const struct gres *wanted,
                                 struct line *why)
{
	struct line types;

	line_clear(&types);
	if (is_unknown_type(place->cluster, wanted, &types))
		line_add(why, "there is no GPU of type ");
	else
		line_format(why, "partition %s has no GPU of type ", place->partition->name);
	line_add_foreign(why, wanted->type, wanted->type_length);
	if (types.length)
		line_format(why, "; %s", types.text);
}

static bool names_missing_type(const struct place *place, struct line *why)
{
	const struct hardware *hardware = &place->partition->hardware;

	for (size_t i = 0; i < place->request->typed_count && hardware->nodes; i++) {
		const struct gres *wanted = &place->request->typed[i].gres;

		if (!wanted->count || hardware_max_gpus(hardware, wanted))
			continue;
		if (why)
			explain_missing_type(place, wanted, why);
		return true;
	}
	return false;
}

static bool outgrows_gpus(const struct place *place, struct line *why)
{
	const struct request *request = place->request;
	const struct hardware *hardware = &place->partition->hardware;
	uint64_t needed = larger(place->shape.node_gpus.min, 1), max = hardware->max_gpus;

	if (!hardware->nodes || !place->shape.gpus.min)
		return false;
	for (size_t i = 0; i < request->typed_count && needed <= max; i++) {
		if (request->typed[i].scope != GPUS_PER_JOB) {
			needed = request->typed[i].gres.count;
			max = hardware_max_gpus(hardware, &request->typed[i].gres);
		}
	}
	if (needed <= max)
		return false;
	if (!max)
		line_format(why, "partition %s has no GPUs", place->partition->name);
	else
		line_format(
			why,
			"no node in partition %s has more than %ju such GPUs and the job needs %ju "
			"on one node; ask for at most %ju per node",
			place->partition->name, max, needed, max);
	return true;
}

static const struct check checks[] = {
	{ REFUSAL_GPUS, FIELD_SIZE, names_missing_type },
	{ REFUSAL_GPUS, FIELD_SIZE, outgrows_gpus },
	{ REFUSAL_CPUS, FIELD_SIZE, outgrows_cpus },
	{ REFUSAL_MEMORY, FIELD_MEMORY, outgrows_max_memory },
	{ REFUSAL_MEMORY, FIELD_MEMORY | FIELD_SIZE, outgrows_memory },
	{ REFUSAL_TIME, FIELD_TIME | FIELD_ACCOUNTING, outlasts_max_time },
};

enum refusal place_cannot_run(const struct place *place, struct line *why)
{
	return place_check(place, checks, ARRAY_SIZE(checks), why);
}
