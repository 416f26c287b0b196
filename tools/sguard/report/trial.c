#include "tools/sguard/report/trial.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"

enum { NO_PROPOSAL = PROPOSALS };

/* Threads beside the main one. Each replay under way holds about 70 MB for a million jobs. */
enum { HELPERS = 2 };

struct running {
	struct trial *trial;
	const struct site *site;
	const struct node_pool *pool;
	const struct trial_setup *setup;
	struct proposals *proposals; /* of each member */
	size_t kind[CANDIDATES];     /* of each candidate */
	const struct policy *policy[CANDIDATES];
	struct policy *amended[CANDIDATES]; /* those of them that were made here */
	atomic_size_t next;                 /* the first that nobody has begun to replay */
};

static bool ends_too_many(const struct score *score)
{
	return score_ended(score) * 100 > score->jobs * ENDED_PERCENT;
}

static bool within(double value, double base, int percent)
{
	return value * 100 <= base * (100 + percent);
}

/*
 * A candidate must end few jobs in every partition, or no more than are ended now. It then wins
 * by sparing most of the jobs that a tight default ends today, or by a clear gain in slowdown
 * that neither the mean wait nor wide jobs pay for.
 */
bool trial_beats(const struct replay *candidate, const struct replay *current, size_t members)
{
	const struct score *new = &candidate->total, *old = &current->total;
	bool spares = false;

	for (size_t i = 0; i < members; i++) {
		size_t ended = score_ended(&candidate->members[i]);

		if (ends_too_many(&candidate->members[i]) &&
		    ended > score_ended(&current->members[i]))
			return false;
		spares |= ends_too_many(&current->members[i]) &&
		          2 * ended <= score_ended(&current->members[i]);
	}
	return spares || (within(new->mean_slowdown, old->mean_slowdown, -GAIN_PERCENT) &&
	                  within(new->mean_wait, old->mean_wait, GAIN_PERCENT) &&
	                  within(new->wide_95th_wait, old->wide_95th_wait, WIDE_LOSS_PERCENT));
}

/* Of two that end few jobs, the one with clearly less slowdown; otherwise the gentler. */
static bool is_better(const struct score *a, const struct score *b)
{
	bool both_gentle = !ends_too_many(a) && !ends_too_many(b);

	if (both_gentle && within(a->mean_slowdown, b->mean_slowdown, -GAIN_PERCENT))
		return true;
	if (both_gentle && within(b->mean_slowdown, a->mean_slowdown, -GAIN_PERCENT))
		return false;
	return score_ended(a) < score_ended(b);
}

/* The best of the candidates from first up to end, or 0. */
static size_t best_from(const struct running *run, size_t first, size_t end, bool must_win)
{
	const struct candidate *all = run->trial->candidates;
	size_t best = 0;

	for (size_t i = first; i < end; i++) {
		if (must_win &&
		    !trial_beats(&all[i].replay, &all[0].replay, run->pool->member_count))
			continue;
		if (!best || is_better(&all[i].replay.total, &all[best].replay.total))
			best = i;
	}
	return best;
}

static void add(struct running *run, const char *name, const char *lines,
                const struct policy *policy)
{
	run->policy[run->trial->count] = policy;
	run->trial->candidates[run->trial->count++] =
		(struct candidate){ .name = name, .lines = alloc_copy(lines) };
}

static bool replay_next(struct running *run)
{
	size_t i = run->next++;

	if (i >= run->trial->count)
		return false;
	run->trial->candidates[i].replay = replay_run(run->site, run->pool, run->policy[i], i > 0);
	return true;
}

static void *help(void *run)
{
	while (replay_next(run))
		continue;
	return NULL;
}

/* Replays the candidates that were added since the last call. */
static void replay_added(struct running *run)
{
	pthread_t helpers[HELPERS];
	size_t started = 0;

	while (started < HELPERS && pthread_create(&helpers[started], NULL, help, run) == 0)
		started++;
	do {
		if (run->setup->on_replay)
			run->setup->on_replay(run->pool, MIN(run->next, run->trial->count));
	} while (replay_next(run));
	while (started)
		pthread_join(helpers[--started], NULL);
	run->next = run->trial->count;
}

/* A line for each partition that has either proposal. */
static char *lines_for(const struct running *run, size_t kind, size_t second)
{
	size_t size;
	char *lines;
	FILE *out = alloc_check(open_memstream(&lines, &size));

	for (size_t i = 0; i < run->pool->member_count; i++) {
		const char *one = run->proposals[i].setting[kind];
		const char *other = second == NO_PROPOSAL ? "" : run->proposals[i].setting[second];

		if (*one || *other)
			fprintf(out, "PartitionName=%s%s%s%s%s\n",
			        run->pool->members[i]->slurm.name, *one ? " " : "", one,
			        *other ? " " : "", other);
	}
	return alloc_check(fclose(out) == 0 ? lines : NULL);
}

static bool is_tried(const struct trial *trial, const char *lines)
{
	for (size_t i = 0; i < trial->count; i++)
		if (strcmp(trial->candidates[i].lines, lines) == 0)
			return true;
	return false;
}

/* The plugin's own reader takes the very lines that are printed. */
static bool try(struct running *run, const char *name, size_t kind, size_t second,
                struct error *err)
{
	char *lines = lines_for(run, kind, second);
	struct policy *policy = NULL;
	bool ok = is_tried(run->trial, lines) ||
	          (policy = policy_amend(run->setup->current, lines, err));

	if (policy) {
		run->kind[run->trial->count] = kind;
		run->amended[run->trial->count] = policy;
		add(run, name, lines, policy);
	}
	free(lines);
	return ok;
}

/* The reader refuses a key that is set twice for one partition. */
static bool sets_again(const struct policy *current, const char *lines)
{
	struct error ignored;
	char *text;

	if (asprintf(&text, "%s%s", current ? current->text : "", lines) < 0)
		alloc_require(false);
	struct policy *joined = policy_parse(text, POLICY_FILE_NAME, &ignored);
	bool refused = !joined;

	policy_free(joined);
	free(text);
	return refused;
}

static bool try_each(struct running *run, size_t from, size_t to, struct error *err)
{
	for (size_t kind = from; kind < to; kind++)
		if (!try(run, proposal_kinds[kind].name, kind, NO_PROPOSAL, err))
			return false;
	return true;
}

/* A job that states neither time nor memory may gain only when it is given both. */
static size_t best_kind(const struct running *run, size_t first, size_t end)
{
	size_t winner = best_from(run, first, end, true);

	return run->kind[winner ? winner : best_from(run, first, end, false)];
}

static bool try_all(struct running *run, struct error *err)
{
	struct trial *trial = run->trial;

	add(run, "current", "", run->setup->current);
	if (!try_each(run, 0, TIME_PROPOSALS, err))
		return false;
	size_t end_of_times = trial->count;

	if (!try_each(run, TIME_PROPOSALS, PROPOSALS, err))
		return false;
	replay_added(run);
	size_t time = best_kind(run, 1, end_of_times),
	       memory = best_kind(run, end_of_times, trial->count);

	if (time != NO_PROPOSAL && memory != NO_PROPOSAL &&
	    !try(run, "time and memory", time, memory, err))
		return false;
	size_t end_of_proposals = trial->count;

	if (run->setup->own)
		add(run, "your own", "", run->setup->own);
	replay_added(run);
	trial->best = best_from(run, 1, end_of_proposals, true);
	trial->own_beats = best_from(run, end_of_proposals, trial->count, true);
	trial->own_leads = best_from(run, 1, trial->count, true) == end_of_proposals;
	trial->replaces = trial->best &&
	                  sets_again(run->setup->current, trial->candidates[trial->best].lines);
	return true;
}

bool trial_run(struct trial *trial, const struct site *site, const struct node_pool *pool,
               const struct trial_setup *setup, struct error *err)
{
	struct running run = { trial, site, pool, setup, .kind = { NO_PROPOSAL } };

	if (!pool->ran.count || pool->origin == SIZE_UNKNOWN)
		return true;
	run.proposals = alloc_resize(NULL, pool->member_count, sizeof(*run.proposals));
	for (size_t i = 0; i < pool->member_count; i++)
		run.proposals[i] = proposals_for(pool->members[i]);
	bool ok = try_all(&run, err);

	for (size_t i = 0; i < trial->count; i++)
		policy_free(run.amended[i]);
	free(run.proposals);
	return ok;
}

void trial_release(struct trial *trial)
{
	for (size_t i = 0; i < trial->count; i++) {
		free(trial->candidates[i].lines);
		free(trial->candidates[i].replay.members);
	}
}
