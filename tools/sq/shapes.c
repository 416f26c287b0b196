/*
 * A busy partition has far too many largest shapes to list. So this draws a sample of the requests
 * that would start, grows each into a shape, and takes the shapes that hold most of the sample.
 */
#include "tools/sq/shapes.h"

#include "common/alloc.h"

#define DRAWS 2048
#define MAX_SAMPLES 512
/* Past a few shapes, more are listed only while they miss a share of the sample that matters. */
#define FEW_SHAPES 8
#define NEGLIGIBLE_PERCENT 2
#define MONTH_MINUTES (30UL * 24 * 60)
/* The most of each resource is always shown, however few would ask for it. */
#define RECORD_WEIGHT MAX_SAMPLES

struct sample {
	struct shape request;
	unsigned weight;
};

struct pool {
	const struct caps *caps;
	struct shape *offers;               /* each kind of node, with the number of them */
	struct shape most;                  /* of each resource in any offer, and all nodes */
	struct sample samples[MAX_SAMPLES]; /* that no chosen shape holds yet */
	struct shape candidates[MAX_SAMPLES];
	size_t offer_count, sample_count, candidate_count;
};

static bool nodes_hold(const struct shape *outer, const struct shape *inner)
{
	const uint64_t *a = outer->of, *b = inner->of;

	return (a[GPUS] >= b[GPUS]) & (a[CPUS] >= b[CPUS]) & (a[MEMORY] >= b[MEMORY]) &
	       (a[MINUTES] >= b[MINUTES]);
}

static bool shape_holds(const struct shape *outer, const struct shape *inner)
{
	return nodes_hold(outer, inner) && outer->of[NODES] >= inner->of[NODES];
}

/* Most CPUs on a node first. */
static int shape_compare(const void *left, const void *right)
{
	const struct shape *a = left, *b = right;

	for (unsigned i = 0; i < RESOURCE_COUNT; i++) {
		unsigned r = (CPUS + i) % RESOURCE_COUNT;

		if (a->of[r] != b->of[r])
			return a->of[r] > b->of[r] ? -1 : 1;
	}
	return 0;
}

/* Cuts a shape down to the limits, in the way that leaves most of a request inside it. */
static struct shape shape_capped(struct shape shape, const struct caps *caps,
                                 const struct shape *request)
{
	uint64_t *of = shape.of, nodes = request->of[NODES];

	if (caps->cpu_minutes != NO_LIMIT)
		of[CPUS] = smaller(of[CPUS], larger(request->of[CPUS],
		                                    caps->cpu_minutes / nodes /
		                                            larger(request->of[MINUTES], 1)));

	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		uint64_t cap = smaller(caps->job[r], caps->left[r]);
		bool adds_up = r != NODES && r != MINUTES;

		of[r] = smaller(of[r], adds_up ? smaller(cap / nodes, caps->node[r]) : cap);
	}
	/* More memory than this would make Slurm add CPUs. */
	if (caps->memory_per_cpu != NO_LIMIT)
		of[MEMORY] = smaller(of[MEMORY], of[CPUS] * caps->memory_per_cpu);
	for (enum resource r = 0; r < MINUTES; r++)
		if (r != NODES && of[r])
			of[NODES] =
				smaller(of[NODES], smaller(caps->job[r], caps->left[r]) / of[r]);
	if (caps->cpu_minutes != NO_LIMIT && of[CPUS]) {
		of[NODES] = smaller(of[NODES], nodes);
		of[MINUTES] = smaller(of[MINUTES], caps->cpu_minutes / (of[CPUS] * nodes));
	}
	return shape;
}

static bool shape_is_allowed(const struct shape *shape, const struct caps *caps)
{
	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		uint64_t times = r == NODES || r == MINUTES ? 1 : shape->of[NODES];

		if (shape->of[r] * times < larger(caps->least[r], r != GPUS))
			return false;
	}
	return caps->jobs_left > 0;
}

static void pool_take_offers(struct pool *pool, const struct room *room)
{
	struct shape *offers = pool->offers = alloc_array(room->count, sizeof(*offers));
	size_t count = 0;

	for (size_t i = 0; i < room->count; i++) {
		uint64_t *of = offers[count].of;

		for (enum resource r = 0; r < RESOURCE_COUNT; r++)
			of[r] = smaller(room->gaps[i].free[r], pool->caps->job[r]);
		count += of[NODES] && of[CPUS] && of[MEMORY] && of[MINUTES];
	}
	qsort(offers, count, sizeof(*offers), shape_compare);
	for (size_t i = 0; i < count; i++) {
		if (!i || !nodes_hold(&offers[i], &offers[pool->offer_count - 1]) ||
		    !nodes_hold(&offers[pool->offer_count - 1], &offers[i]))
			offers[pool->offer_count++] = offers[i];
		else
			offers[pool->offer_count - 1].of[NODES]++;
		for (enum resource r = 0; r < RESOURCE_COUNT; r++)
			pool->most.of[r] = larger(pool->most.of[r], offers[i].of[r]);
	}
	pool->most.of[NODES] = count;
}

/* All the nodes that could take a request's share, and what they all have. */
static struct shape shape_around(const struct pool *pool, const struct shape *request)
{
	struct shape shape = pool->most;

	shape.of[NODES] = 0;
	for (size_t i = 0; i < pool->offer_count; i++) {
		const struct shape *offer = &pool->offers[i];

		if (offer->of[CPUS] < request->of[CPUS])
			break;
		if (!nodes_hold(offer, request))
			continue;
		for (enum resource r = 0; r < RESOURCE_COUNT; r++)
			shape.of[r] = r == NODES ? shape.of[r] + offer->of[r]
			                         : smaller(shape.of[r], offer->of[r]);
	}
	return shape;
}

/* Adds as much of a request as the limits allow, if enough nodes could take it. */
static void pool_add(struct pool *pool, struct shape request)
{
	request.of[NODES] = larger(request.of[NODES], pool->caps->least[NODES]);

	struct shape shape = shape_capped(shape_around(pool, &request), pool->caps, &request);

	if (pool->sample_count == MAX_SAMPLES || shape.of[NODES] < request.of[NODES] ||
	    !shape_is_allowed(&shape, pool->caps))
		return;
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		request.of[r] = smaller(request.of[r], shape.of[r]);
	pool->candidates[pool->sample_count] = shape;
	pool->samples[pool->sample_count++] = (struct sample){ request, 1 };
}

/* Straight between powers of two. pow() would have every view wait for libm to load. */
static double rough_power(double base, double exponent)
{
	unsigned doublings = 0;

	while (base >= 2) {
		base /= 2;
		doublings++;
	}
	exponent *= doublings + base - 1;
	doublings = exponent > 0 ? (unsigned)exponent : 0;
	return (double)(UINT64_C(1) << doublings) * (1 + exponent - doublings);
}

/* Requests spread evenly over orders of magnitude. Many have no GPU. */
static struct shape request_draw(const struct pool *pool, unsigned draw)
{
	/* Multiples of these irrational numbers fill the unit cube without clumps. */
	static const double steps[] = { 0.8812714616, 0.7766393891, 0.6844301296, 0.6031687407,
		                        0.5315553977 };
	static const double least[] = { 0.5, 1, 1, 250, 10 };
	struct shape request;

	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		uint64_t most = smaller(pool->most.of[r], r == MINUTES ? MONTH_MINUTES : NO_LIMIT);
		double share = draw * steps[r] - (unsigned)(draw * steps[r]);

		request.of[r] =
			(uint64_t)(least[r] * rough_power((double)(most + 1) / least[r], share));
		request.of[r] = smaller(larger(request.of[r], r != GPUS), most);
	}
	return request;
}

/* For each resource, the node that has most of it; and in all, the most CPUs. */
static void pool_add_records(struct pool *pool)
{
	struct shape widest = { 0 };
	uint64_t nodes = 0;

	for (size_t i = 0; i < pool->offer_count; i++) {
		uint64_t cpus = pool->offers[i].of[CPUS];

		nodes += pool->offers[i].of[NODES];
		if (nodes * cpus > widest.of[NODES] * widest.of[CPUS])
			widest = (struct shape){ { [NODES] = nodes, [CPUS] = cpus } };
	}
	for (enum resource r = 0; r < RESOURCE_COUNT; r++) {
		struct shape record = { { [NODES] = 1 } };

		record.of[r] = pool->most.of[r];
		pool_add(pool, r == NODES ? widest : record);
	}
	for (size_t i = 0; i < pool->sample_count; i++)
		pool->samples[i].weight = RECORD_WEIGHT;
}

static void pool_fill(struct pool *pool)
{
	/* Few kinds of node make few shapes, which few draws find. */
	size_t draws = smaller(DRAWS, 64 * pool->offer_count);
	size_t stride = pool->offer_count / (MAX_SAMPLES / 8) + 1;

	pool_add_records(pool);
	for (size_t i = 0; i < pool->offer_count; i += stride) {
		struct shape one = pool->offers[i];

		one.of[NODES] = 1;
		pool_add(pool, one);
	}
	for (unsigned draw = 1; draw <= draws && pool->sample_count < MAX_SAMPLES; draw++)
		pool_add(pool, request_draw(pool, draw));
	qsort(pool->candidates, pool->sample_count, sizeof(struct shape), shape_compare);
	for (size_t i = 0; i < pool->sample_count; i++)
		if (!i || shape_compare(&pool->candidates[i - 1], &pool->candidates[i]))
			pool->candidates[pool->candidate_count++] = pool->candidates[i];
}

/* Of equals it takes the first, so never one that lies within another. */
static bool pool_choose(struct pool *pool, struct shape *chosen)
{
	unsigned best = 0;
	size_t left = 0;

	for (size_t c = 0; c < pool->candidate_count; c++) {
		unsigned gain = 0;

		for (size_t i = 0; i < pool->sample_count; i++)
			gain += pool->samples[i].weight *
			        shape_holds(&pool->candidates[c], &pool->samples[i].request);
		if (gain > best) {
			best = gain;
			*chosen = pool->candidates[c];
		}
	}
	for (size_t i = 0; best && i < pool->sample_count; i++)
		if (!shape_holds(chosen, &pool->samples[i].request))
			pool->samples[left++] = pool->samples[i];
	pool->sample_count = left;
	return best;
}

size_t shapes_find(const struct room *room, struct shape shapes[MAX_SHAPES])
{
	struct pool pool = { .caps = &room->partition->caps };
	size_t count = 0;

	pool_take_offers(&pool, room);
	if (pool.offer_count)
		pool_fill(&pool);

	size_t negligible = pool.sample_count * NEGLIGIBLE_PERCENT / 100;

	while (count < (pool.sample_count > negligible ? MAX_SHAPES : FEW_SHAPES) &&
	       pool_choose(&pool, &shapes[count]))
		count++;
	qsort(shapes, count, sizeof(*shapes), shape_compare);
	free(pool.offers);
	return count;
}
