#include "tests/unit/report.h"

#include <stdlib.h>

#include "tools/sguard/report/defaults.h"

struct history history;
struct site site;
struct trial trial;
static struct policy *policy;
static struct error err;

void begin(void)
{
	trial_release(&trial);
	site_release(&site);
	history_release(&history);
	policy_free(policy);
	trial = (struct trial){ 0 };
	site = (struct site){ 0 };
	history = (struct history){ 0 };
	policy = NULL;
}

void add_for(const char *user, const char *partition, struct job job)
{
	job.ran = true;
	job.nodes = (job.cpus + 3) / 4;
	REQUIRE(history_add(&history, &job, user, partition, &err));
}

void add(struct job job)
{
	add_for("al", "p", job);
}

void run(const char *slurm_conf, const char *policy_text)
{
	if (slurm_conf)
		unit_write("slurm.conf", "%s", slurm_conf);
	if (policy_text)
		REQUIRE((policy = policy_parse(policy_text, "policy", &err)));
	REQUIRE(site_describe(&site, &history, slurm_conf ? "slurm.conf" : NULL, &err));
	defaults_mark(&site, policy);
	REQUIRE(trial_run(&trial, &site, site.pools, &(struct trial_setup){ .current = policy },
	                  &err));
}

struct score score_under(const char *policy_text)
{
	struct policy *other = policy_parse(policy_text, "other", &err);

	REQUIRE(other);
	struct replay replay = replay_run(&site, site.pools, other, true);

	free(replay.members);
	policy_free(other);
	return replay.total;
}
