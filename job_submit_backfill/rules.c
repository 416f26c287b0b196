/* The story of a submission: where may it run, may it run, what does it lack, what to tell. */
#include <stdlib.h>
#include <string.h>

#include "common/arith.h"
#include "job_submit_backfill/place.h"

struct submission {
	const struct policy *policy;
	const struct cluster *cluster;
	const struct request *request;
	struct place *places;
	size_t count;
};

/* Slurm passes a job on from a closed partition to its Alternate. */
static struct partition *partition_taking(const struct cluster *cluster,
                                          struct partition *partition)
{
	for (size_t hops = 0; partition && partition->closed; hops++) {
		if (!partition->alternate || hops == cluster->partition_count)
			return NULL;
		partition =
			partition_find(cluster, partition->alternate, strlen(partition->alternate));
	}
	return partition;
}

static void place_add(struct submission *job, struct partition *partition)
{
	for (size_t i = 0; i < job->count; i++)
		if (job->places[i].partition == partition)
			return;
	place_open(&job->places[job->count++], job->policy, job->cluster, job->request, partition);
}

/* False where Slurm will reject the list itself. */
static bool places_open(struct submission *job, const char *names)
{
	for (size_t length; (length = name_next(&names)); names += length) {
		struct partition *partition = partition_find(job->cluster, names, length);

		if (!partition)
			return false;
		if (!job->request->changing || (job->request->changing & FIELD_PARTITION))
			partition = partition_taking(job->cluster, partition);
		if (partition)
			place_add(job, partition);
	}
	return job->count > 0;
}

static void route(struct submission *job, struct decision *decision)
{
	struct partition *partition = route_choose(job->policy, job->cluster, job->request,
	                                           job->count ? job->places : NULL);

	if (!partition)
		return;
	job->count = 0;
	place_add(job, partition);
	decision->route = partition->name;
	decision->route_warns = policy_settings(job->policy, NULL)->warn;
}

/* A job must keep the rules of every partition that it lists, and be able to run in one. */
static const struct place *refusing_place(const struct submission *job, struct decision *decision)
{
	for (size_t i = 0; i < job->count; i++)
		if (job->places[i].settings->warn == decision->warn_only &&
		    place_forbids(&job->places[i], NULL))
			return &job->places[i];
	/* Slurm may start a job on one listed partition's nodes under another's time limit. */
	enum refusal cause = place_cannot_run(job->places, NULL);

	for (size_t i = 0; i < job->count; i++) {
		enum refusal here = i ? place_cannot_run(&job->places[i], NULL) : cause;

		if (!here || (here == REFUSAL_TIME) != (cause == REFUSAL_TIME) ||
		    job->places[i].settings->refuse_impossible == CHOICE_NO)
			return NULL;
	}
	decision->impossible = true;
	return job->places;
}

static bool refuse(const struct submission *job, struct decision *decision)
{
	const struct place *place = refusing_place(job, decision);

	if (!place)
		return false;
	decision->refusal = decision->impossible ? place_cannot_run(place, &decision->reason)
	                                         : place_forbids(place, &decision->reason);
	decision->help = place->settings->help;
	route_suggest(job->policy, place, &decision->reason);
	return true;
}

static void advise(const struct submission *job, struct decision *decision)
{
	const struct request *request = job->request;
	const struct place *first = job->places;
	uint64_t time = stated_or(request->time_min, stated_or(request->time, decision->time));

	for (size_t i = 0; i < job->count && job->count > 1; i++) {
		const struct place *place = &job->places[i];

		if (time > place_max_time(place) && !place->limits.lifts_max_time) {
			line_format(&decision->advice,
			            "the job cannot use partition %s, which allows %s; "
			            "with %s=%s it could",
			            place->partition->name,
			            minutes_format(place_max_time(place)).text,
			            place_time_option(place),
			            minutes_format(place_max_time(place)).text);
			return;
		}
	}
	if (request->memory.unit == MEMORY_ALL && !request->changing && !first->shape.whole_nodes &&
	    !first->partition->memory_untracked && !first->exempt)
		line_add(&decision->advice,
		         "--mem=0 takes all of a node's memory, so the job waits "
		         "for an empty node; a size would start it sooner");
	else if (request_inherits_other_memory(request) && !decision->memory.unit &&
	         !first->exempt && first->settings->memory_per_cpu &&
	         !first->partition->memory_untracked)
		line_add(&decision->advice,
		         "salloc inside another job gets Slurm's own default memory; "
		         "set --mem to choose your own");
}

static void decide(struct submission *job, struct het *het, struct decision *decision)
{
	const struct request *request = job->request;
	const char *names = request->partitions;

	if (!places_open(job, names ? names : job->cluster->default_partition) && names)
		return;
	route(job, decision);
	if (!job->count)
		return;
	decision->partition = job->places->partition->name;
	decision->several_partitions = job->count > 1;
	decision->quiet = job->places->settings->notices == CHOICE_NO;
	/* Listing a partition that only warns must not lift the rules of the others. */
	decision->warn_only = true;
	for (size_t i = 0; i < job->count; i++)
		decision->warn_only &= job->places[i].settings->warn || decision->route_warns;
	if (refuse(job, decision))
		return;

	/* A default put in a shared update would replace the limits that other tasks have stated.
	 */
	if (!request->changing ||
	    ((request->changing & FIELD_PARTITION) && !request->shared_update)) {
		default_time(job->places, job->count, het, decision);
		decision->memory = default_memory(job->places, job->count);
		if (het)
			default_memory_share(job->places, het, decision);
		else
			default_memory_require(job->places, job->count, decision);
	}
	advise(job, decision);
}

/* Room for the partitions in a list. */
static size_t places_needed(const struct cluster *cluster, const char *names)
{
	size_t count = 0;

	for (size_t length; (length = name_next(&names)); names += length)
		count++;
	return smaller(count, cluster->partition_count);
}

void rules_decide(const struct policy *policy, const struct cluster *cluster,
                  const struct request *request, struct het *het, struct decision *decision)
{
	size_t room = places_needed(cluster, request->partitions);
	struct place one;
	struct submission job = { policy, cluster, request, &one, 0 };

	memset(decision, 0, offsetof(struct decision, reason));
	line_clear(&decision->reason);
	line_clear(&decision->advice);
	if (room > 1 && !(job.places = reallocarray(NULL, room, sizeof(one))))
		return;
	decide(&job, het, decision);
	if (room > 1)
		free(job.places);
}
