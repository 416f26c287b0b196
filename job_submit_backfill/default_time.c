/* The time limit of a job that states none. */
#include "common/arith.h"
#include "job_submit_backfill/place.h"

/* What the listed partitions, taken together, would give the job. */
struct offer {
	uint64_t longest; /* zero if one of them has no default */
	uint64_t cap;     /* the most that all of them allow, bar those that --time-min rules out */
	uint64_t ceiling; /* MaxInteractiveTime, which holds wherever the job runs */
	bool by_policy;   /* Slurm would not come to the same by itself */
	bool covered;     /* the policy has a default, even if Slurm's takes precedence */
	bool strict;      /* losing a partition would get the job rejected, or resized */
	bool hands_off;
};

static uint64_t partition_default(const struct place *place, bool *by_policy)
{
	const struct settings *settings = place->settings;

	if (!settings->own.default_time && place->partition->default_time)
		return place->partition->default_time;
	if (!settings->default_time)
		return place->partition->default_time;
	*by_policy = true;
	return settings->default_time;
}

/*
 * Of budgets in memory or billing minutes, the rules know only what whole nodes would cost. Beyond
 * that, Slurm alone does better if it has a default or, under DenyOnLimit, fits the limit itself.
 */
static uint64_t no_worse_than_slurm(const struct place *place)
{
	if (!place->limits.node_minutes ||
	    (!place->limits.denies && !place->partition->default_time))
		return MINUTES_UNLIMITED;
	return larger(divide_down(place->limits.node_minutes, place->shape.nodes.max),
	              larger(place->partition->default_time, 1));
}

static struct offer offer_of(const struct place *places, size_t count)
{
	struct offer offer = { .cap = MINUTES_UNLIMITED,
		               .strict = places->cluster->every_partition_must_fit ||
		                         places->request->immediate };
	uint64_t budget = MINUTES_UNLIMITED, accounted = MINUTES_UNLIMITED;
	uint64_t time_min = places->request->time_min;
	bool gap = false;

	for (const struct place *place = places; place < places + count; place++) {
		uint64_t wanted = partition_default(place, &offer.by_policy);
		uint64_t ceiling = place->settings->max_interactive_time;

		if (place->request->interactive && ceiling && !place->exempt)
			offer.ceiling = capped(ceiling, offer.ceiling);
		gap |= !wanted || place->exempt;
		offer.longest = larger(offer.longest, smaller(wanted, place_max_time(place)));
		if (count == 1 || capped(time_min, place->partition->max_time) == time_min)
			offer.cap = smaller(offer.cap, place_max_time(place));
		offer.covered |= place->settings->default_time != 0;
		offer.strict |= place->limits.denies || place->partition->whole_nodes;
		offer.hands_off |= place->partition->bans_untimed;
		budget = smaller(budget, no_worse_than_slurm(place));

		/* A job above one partition's accounting cap can be held back in the others too. */
		if (place_max_time(place) < capped(MINUTES_UNLIMITED, place->partition->max_time))
			accounted = smaller(accounted, place_max_time(place));
	}
	offer.longest = gap ? 0 : smaller(offer.longest, accounted);
	if (offer.ceiling && (!offer.longest || offer.longest > offer.ceiling)) {
		offer.longest = offer.ceiling;
		offer.by_policy = offer.covered = true;
	}

	/* Slurm looks for DefaultTime=0 in only one partition of a list. */
	offer.hands_off &= count == 1 || !offer.ceiling;
	offer.hands_off |= offer.longest > budget && !offer.ceiling;
	offer.longest = smaller(offer.longest, budget);
	offer.cap = smaller(offer.cap, capped(budget, offer.ceiling));
	return offer;
}

/* The longest default, unless that rules out a partition which the job might depend on. */
static uint64_t limit_for_list(const struct place *places, size_t count, const struct offer *offer)
{
	uint64_t time = smaller(offer->longest, offer->cap);
	bool ignored;

	for (size_t i = 0; i < count && time < offer->longest && !offer->strict; i++) {
		uint64_t wanted = smaller(offer->longest, place_max_time(&places[i]));

		wanted = capped(wanted, partition_default(&places[i], &ignored));
		if (wanted > time && place_fits(&places[i], narrow(wanted)))
			time = wanted;
	}
	return time;
}

/* Slurm cancels a job once its limit no longer fits before the deadline: leave it time to start. */
static uint64_t before_deadline(const struct request *request)
{
	if (!request->deadline)
		return MINUTES_UNLIMITED;
	if (request->time_min)
		return request->deadline;
	return larger(request->deadline - divide_up(request->deadline, 10), 1);
}

/*
 * All components that state no time share one: the longest that is stated, else the longest
 * default, lowered until each of them can start.
 */
static void share(struct het *het, const struct request *request, const struct offer *offer,
                  uint64_t time, struct decision *decision)
{
	het->by_policy |= offer->covered;
	if (request->time != MINUTES_UNLIMITED)
		het->stated = narrow(larger(het->stated, request->time));
	if (decision->takes_shared_time) {
		het->wanted = narrow(larger(het->wanted, larger(time, request->time_min)));
		het->cap = narrow(capped(
			smaller(larger(time, offer->cap), before_deadline(request)), het->cap));
	}
	uint32_t shared = narrow(smaller(stated_or(het->stated, het->wanted), het->cap));

	/* The first component is judged like any job: the hook cannot tell that more will follow.
	 */
	if (het->components++ == 0) {
		het->given = decision->time;
	} else if (het->by_policy && shared && shared != MINUTES_UNLIMITED) {
		if (decision->takes_shared_time)
			decision->time = narrow(larger(shared, request->time_min));
		if (het->takers && shared != het->given)
			decision->shared_time = shared;
		het->given = shared;
	}
	het->takers += decision->takes_shared_time;
}

void default_time(const struct place *places, size_t count, struct het *het,
                  struct decision *decision)
{
	const struct request *request = places->request;

	if (request->time && !het)
		return;
	struct offer offer = offer_of(places, count);
	uint64_t time = limit_for_list(places, count, &offer);
	bool open =
		!request->time && !offer.hands_off && request->time_min <= larger(time, offer.cap);

	/* An unlimited default needs setting only where it outranks Slurm's. */
	if (open && offer.by_policy && time &&
	    (time != MINUTES_UNLIMITED || places->partition->default_time))
		decision->time =
			narrow(larger(smaller(time, before_deadline(request)), request->time_min));
	if (het) {
		decision->takes_shared_time = open && !places->exempt && !decision->warn_only;
		share(het, request, &offer, time, decision);
	}
}
