/* A decision in words. */
#include "job_submit_backfill/rules.h"

static void add_option(struct line *line, const char *name, const char *value)
{
	line_add(line, " ");
	line_add(line, name);
	line_add(line, "=");
	line_add(line, value);
}

static void describe_changes(const struct decision *decision, struct line *line)
{
	int defaults = !!decision->time + !!decision->memory.unit;
	int count = !!decision->route + defaults;
	bool warns = decision->route ? decision->route_warns : decision->warn_only;

	if (!count)
		return;
	line_add(line, warns ? "would apply" : "applied");
	if (decision->route)
		add_option(line, "--partition", decision->route);
	if (defaults && warns != decision->warn_only)
		line_add(line, " and would apply");
	if (decision->time)
		add_option(line, "--time", minutes_format(decision->time).text);
	if (decision->memory.unit)
		add_option(line, memory_option(decision->memory.unit),
		           megabytes_format(decision->memory.size).text);
	if (!decision->route && !decision->several_partitions) {
		line_add(line, " in partition ");
		line_add(line, decision->partition);
	}
	line_add(line, count > 1 ? "; set these options to choose your own"
	                         : "; set this option to choose your own");
}

static void describe_earlier_components(const struct decision *decision, struct line *line)
{
	if (!decision->shared_time && !decision->memory_withdrawn)
		return;
	line_format(line, "%sto match this component, those before it %s", line->length ? "; " : "",
	            decision->warn_only ? "would get" : "get");
	if (decision->shared_time)
		add_option(line, "--time", minutes_format(decision->shared_time).text);
	if (decision->memory_withdrawn)
		line_add(line,
		         decision->shared_time ? " and no --mem-per-cpu" : " no --mem-per-cpu");
}

bool decision_describe(const struct decision *decision, struct line *line)
{
	line_clear(line);
	if (decision->refusal) {
		line_format(line, "%s: %s", decision->warn_only ? "would refuse" : "refused",
		            decision->reason.text);
	} else {
		describe_changes(decision, line);
		describe_earlier_components(decision, line);
	}
	return line->length > 0;
}
