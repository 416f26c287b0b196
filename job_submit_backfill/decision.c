/* A decision in words. */
#include "job_submit_backfill/rules.h"

static void describe_changes(const struct decision *decision, struct line *line)
{
	bool several = !!decision->route + !!decision->time + !!decision->memory.unit > 1;

	line_add(line, decision->warn_only ? "would apply" : "applied");
	if (decision->route)
		line_format(line, " --partition=%s", decision->route);
	if (decision->time)
		line_format(line, " --time=%s", minutes_format(decision->time).text);
	if (decision->memory.unit)
		line_format(line, " %s=%s", memory_option(decision->memory.unit),
		            megabytes_format(decision->memory.size).text);
	if (!decision->route)
		line_format(line, " in partition %s", decision->partition);
	if (decision->shared_time)
		line_format(line, ", and --time=%s to the components before",
		            minutes_format(decision->shared_time).text);
	line_add(line, several ? "; set these options to choose your own"
	                       : "; set this option to choose your own");
}

bool decision_describe(const struct decision *decision, struct line *line)
{
	line_clear(line);
	if (decision->refusal)
		line_format(line, "%s: %s", decision->warn_only ? "would refuse" : "refused",
		            decision->reason.text);
	else if (decision->route || decision->time || decision->memory.unit)
		describe_changes(decision, line);
	else if (decision->shared_time)
		line_format(line, "%s --time=%s to the components before, so that all end together",
		            decision->warn_only ? "would apply" : "applied",
		            minutes_format(decision->shared_time).text);
	return line->length > 0;
}
