#include "tests/unit/backfill.h"

struct partition partitions[PARTITIONS];
struct cluster cluster;
struct limits limits;
static struct policy *policy;

static void give_limits(void *context, const struct partition *partition, struct limits *out)
{
	(void)context, (void)partition;
	*out = limits;
}

static void add_nodes(int index, uint32_t count, uint64_t memory, const char *gres)
{
	struct node_kind nodes = {
		.count = count, .cpus = 8, .threads = 1, .grain = 1, .memory = memory, .gres = gres
	};

	REQUIRE(hardware_add(&partitions[index].hardware, &nodes));
}

void site_reset(const char *policy_text)
{
	static const char *const names[] = { "debug", "gpu", "large", "main", "mixed" };
	struct error err = { "" };

	for (int i = 0; i < PARTITIONS; i++) {
		hardware_clear(&partitions[i].hardware);
		partitions[i] = (struct partition){ .name = names[i] };
		add_nodes(i, 4, i == LARGE ? 64000 : 16000, i == GPU ? "gpu:a100:2(S:0,1)" : NULL);
	}
	add_nodes(MIXED, 1, 4000, NULL);
	partitions[DEBUG].max_time = 30;
	cluster = (struct cluster){ .partitions = partitions,
		                    .partition_count = PARTITIONS,
		                    .default_partition = "main",
		                    .limit = give_limits };
	limits = (struct limits){ 0 };
	policy_free(policy);
	policy = policy_text ? policy_parse(policy_text, "policy", &err) : NULL;
	CHECK_TEXT(err.text, "");
}

const struct decision *decide_on_component(struct request request, struct het *het)
{
	static struct decision decision;

	request.component = het != NULL;
	rules_decide(policy, &cluster, &request, het, &decision);
	return &decision;
}

const struct decision *decide_on(struct request request)
{
	return decide_on_component(request, NULL);
}

const char *described(const struct decision *decision)
{
	static struct line line;

	decision_describe(decision, &line);
	return line.text;
}
