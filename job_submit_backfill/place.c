#include "job_submit_backfill/place.h"

#include "common/arith.h"

struct partition *partition_find(const struct cluster *cluster, const char *name, size_t length)
{
	size_t low = 0, high = cluster->partition_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		int order = name_compare(name, length, cluster->partitions[middle].name);

		if (!order)
			return &cluster->partitions[middle];
		if (order > 0)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

void place_open(struct place *place, const struct policy *policy, const struct cluster *cluster,
                const struct request *request, struct partition *partition)
{
	place->request = request;
	place->cluster = cluster;
	place->partition = partition;
	place->settings = policy_settings(policy, partition->name);
	place->limits = (struct limits){ 0 };
	place->nodes_down = 0;
	if (cluster->survey)
		cluster->survey(cluster->context, partition);
	if (cluster->limit)
		cluster->limit(cluster->context, partition, &place->limits);
	place->exempt = settings_exempt(place->settings, request->user, request->uid,
	                                place->limits.account, place->limits.qos);
	place->shape = shape_of(request, partition);
}

uint32_t place_max_time(const struct place *place)
{
	const struct limits *limits = &place->limits;
	uint64_t time =
		capped(capped(MINUTES_UNLIMITED, place->partition->max_time), limits->max_time);

	if (limits->cpu_minutes)
		time = smaller(time, divide_down(limits->cpu_minutes, place->shape.cpus.max));
	if (limits->gpu_minutes && place->shape.gpus.max)
		time = smaller(time, divide_down(limits->gpu_minutes, place->shape.gpus.max));
	return narrow(larger(time, 1));
}

/* A change of account or QOS may end an exemption that the job was accepted under. */
static bool judged_anew(const struct place *place)
{
	unsigned changing = place->request->changing;

	if (!changing || (changing & FIELD_PARTITION))
		return true;
	for (const struct settings *line = place->settings; line; line = line->defaults)
		if ((changing & FIELD_ACCOUNTING) && (line->exempt_accounts || line->exempt_qos))
			return true;
	return false;
}

enum refusal place_check(const struct place *place, const struct check *checks, size_t count,
                         struct line *why)
{
	unsigned changing = place->request->changing;
	bool anew = judged_anew(place);

	if (place->exempt)
		return REFUSAL_NONE;
	for (size_t i = 0; i < count; i++)
		if ((anew || (changing & checks[i].fields)) && checks[i].fails(place, why))
			return checks[i].refusal;
	return REFUSAL_NONE;
}

const char *place_time_option(const struct place *place)
{
	return place->request->changing ? "TimeLimit" : "--time";
}
