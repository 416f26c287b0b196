/*
 * The Key=Value reader, the policy and the rules. The input is a policy; after a NUL byte may come
 * a node's GRES list, a job's GRES list and its partitions, a line each.
 */
#include <stdlib.h>

#include "job_submit_backfill/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void decide(const struct policy *policy, char *lines, uint32_t number)
{
	struct partition partitions[] = { { .name = "a", .max_time = 30 }, { .name = "b" } };
	struct cluster cluster = { .partitions = partitions,
		                   .partition_count = 2,
		                   .default_partition = "a" };
	struct node_kind nodes = {
		.count = 2, .cpus = 8, .memory = 9000, .gres = strsep(&lines, "\n")
	};
	struct request request = { .user = "u", .tasks = number % 5, .interactive = number & 1 };
	struct decision decision;
	struct line line;

	hardware_add(&partitions[1].hardware, &nodes);
	request_add_gres(&request, number % GPU_SCOPES, strsep(&lines, "\n"));
	request.partitions = lines;
	rules_decide(policy, &cluster, &request, NULL, &decision);
	decision_describe(&decision, &line);
	hardware_clear(&partitions[1].hardware);
}

static bool accept_line(const struct kv_line *line, void *context, struct error *err)
{
	(void)context, (void)err;
	return line->count > 0;
}

static void skip_line(const struct kv_line *line, const char *cause, void *context)
{
	(void)line, (void)cause, (void)context;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct kv_reader as_slurm = { .on_line = accept_line,
		                            .on_error = skip_line,
		                            .exact = true };
	char *text = calloc(size + 2, 1);
	struct error err;

	if (!text)
		abort();
	memcpy(text, data, size);
	/* An Include may name any file of this machine, so none is followed. */
	for (char *word = text; (word = strcasestr(word, "nclude"));)
		*word = '_';
	struct policy *policy = policy_parse(text, "policy", &err);

	if (policy) {
		struct policy *again = policy_parse(policy->text, "saved", &err);

		if (!again || strcmp(again->text, policy->text) != 0)
			abort();
		policy_free(again);
	}
	decide(policy, text + strlen(text) + 1, (uint32_t)size);
	policy_free(policy);
	kv_parse(text, "slurm.conf", &as_slurm, &err);
	free(text);
	return 0;
}
