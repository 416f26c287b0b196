#include "tools/sguard/report/easy.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "tools/sguard/report/timeline.h"

/* An attempt's number is twice its job's index, plus this for the retry. */
#define RETRY 1U

struct ending {
	int64_t when;
	uint32_t attempt;
};

struct easy {
	struct easy_job *jobs;
	int64_t now;
	struct resources free;
	bool blocked; /* head is the oldest waiting attempt, and does not fit */
	uint32_t head;
	bool settled;           /* since a job last ended, all that fit the gap have been started */
	int64_t promised;       /* to head, while settled */
	struct resources spare; /* what head leaves over then */
	struct queue *queue;    /* the others */
	struct timeline *expected;
	struct ending *endings; /* a heap, soonest first */
	size_t running;
};

static const struct attempt *attempt_of(const struct easy *easy, uint32_t number)
{
	const struct easy_job *job = &easy->jobs[number / 2];

	return number & RETRY ? &job->retry : &job->first;
}

static bool ends_before(struct ending a, struct ending b)
{
	return a.when < b.when || (a.when == b.when && a.attempt < b.attempt);
}

static void endings_push(struct easy *easy, struct ending ending)
{
	size_t i = easy->running++;

	for (; i && ends_before(ending, easy->endings[(i - 1) / 2]); i = (i - 1) / 2)
		easy->endings[i] = easy->endings[(i - 1) / 2];
	easy->endings[i] = ending;
}

static uint32_t endings_pop(struct easy *easy)
{
	struct ending *heap = easy->endings;
	struct ending last = heap[--easy->running];
	uint32_t soonest = heap[0].attempt;
	size_t i = 0;

	for (size_t child = 1; child < easy->running; i = child, child = 2 * i + 1) {
		child += child + 1 < easy->running && ends_before(heap[child + 1], heap[child]);
		if (!ends_before(heap[child], last))
			break;
		heap[i] = heap[child];
	}
	heap[i] = last;
	return soonest;
}

static void start(struct easy *easy, uint32_t number)
{
	const struct attempt *attempt = attempt_of(easy, number);
	struct resources held = ask_resources(&attempt->ask);

	easy->jobs[number / 2].start = easy->now;
	easy->free = resources_sub(easy->free, held);
	timeline_add(easy->expected, easy->now + attempt->ask.limit, held);
	endings_push(easy, (struct ending){ easy->now + attempt->run, number });
}

static struct resources head_need(const struct easy *easy)
{
	return ask_resources(&attempt_of(easy, easy->head)->ask);
}

static void promise(struct easy *easy)
{
	struct resources then = easy->free;

	easy->promised = timeline_first_fit(easy->expected, head_need(easy), &then);
	easy->spare = resources_sub(then, head_need(easy));
}

static struct gap gap_of(const struct easy *easy)
{
	return (struct gap){ easy->free, resources_min(easy->free, easy->spare),
		             easy->promised - easy->now };
}

static void backfill(struct easy *easy, uint32_t number)
{
	const struct ask *ask = &attempt_of(easy, number)->ask;

	start(easy, number);
	if (easy->now + ask->limit > easy->promised)
		easy->spare = resources_sub(easy->spare, ask_resources(ask));
}

static void submit(struct easy *easy, uint32_t number)
{
	const struct ask *ask = &attempt_of(easy, number)->ask;
	struct gap gap = gap_of(easy);

	if (!easy->blocked) {
		easy->head = number;
		easy->blocked = true;
	} else if (easy->settled && gap_admits(&gap, ask)) {
		backfill(easy, number);
	} else {
		queue_push(easy->queue, number, ask);
	}
}

static void finish(struct easy *easy, uint32_t number)
{
	const struct easy_job *job = &easy->jobs[number / 2];
	const struct ask *ask = &attempt_of(easy, number)->ask;
	struct resources held = ask_resources(ask);

	easy->settled = false;
	easy->free = resources_add(easy->free, held);
	timeline_remove(easy->expected, job->start + ask->limit, held);
	if (!(number & RETRY) && job->retry.run)
		submit(easy, number | RETRY);
}

static void schedule(struct easy *easy)
{
	uint32_t number;

	while (easy->blocked && resources_fit(head_need(easy), easy->free)) {
		start(easy, easy->head);
		easy->blocked = queue_take_oldest(easy->queue, &easy->head);
	}
	if (!easy->blocked || easy->settled)
		return;
	promise(easy);
	for (struct gap gap = gap_of(easy); queue_take_fitting(easy->queue, &gap, &number);
	     gap = gap_of(easy))
		backfill(easy, number);
	easy->settled = true;
}

void easy_schedule(struct easy_job *jobs, size_t count, struct resources pool)
{
	struct easy easy = {
		.jobs = jobs,
		.free = pool,
		.queue = queue_create(2 * count),
		.expected = timeline_create(),
		.endings = alloc_resize(NULL, count, sizeof(struct ending)),
	};

	for (uint32_t next = 0; next < count || easy.running;) {
		easy.now = MIN(next < count ? jobs[next].submit : INT64_MAX,
		               easy.running ? easy.endings[0].when : INT64_MAX);
		while (easy.running && easy.endings[0].when == easy.now)
			finish(&easy, endings_pop(&easy));
		while (next < count && jobs[next].submit == easy.now)
			submit(&easy, 2 * next++);
		schedule(&easy);
	}
	free(easy.endings);
	timeline_destroy(easy.expected);
	queue_destroy(easy.queue);
}
