/* Refusals that the policy asks for. */
#include "common/arith.h"
#include "common/array.h"
#include "job_submit_backfill/place.h"

static bool lacks_time(const struct place *place, struct line *why)
{
	if (!place->settings->require_time || place->request->time)
		return false;
	line_format(why, "partition %s needs a time limit; add one such as %s=%s",
	            place->partition->name, place_time_option(place),
	            minutes_format(narrow(smaller(stated_or(place->settings->default_time, 60),
	                                          place_max_time(place))))
	                    .text);
	return true;
}

static bool asks_for_ever(const struct place *place, struct line *why)
{
	const struct settings *settings = place->settings;
	bool allowed = !settings->require_time &&
	               (!settings->default_time || settings->default_time == MINUTES_UNLIMITED);

	if (settings->allow_unlimited != CHOICE_UNSET)
		allowed = settings->allow_unlimited == CHOICE_YES;
	if (allowed || place->request->time != MINUTES_UNLIMITED)
		return false;
	line_format(why, "partition %s takes no job of unlimited time; ", place->partition->name);
	if (place_max_time(place) == MINUTES_UNLIMITED)
		line_format(why, "give %s the time that the job needs", place_time_option(place));
	else
		line_format(why, "use %s=%s or less", place_time_option(place),
		            minutes_format(place_max_time(place)).text);
	return true;
}

static bool sits_too_long(const struct place *place, struct line *why)
{
	const struct request *request = place->request;
	uint64_t max = place->settings->max_interactive_time;

	if (!request->interactive || !max || larger(request->time, request->time_min) <= max)
		return false;
	line_format(why,
	            "an interactive job in partition %s may run for %s; "
	            "use %s=%s or less, or submit it with sbatch",
	            place->partition->name, minutes_format(narrow(max)).text,
	            place_time_option(place),
	            minutes_format(narrow(smaller(max, place_max_time(place)))).text);
	return true;
}

static bool lacks_gpu(const struct place *place, struct line *why)
{
	if (!place->settings->require_gpu || place->shape.gpus.min || place->request->gpu_slice)
		return false;
	line_format(why, "partition %s is for jobs that use a GPU; add --gpus=1",
	            place->partition->name);
	return true;
}

static bool takes_whole_nodes(const struct place *place, struct line *why)
{
	if (place->settings->allow_exclusive != CHOICE_NO || !place->request->exclusive)
		return false;
	line_format(why,
	            "partition %s does not allow --exclusive; ask for the CPUs that the job needs",
	            place->partition->name);
	return true;
}

static bool takes_all_memory(const struct place *place, struct line *why)
{
	if (place->settings->allow_all_memory != CHOICE_NO ||
	    place->request->memory.unit != MEMORY_ALL)
		return false;
	line_format(why,
	            "partition %s does not allow --mem=0; give --mem the size that the job needs",
	            place->partition->name);
	return true;
}

static bool crowds_gpus_with_cpus(const struct place *place, struct line *why)
{
	const struct shape *shape = &place->shape;
	uint64_t per_gpu = place->settings->max_cpus_per_gpu;
	uint64_t max = times(per_gpu, shape->gpus.min);

	if (!max || shape->cpus.min <= max)
		return false;
	line_format(why,
	            "partition %s allows %ju CPUs per GPU and the job asks for %ju CPUs with %ju; "
	            "ask for at most %ju CPUs, or for %ju GPUs",
	            place->partition->name, per_gpu, shape->cpus.min, shape->gpus.min, max,
	            divide_up(shape->cpus.min, per_gpu));
	return true;
}

static bool crowds_gpus_with_memory(const struct place *place, struct line *why)
{
	uint64_t per_gpu = place->settings->max_memory_per_gpu;
	uint64_t asked = per_gpu ? memory_over_gpu_cap(place, place->request->memory) : 0;

	if (!asked)
		return false;
	line_format(why,
	            "partition %s allows %s of memory per GPU and the job asks for %s with %ju; "
	            "use --mem-per-gpu=%s or less",
	            place->partition->name, megabytes_format(per_gpu).text,
	            megabytes_format(asked).text, place->shape.gpus.min,
	            megabytes_format(per_gpu).text);
	return true;
}

/* An update gets no default that could keep it within the cap. */
static bool moves_over_gpu_cap(const struct place *place, struct line *why)
{
	if (!place->request->changing || !slurm_breaks_gpu_cap(place))
		return false;
	uint64_t per_gpu = place->settings->max_memory_per_gpu;

	line_format(why,
	            "partition %s allows %s of memory per GPU and the job would get more; "
	            "submit it anew, or add MinMemoryNode=%ju or less",
	            place->partition->name, megabytes_format(per_gpu).text,
	            divide_down(times(per_gpu, place->shape.gpus.min), place->shape.nodes.min));
	return true;
}

static const struct check rules[] = {
	{ REFUSAL_GPUS, FIELD_SIZE, lacks_gpu },
	{ REFUSAL_TIME, FIELD_TIME, lacks_time },
	{ REFUSAL_TIME, FIELD_TIME, sits_too_long },
	{ REFUSAL_TIME, FIELD_TIME, asks_for_ever },
	{ REFUSAL_SHARING, FIELD_SHARING, takes_whole_nodes },
	{ REFUSAL_MEMORY, FIELD_MEMORY, takes_all_memory },
	{ REFUSAL_CPUS, FIELD_SIZE, crowds_gpus_with_cpus },
	{ REFUSAL_MEMORY, FIELD_SIZE | FIELD_MEMORY, crowds_gpus_with_memory },
	{ REFUSAL_MEMORY, FIELD_SIZE, moves_over_gpu_cap },
};

enum refusal place_forbids(const struct place *place, struct line *why)
{
	return place_check(place, rules, ARRAY_SIZE(rules), why);
}
