#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "common/array.h"
#include "tests/unit/unit.h"
#include "tools/sguard/report/easy.h"
#include "tools/sguard/report/sample.h"

#define JOB(when, cpus, limit, run)                                                                \
	{                                                                                          \
		.submit = (when), .first = { { (cpus), 0, 0, (limit) }, (run) }                    \
	}

static const struct resources ten_cpus = { .cpus = 10 };

TEST(a_short_job_passes_a_wide_one_and_a_long_job_does_not)
{
	struct easy_job jobs[] = { JOB(0, 6, 100, 100), JOB(1, 10, 50, 50), JOB(2, 4, 99, 5),
		                   JOB(3, 4, 97, 5) };

	easy_schedule(jobs, ARRAY_SIZE(jobs), ten_cpus);
	CHECK_INT(jobs[1].start, 100);
	CHECK_INT(jobs[2].start, 150);
	CHECK_INT(jobs[3].start, 3);
}

TEST(a_long_job_may_take_what_the_oldest_leaves_over)
{
	struct easy_job jobs[] = { JOB(0, 6, 100, 100), JOB(1, 8, 50, 50), JOB(2, 2, 999, 999),
		                   JOB(3, 2, 999, 999) };

	easy_schedule(jobs, ARRAY_SIZE(jobs), ten_cpus);
	CHECK_INT(jobs[2].start, 2);
	CHECK_INT(jobs[1].start, 100);
	CHECK_INT(jobs[3].start, 150);
}

TEST(a_retry_goes_to_the_back_of_the_queue)
{
	struct easy_job jobs[] = { JOB(0, 10, 60, 60), JOB(1, 10, 30, 30) };

	jobs[0].retry = (struct attempt){ { 10, 0, 0, 500 }, 200 };
	easy_schedule(jobs, ARRAY_SIZE(jobs), ten_cpus);
	CHECK_INT(jobs[1].start, 60);
	CHECK_INT(jobs[0].start, 90);
}

/* EASY as the textbook has it, a second at a time, with lists that are scanned in full. */
enum { JOBS = 120 };

struct plain {
	struct easy_job jobs[JOBS];
	const struct attempt *attempt[JOBS];
	bool running[JOBS];
	size_t queue[JOBS], waiting;
	struct resources free;
};

static struct resources held(const struct plain *plain, size_t job)
{
	return ask_resources(&plain->attempt[job]->ask);
}

static struct resources free_at(const struct plain *plain, int64_t when)
{
	struct resources room = plain->free;

	for (size_t i = 0; i < JOBS; i++)
		if (plain->running[i] &&
		    plain->jobs[i].start + plain->attempt[i]->ask.limit <= when)
			room = resources_add(room, held(plain, i));
	return room;
}

static bool may_start(const struct plain *plain, size_t place, int64_t now)
{
	size_t job = plain->queue[place];
	struct resources head = held(plain, plain->queue[0]);
	int64_t promised = now;

	if (!resources_fit(held(plain, job), plain->free))
		return false;
	while (!resources_fit(head, free_at(plain, promised)))
		promised++;
	return place == 0 || now + plain->attempt[job]->ask.limit <= promised ||
	       resources_fit(resources_add(head, held(plain, job)), free_at(plain, promised));
}

static void plain_second(struct plain *plain, int64_t now)
{
	for (size_t i = 0; i < JOBS; i++) {
		struct easy_job *job = &plain->jobs[i];

		if (plain->running[i] && job->start + plain->attempt[i]->run == now) {
			plain->running[i] = false;
			plain->free = resources_add(plain->free, held(plain, i));
			if (plain->attempt[i] == &job->first && job->retry.run) {
				plain->attempt[i] = &job->retry;
				plain->queue[plain->waiting++] = i;
			}
		} else if (job->submit == now) {
			plain->attempt[i] = &job->first;
			plain->queue[plain->waiting++] = i;
		}
	}
	for (size_t place = 0; place < plain->waiting; place++) {
		size_t job = plain->queue[place];

		if (!may_start(plain, place, now))
			continue;
		plain->running[job] = true;
		plain->jobs[job].start = now;
		plain->free = resources_sub(plain->free, held(plain, job));
		memmove(&plain->queue[place], &plain->queue[place + 1],
		        (--plain->waiting - place) * sizeof(job));
		place--;
	}
}

static struct attempt random_attempt(struct resources pool)
{
	uint32_t limit = 1 + unit_random(20);

	return (struct attempt){ { 1 + unit_random(1 + unit_random((uint32_t)pool.cpus)),
		                   unit_random(1 + unit_random((uint32_t)pool.megabytes + 1)),
		                   unit_random(1 + unit_random((uint32_t)pool.gpus + 1)), limit },
		                 1 + unit_random(limit) };
}

TEST(every_start_is_the_one_that_the_textbook_gives)
{
	for (unsigned round = 0; round < 150; round++) {
		struct resources pool = { 1 + unit_random(24), round % 2 ? unit_random(50) : 0,
			                  round % 3 ? 0 : unit_random(5) };
		struct plain plain = { .free = pool };
		struct easy_job jobs[JOBS] = { 0 };
		int64_t last = 0;

		for (size_t i = 0; i < JOBS; i++) {
			jobs[i].submit = i ? jobs[i - 1].submit + unit_random(1 + round % 6) : 0;
			jobs[i].first = random_attempt(pool);
			if (unit_random(8) == 0)
				jobs[i].retry = random_attempt(pool);
		}
		memcpy(plain.jobs, jobs, sizeof(jobs));
		easy_schedule(jobs, JOBS, pool);
		for (size_t i = 0; i < JOBS; i++)
			last = MAX(last, jobs[i].start);
		for (int64_t now = 0; now <= last; now++)
			plain_second(&plain, now);
		for (size_t i = 0; i < JOBS; i++)
			REQUIRE(CHECK_INT(jobs[i].start, plain.jobs[i].start));
	}
}

TEST(a_percentile_is_the_least_value_that_covers_its_share)
{
	struct sample sample = { 0 };

	CHECK_INT(sample_percentile(&sample, 50), 0);
	for (unsigned count = 1; count <= 300; count++) {
		unsigned percent = 1 + unit_random(100);
		size_t below = 0, covered = 0;

		sample_add(&sample, unit_random(UINT32_MAX) >> unit_random(32));
		uint32_t value = sample_percentile(&sample, percent);

		for (size_t i = 0; i < count; i++) {
			below += sample.values[i] < value;
			covered += sample.values[i] <= value;
		}
		CHECK(below * 100 < (size_t)count * percent &&
		      covered * 100 >= (size_t)count * percent);
	}
	sample_release(&sample);
}
