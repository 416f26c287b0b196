/* What must hold for any policy, partition and request. */
#include <stdio.h>

#include "common/arith.h"
#include "common/array.h"
#include "tests/unit/backfill.h"

enum { SITES = 400, REQUESTS = 100 };

static uint32_t maybe(uint32_t percent, uint32_t max)
{
	return unit_random(100) < percent ? 1 + unit_random(max) : 0;
}

static const char *one_of(const char *const *words, size_t count)
{
	return words[unit_random((uint32_t)count)];
}

static void random_site(const char *more)
{
	char text[512];

	snprintf(
		text, sizeof(text),
		"PartitionName=DEFAULT DefaultTime=%u DefMemPerCPU=%u\nPartitionName=gpu DefMemPerGPU=%u\nPartitionName=large DefaultTime=%u DefMemPerCPU=auto\n%s",
		maybe(100, 200), maybe(100, 5000), maybe(100, 20000), maybe(100, 2000), more);
	site_reset(text);
	for (struct partition *p = partitions; p < partitions + PARTITIONS; p++) {
		p->max_time = maybe(50, 120);
		p->default_time = maybe(10, 20);
		p->bans_untimed = !p->default_time && maybe(5, 1);
		p->max_memory.size = maybe(30, 6000);
		if (p->max_memory.size)
			p->max_memory.unit = maybe(50, 1) ? MEMORY_PER_CPU : MEMORY_PER_NODE;
	}
	limits.max_time = maybe(30, 100);
	limits.per_job[RESOURCE_MEMORY] = maybe(30, 20000);
}

static struct request random_request(uint32_t scale)
{
	static const char *const lists[] = { NULL,    "debug",      "gpu",           "large",
		                             "mixed", "debug,main", "gpu,mixed,gpu", ",large," };
	struct request request = {
		.partitions = one_of(lists, ARRAY_SIZE(lists)),
		.time = maybe(25, 25 * scale),
		.time_min = maybe(10, 20 * scale),
		.deadline = maybe(10, 200),
		.tasks = maybe(50, scale),
		.cpus_per_task = maybe(40, scale),
		.tasks_per_node = maybe(10, scale),
		.min_nodes = maybe(20, scale),
		.cpus_per_gpu = maybe(5, scale),
		.tasks_per_gpu = maybe(5, scale),
		.interactive = maybe(30, 1),
		.exclusive = maybe(10, 1),
		.picks_nodes = maybe(10, 1),
	};

	request.max_nodes = request.min_nodes;
	request.gpus[unit_random(GPU_SCOPES)] = maybe(25, scale);
	if (maybe(25, 1))
		request.memory =
			(struct memory){ 1 + unit_random(MEMORY_PER_GPU), maybe(100, 20000) };
	return request;
}

static void check_default_in(const struct partition *partition, const struct request *request,
                             const struct decision *decision)
{
	uint64_t time = decision->time, size = decision->memory.size;
	uint64_t cpus = (uint64_t)larger(request->tasks, 1) * larger(request->cpus_per_task, 1);

	CHECK(!time || !partition->bans_untimed);
	CHECK(time == capped(time, limits.max_time));
	if (!decision->several_partitions)
		CHECK(time == capped(time, partition->max_time));
	if (decision->memory.unit != MEMORY_PER_CPU)
		return;
	CHECK(size * 8 <=
	      (partition == &partitions[MIXED] ? 4000 : partition->hardware.max_memory));
	CHECK(size == capped(size, partition->max_memory.size));
	if (cpus <= 8)
		CHECK(size * cpus == capped(size * cpus, limits.per_job[RESOURCE_MEMORY]));
}

TEST(a_default_fills_only_a_gap_and_stays_within_every_bound)
{
	unsigned defaulted = 0;

	for (int site = 0; site < SITES; site++) {
		random_site("");
		for (int i = 0; i < REQUESTS; i++) {
			struct request request = random_request(4);
			const struct decision *decision = decide_on(request);

			CHECK(!(decision->time && request.time));
			CHECK(!(decision->memory.unit && request.memory.unit));
			CHECK(!decision->time || decision->time >= request.time_min);
			CHECK(decision->memory.unit != MEMORY_PER_NODE);
			CHECK(!decision->refusal || decision->impossible);
			for (int p = 0; p < PARTITIONS; p++)
				if (decision->partition == partitions[p].name)
					check_default_in(&partitions[p], &request, decision);
			defaulted += decision->time && decision->memory.unit;
		}
	}
	CHECK(defaulted > SITES * REQUESTS / 5);
}

static const char rules[] = "Route=debug,gpu,main,large\n"
			    "PartitionName=gpu RequireGPU=yes MaxCPUsPerGPU=4 MaxMemPerGPU=5G\n"
			    "PartitionName=DEFAULT MaxInteractiveTime=45\n";

TEST(what_was_applied_would_be_accepted_if_the_user_typed_it)
{
	for (int site = 0; site < SITES; site++) {
		random_site(rules);
		for (int i = 0; i < REQUESTS; i++) {
			struct request request = random_request(4);
			struct decision first = *decide_on(request);

			if (first.refusal || first.several_partitions)
				continue;
			request.partitions = first.route ? first.route : request.partitions;
			request.time = first.time ? first.time : request.time;
			request.memory = first.memory.unit ? first.memory : request.memory;
			CHECK_TEXT(decide_on(request)->reason.text, "");
		}
	}
}

TEST(a_suggested_partition_accepts_the_job)
{
	static const char lead[] = "with --partition=";
	unsigned suggested = 0;

	for (int site = 0; site < SITES; site++) {
		random_site(rules);
		for (int i = 0; i < REQUESTS; i++) {
			struct request request = random_request(4);
			struct decision first = *decide_on(request);
			const char *name = strstr(first.reason.text, lead);

			if (!name)
				continue;
			request.partitions = name + strlen(lead);
			CHECK_TEXT(decide_on(request)->reason.text, "");
			suggested++;
		}
	}
	CHECK(suggested > SITES);
}

TEST(absurd_sizes_never_wrap_into_an_acceptable_one)
{
	for (int site = 0; site < SITES; site++) {
		random_site(rules);
		struct request request = random_request(UINT32_MAX / 25);

		request.cpus_per_task = 9 + unit_random(UINT32_MAX - 9);
		CHECK(decide_on(request)->refusal);
	}
}
