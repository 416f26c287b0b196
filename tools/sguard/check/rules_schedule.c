/* What keeps the backfill scheduler from filling gaps. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/check/audit.h"
#include "tools/sguard/check/partitions.h"

/* Slurm's defaults and bounds, in minutes and jobs. */
enum { WINDOW_DEFAULT = 1440, WINDOW_MAX = 43200, JOB_TEST_DEFAULT = 500, JOB_TEST_MAX = 1000000 };

static bool backfills(const struct site *site)
{
	return !conf_get(&site->slurm, "SchedulerType") ||
	       site_uses(site, "SchedulerType", "sched/backfill");
}

static unsigned long parameter(const struct site *site, const char *name, unsigned long otherwise,
                               unsigned long most)
{
	const char *text = list_value(conf_get(&site->slurm, "SchedulerParameters"), name);
	unsigned long value = text ? strtoul(text, NULL, 10) : 0;

	return value && value <= most ? value : otherwise;
}

static const char *with_parameter(struct site *site, const char *name, unsigned long value)
{
	return list_with(&site->pool, conf_get(&site->slurm, "SchedulerParameters"),
	                 pool_printf(&site->pool, "%s=%lu", name, value));
}

/* Whether defaults may come from somewhere that cannot be read. */
static bool defaults_are_hidden(struct site *site)
{
	for (char **name = pool_split(&site->pool, conf_get(&site->slurm, "JobSubmitPlugins"), ",");
	     *name; name++) {
		if (word_is(basename(*name), OUR_PLUGIN)
		            ? !site->policy
		            : !list_has(
				      "all_partitions,partition,pbs,throttle,logging,require_timelimit",
				      basename(*name))) {
			site_gap(site, "defaults",
			         pool_printf(&site->pool,
			                     "what job_submit/%s sets is not known here",
			                     basename(*name)));
			return true;
		}
	}
	return false;
}

static const struct settings *policy_for(const struct site *site, bool enabled,
                                         const struct statement *partition)
{
	return policy_settings(enabled ? site->policy : NULL, statement_name(partition));
}

static void backfill_off(struct audit *audit, struct site *site)
{
	const char *interval =
		list_value(conf_get(&site->slurm, "SchedulerParameters"), "bf_interval");

	if (!backfills(site))
		found_setting(
			audit, &site->slurm, "SchedulerType", "sched/backfill",
			"Jobs start strictly in order, so nodes stand idle while a large job waits.");
	else if (interval && strtol(interval, NULL, 10) == -1)
		found_setting(
			audit, &site->slurm, "SchedulerParameters",
			list_with(&site->pool, conf_get(&site->slurm, "SchedulerParameters"),
		                  "bf_interval=30"),
			"bf_interval=-1 stops backfill, so nodes stand idle while a large job waits.");
}

static bool accounting_may_cap(const struct site *site)
{
	const char *enforce = conf_get(&site->slurm, "AccountingStorageEnforce");

	return list_has(enforce, "limits") || list_has(enforce, "safe") || list_has(enforce, "all");
}

static void time_unlimited(struct audit *audit, struct site *site)
{
	bool enabled = site_lists_our_plugin(site);

	if (audit->mend || site_uses(site, "JobSubmitPlugins", "job_submit/require_timelimit") ||
	    defaults_are_hidden(site))
		return;
	bool capped = accounting_may_cap(site);

	CONF_EACH (partition, &site->slurm, "PartitionName") {
		const struct settings *policy = policy_for(site, enabled, partition);

		if (partition_minutes(partition, "MaxTime") != MINUTES_UNLIMITED ||
		    partition_minutes(partition, "DefaultTime") != MINUTES_UNLIMITED ||
		    policy->require_time ||
		    (policy->default_time && policy->default_time != MINUTES_UNLIMITED))
			continue;
		found_pair(
			audit, partition, "DefaultTime", "1-00:00:00",
			"In %s a job that states no time has no limit%s, and backfill cannot plan around it.",
			statement_name(partition),
			capped ? " unless its QOS or account sets one" : "");
	}
}

static void default_time_above_max(struct audit *audit, struct site *site)
{
	CONF_EACH (partition, &site->slurm, "PartitionName") {
		uint32_t most = partition_minutes(partition, "MaxTime");

		if (statement_get(partition, "DefaultTime") && most &&
		    partition_minutes(partition, "DefaultTime") > most)
			found_pair(audit, partition, "DefaultTime",
			           statement_get(partition, "MaxTime"),
			           "The DefaultTime of %s is above its MaxTime, so Slurm drops it.",
			           statement_name(partition));
	}
}

static bool gives_whole_nodes(const struct statement *partition)
{
	const char *exclusive = statement_get(partition, "Exclusive");

	return word_is(statement_get(partition, "OverSubscribe"), "EXCLUSIVE") ||
	       word_is(statement_get(partition, "Shared"), "EXCLUSIVE") ||
	       (exclusive && list_has("node,topo", exclusive));
}

static void memory_default_missing(struct audit *audit, struct site *site)
{
	bool enabled = site_lists_our_plugin(site), counted = site_counts_memory(site, NULL);

	if (audit->mend || site_uses(site, "SelectType", "select/linear") ||
	    partition_sets_memory(&site->slurm, NULL) || defaults_are_hidden(site))
		return;
	CONF_EACH (partition, &site->slurm, "PartitionName") {
		if (statement_get(partition, "SelectTypeParameters")
		            ? !site_counts_memory(site, partition)
		            : !counted)
			continue;
		if (!partition_sets_memory(&site->slurm, partition) &&
		    !gives_whole_nodes(partition) &&
		    !policy_for(site, enabled, partition)->memory_per_cpu)
			found(audit, partition->place,
			      "Add DefMemPerCPU= here, or DefMemPerCPU=auto to the policy of JobSubmitPlugins=backfill.",
			      "In %s a job that states no memory takes all of a node's, even for one CPU.",
			      statement_name(partition));
	}
}

static void bf_window_short(struct audit *audit, struct site *site)
{
	unsigned long window = parameter(site, "bf_window", WINDOW_DEFAULT, WINDOW_MAX);
	const struct statement *longest = NULL;
	uint32_t most = 0;

	CONF_EACH (partition, &site->slurm, "PartitionName") {
		uint32_t minutes = partition_minutes(partition, "MaxTime");

		if (minutes != MINUTES_UNLIMITED && minutes > most) {
			most = minutes;
			longest = partition;
		}
	}
	if (longest && backfills(site) && window < most && window < WINDOW_MAX)
		found_setting(
			audit, &site->slurm, "SchedulerParameters",
			with_parameter(site, "bf_window", most < WINDOW_MAX ? most : WINDOW_MAX),
			"Backfill plans %s ahead and jobs in %s run for %s, so small jobs can starve large ones.",
			minutes_format((uint32_t)window).text, statement_name(longest),
			minutes_format(most).text);
}

static void bf_queue_too_long(struct audit *audit, struct site *site)
{
	unsigned long tested = parameter(site, "bf_max_job_test", JOB_TEST_DEFAULT, JOB_TEST_MAX);
	unsigned long wanted = 2UL * site->queue_length;

	if (backfills(site) && site->queue_length > tested)
		found_setting(
			audit, &site->slurm, "SchedulerParameters",
			with_parameter(site, "bf_max_job_test",
		                       wanted < JOB_TEST_MAX ? wanted : JOB_TEST_MAX),
			"%" PRIu32
			" jobs wait and backfill tries only the first %lu, so the others cannot fill a gap.",
			site->queue_length, tested);
}

const struct rule schedule_rules[] = {
	{ "backfill-off", SEVERITY_WARNING, backfill_off },
	{ "time-unlimited", SEVERITY_WARNING, time_unlimited },
	{ "default-time-above-max", SEVERITY_WARNING, default_time_above_max },
	{ "memory-default-missing", SEVERITY_WARNING, memory_default_missing },
	{ "bf-window-short", SEVERITY_WARNING, bf_window_short },
	{ "bf-queue-too-long", SEVERITY_WARNING, bf_queue_too_long },
	{ 0 },
};
