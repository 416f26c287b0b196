/* Finding a partition for a job: the policy's Route, and the hint after a refusal. */
#include <string.h>

#include "common/arith.h"
#include "job_submit_backfill/place.h"

static bool welcomes(const struct place *place)
{
	return !place_forbids(place, NULL) && place_fits(place, place->request->time);
}

static struct partition *first_on_route(const struct policy *policy, const struct cluster *cluster,
                                        const struct request *request, bool in_service)
{
	const char *names = policy_settings(policy, NULL)->route;
	struct place place;

	for (size_t length; (length = name_next(&names)); names += length) {
		struct partition *partition = partition_find(cluster, names, length);

		if (!partition)
			continue;
		place_open(&place, policy, cluster, request, partition);
		if (in_service && cluster->nodes_down)
			place.nodes_down = cluster->nodes_down(partition);
		if (welcomes(&place))
			return partition;
	}
	return NULL;
}

static bool can_stay(const struct place *home)
{
	return home && !place_forbids(home, NULL) && !place_cannot_run(home, NULL);
}

struct partition *route_choose(const struct policy *policy, const struct cluster *cluster,
                               const struct request *request, const struct place *home)
{
	const struct settings *site = policy_settings(policy, NULL);

	if (!site->route || request->partitions || (home && home->exempt))
		return NULL;
	/* A route that only warns leaves the job at home, under the rules enforced there. */
	if (site->warn && home && !home->settings->warn)
		return NULL;
	/* These may depend on the default partition: for its nodes, or to hold all components. */
	if ((request->picks_nodes || request->odd_layout || request->component) && can_stay(home))
		return NULL;
	struct request plain = *request;

	plain.picks_nodes = plain.odd_layout = false;
	struct partition *found = first_on_route(policy, cluster, &plain, true);

	return found || can_stay(home) ? found : first_on_route(policy, cluster, &plain, false);
}

static bool suggest(const struct policy *policy, const struct place *refusing,
                    struct partition *partition, struct line *why)
{
	struct request anew = *refusing->request;
	struct place place;

	if (!partition || partition->hidden || capped(anew.time, partition->max_time) < anew.time)
		return false;
	anew.changing = 0;
	place_open(&place, policy, refusing->cluster, &anew, partition);
	if (!welcomes(&place))
		return false;
	line_format(why, "; it fits as it is with %s=%s",
	            refusing->request->changing ? "Partition" : "--partition", partition->name);
	return true;
}

void route_suggest(const struct policy *policy, const struct place *refusing, struct line *why)
{
	const struct cluster *cluster = refusing->cluster;
	const char *usual = cluster->default_partition;
	bool found = usual &&
	             suggest(policy, refusing, partition_find(cluster, usual, strlen(usual)), why);

	for (size_t i = 0; i < cluster->partition_count && !found; i++)
		found = suggest(policy, refusing, &cluster->partitions[i], why);
}
