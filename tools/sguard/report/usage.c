#include "tools/sguard/report/usage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/alloc.h"
#include "tools/sguard/report/sample.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MILLION = 1000000 };

const uint32_t usage_bin_starts[USAGE_BINS] = {
	0, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR, DAY, 3 * DAY, 7 * DAY,
};

static double hours(uint32_t units, uint32_t seconds)
{
	return (double)units * seconds / HOUR;
}

static struct percentile percentile_of(const struct sample *runs, unsigned percent,
                                       uint32_t first_timeout)
{
	uint32_t seconds = sample_percentile(runs, percent);

	return (struct percentile){ seconds, first_timeout <= seconds };
}

static void measure_runs(struct usage *usage, const struct job_list *ran)
{
	uint32_t first_timeout = UINT32_MAX;
	struct sample runs = { 0 };

	for (size_t i = 0; i < ran->count; i++) {
		const struct job *job = ran->jobs[i];
		size_t bin = USAGE_BINS - 1;

		while (job->run < usage_bin_starts[bin])
			bin--;
		usage->bins[bin].jobs++;
		usage->bins[bin].cpu_hours += hours(job->cpus, job->run);
		usage->cpu_hours += hours(job->cpus, job->run);
		usage->gpu_hours += hours(job->gpus, job->run);
		if (job->outcome == OUTCOME_TIMEOUT) {
			usage->bins[bin].timed_out++;
			first_timeout = MIN(first_timeout, job->run);
		}
		sample_add(&runs, job->run);
	}
	usage->median = percentile_of(&runs, 50, first_timeout);
	usage->ninetieth = percentile_of(&runs, 90, first_timeout);
	usage->longest = percentile_of(&runs, 100, first_timeout);
	sample_release(&runs);
}

static void fit_add(struct fit *fit, struct sample *shares, uint32_t used, uint32_t requested,
                    double weight)
{
	sample_add(shares, (uint64_t)used * MILLION / requested);
	fit->used += used * weight;
	fit->requested += requested * weight;
}

static void fit_close(struct fit *fit, struct sample *shares)
{
	fit->jobs = shares->count;
	fit->median = (double)sample_percentile(shares, 50) / MILLION;
	sample_release(shares);
}

static void measure_requests(struct usage *usage, const struct job_list *ran)
{
	struct sample times = { 0 }, sizes = { 0 };

	for (size_t i = 0; i < ran->count; i++) {
		const struct job *job = ran->jobs[i];

		usage->no_time += !job->limit;
		usage->default_time += job->limit && job->default_time;
		usage->no_memory += !job->megabytes;
		usage->default_memory += job->megabytes && job->default_memory;
		if (job->limit)
			fit_add(&usage->time, &times, job->run, job->limit, hours(job->cpus, 1));
		if (job->megabytes && job->used_megabytes)
			fit_add(&usage->memory, &sizes, job->used_megabytes, job->megabytes,
			        hours(1, job->run) / 1024);
	}
	fit_close(&usage->time, &times);
	fit_close(&usage->memory, &sizes);
}

static void rank_user(struct usage *usage, const struct usage_user *user)
{
	size_t place = usage->user_count;

	while (place && usage->users[place - 1].blocked < user->blocked)
		place--;
	if (place == USAGE_USERS || user->blocked <= 0 || !*user->name)
		return;
	usage->user_count = MIN(usage->user_count + 1, USAGE_USERS);
	memmove(&usage->users[place + 1], &usage->users[place],
	        (usage->user_count - 1 - place) * sizeof(*user));
	usage->users[place] = *user;
}

/* A job with no limit counts as claiming MaxTime, or else the partition's longest run. */
static void measure_users(struct usage *usage, const struct site_partition *partition,
                          const struct names *names, struct usage_user *users)
{
	uint32_t max_time = partition->slurm.max_time;
	uint32_t open_end = max_time && max_time <= HISTORY_MAX_SECONDS / 60
	                            ? max_time * 60
	                            : usage->longest.seconds;

	for (size_t i = 0; i < partition->ran.count; i++) {
		const struct job *job = partition->ran.jobs[i];
		uint32_t limit = job->limit ? job->limit : open_end;
		struct usage_user *user = &users[job->user];

		user->name = names->text[job->user];
		user->jobs++;
		user->used += hours(job->cpus, job->run);
		if (limit > job->run && job->outcome != OUTCOME_TIMEOUT)
			user->blocked += hours(job->cpus, limit - job->run);
	}
	for (size_t i = 0; i < partition->ran.count; i++) {
		struct usage_user *user = &users[partition->ran.jobs[i]->user];

		if (user->jobs)
			rank_user(usage, user);
		*user = (struct usage_user){ 0 };
	}
}

struct usage *usage_measure(const struct site *site)
{
	struct usage *all = alloc_array(site->partition_count, sizeof(*all));
	struct usage_user *users = alloc_array(site->history->users.count, sizeof(*users));

	for (size_t i = 0; i < site->partition_count; i++) {
		measure_runs(&all[i], &site->partitions[i].ran);
		measure_requests(&all[i], &site->partitions[i].ran);
		measure_users(&all[i], &site->partitions[i], &site->history->users, users);
	}
	free(users);
	return all;
}
