#include <stdlib.h>

#include "tests/unit/sq_cluster.h"
#include "tests/unit/unit.h"
#include "tools/sq/shapes.h"

static struct shape shapes[MAX_SHAPES];

static struct room room_of(const struct cluster *cluster, const struct reservation *inside)
{
	static struct hold *holds;
	struct job newcomer = plan_newcomer(&cluster->partition, inside);

	free(holds);
	holds = plan_holds(&cluster->snapshot, &newcomer);
	return room_create(&cluster->snapshot, &cluster->partition, holds, &(struct request){ 0 },
	                   0);
}

static size_t fit_inside(const struct cluster *cluster, const struct reservation *inside)
{
	struct room room = room_of(cluster, inside);
	size_t count = shapes_find(&room, shapes);

	room_destroy(&room);
	return count;
}

static size_t fit(const struct cluster *cluster)
{
	return fit_inside(cluster, NULL);
}

TEST(an_idle_cluster_is_one_shape)
{
	REQUIRE(fit(cluster_create(3)) == 1);
	CHECK_INT(shapes[0].of[NODES], 3);
	CHECK_INT(shapes[0].of[CPUS], 8);
	CHECK_INT(shapes[0].of[MEMORY], 16000);
	CHECK(shapes[0].of[MINUTES] == NO_LIMIT);
}

TEST(free_cores_last_until_the_planned_slot_less_a_margin)
{
	struct cluster *cluster = cluster_create(1);

	cluster_use(cluster, 0, 6, 1000);
	cluster_plan(cluster, 0, NOW + HOUR + 290);
	cluster->snapshot.backfill_resolution = 300;
	REQUIRE(fit(cluster) == 1);
	CHECK_INT(shapes[0].of[CPUS], 2);
	CHECK_INT(shapes[0].of[MINUTES], 58);
}

TEST(a_plan_in_a_lower_tier_holds_nothing)
{
	struct cluster *cluster = cluster_create(1);

	cluster_plan(cluster, 0, NOW + HOUR);
	cluster->partition.tier = 2;
	REQUIRE(fit(cluster) == 1);
	CHECK(shapes[0].of[MINUTES] == NO_LIMIT);
}

TEST(an_array_may_be_planned_on_nodes_that_it_does_not_name)
{
	struct cluster *cluster = cluster_create(2);

	cluster_use(cluster, 0, 8, 0);
	cluster_use(cluster, 1, 4, 0);
	cluster->nodes[1].first_end = NOW + 2 * HOUR;
	cluster_plan(cluster, 0, NOW + HOUR)->tasks = "1-2";
	REQUIRE(fit(cluster) == 1);
	CHECK_INT(shapes[0].of[MINUTES], 118);
}

TEST(a_plan_that_a_pass_has_wiped_is_not_taken_for_no_plan)
{
	struct cluster *cluster = cluster_create(2);

	cluster_use(cluster, 0, 8, 0);
	cluster->nodes[0].first_end = NOW + HOUR;
	cluster_submit(cluster, 8, 1000, 60);
	REQUIRE(fit(cluster) == 1);
	CHECK_INT(shapes[0].of[MINUTES], 58);
}

TEST(without_backfill_nothing_overtakes_a_waiting_job)
{
	struct cluster *cluster = cluster_create(2);

	cluster->snapshot.backfill = false;
	CHECK_INT(fit(cluster), 1);
	cluster_submit(cluster, 8, 1000, 60);
	CHECK_INT(fit(cluster), 0);
}

TEST(a_reservation_is_closed_from_outside_and_ends_from_inside)
{
	struct cluster *cluster = cluster_create(3);

	cluster_reserve(cluster, 1, NOW - HOUR, NOW + HOUR);
	REQUIRE(fit(cluster) == 1);
	CHECK_INT(shapes[0].of[NODES], 2);
	REQUIRE(fit_inside(cluster, &cluster->reservation) == 1);
	CHECK_INT(shapes[0].of[NODES], 1);
	CHECK_INT(shapes[0].of[MINUTES], 58);
}

TEST(a_reservation_of_cores_leaves_the_others)
{
	struct cluster *cluster = cluster_create(1);

	cluster_reserve(cluster, 0, NOW - HOUR, NOW + HOUR);
	cluster->reservation.cpus = (uint64_t[]){ 3 };
	REQUIRE(fit(cluster) == 1);
	CHECK_INT(shapes[0].of[CPUS], 5);
}

TEST(nodes_that_are_not_to_be_shared_offer_nothing)
{
	struct cluster *cluster = cluster_create(3);

	cluster->partition.whole_nodes = true;
	cluster_use(cluster, 0, 1, 0);
	cluster->nodes[1].owner = 1000;
	cluster->nodes[2].completing = true;
	CHECK_INT(fit(cluster), 0);
}

static struct request request_of(const struct shape *shape)
{
	const uint64_t *of = shape->of;

	return (struct request){ .minutes = of[MINUTES],
		                 .min_nodes = of[NODES],
		                 .max_nodes = of[NODES],
		                 .tasks = of[NODES],
		                 .cpus_per_task = of[CPUS],
		                 .cpus_per_node = of[CPUS],
		                 .memory = of[MEMORY],
		                 .gpus = of[GPUS] };
}

static bool lies_within(const struct shape *inner, const struct shape *outer)
{
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		if (inner->of[r] > outer->of[r])
			return false;
	return true;
}

TEST(every_shape_fits_and_none_lies_within_another)
{
	for (int round = 0; round < 500; round++) {
		struct room room = room_of(cluster_random(round % 2 ? 4 : MAX_NODES), NULL);
		size_t count = shapes_find(&room, shapes);

		for (size_t i = 0; i < count; i++) {
			struct request request = request_of(&shapes[i]);

			REQUIRE(room_fits(&room, &request, EVERYTHING));
			for (size_t other = 0; other < count; other++)
				REQUIRE(other == i || !lies_within(&shapes[i], &shapes[other]));
		}
		room_destroy(&room);
	}
}

static bool is_offered(const struct shape *probe, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (lies_within(probe, &shapes[i]))
			return true;
	return false;
}

TEST(the_shapes_hold_nearly_all_that_fits_even_among_many_nodes)
{
	unsigned fitting = 0, offered = 0;

	for (int round = 0; round < 300; round++) {
		struct room room = room_of(cluster_random(MAX_NODES), NULL);
		size_t count = shapes_find(&room, shapes);

		for (int probes = 0; probes < 30; probes++) {
			struct shape probe = { { unit_random(3), 1U << unit_random(4),
				                 1 + unit_random(8), 250U << unit_random(7),
				                 10U << unit_random(8) } };
			struct request request = request_of(&probe);
			bool fits = room_fits(&room, &request, EVERYTHING);

			fitting += fits;
			offered += fits && is_offered(&probe, count);
		}
		room_destroy(&room);
	}
	CHECK(fitting > 1000);
	CHECK(offered * 10 >= fitting * 9);
}
