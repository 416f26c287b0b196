/* What "sguard verify" reads from sinfo and from a user's shell. */
#include <stdlib.h>
#include <string.h>

#include "tools/sguard/verify/judge.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size), *second = text;
	const char *first = strsep(&second, "\n");
	struct verdict verdict;
	struct node node;
	unsigned numbers[3];

	if (second) {
		if (node_parse(first, &node) && numbers_parse(second, numbers, 3))
			judge_cpus(&verdict, &node, numbers[0], numbers[1], numbers[2]);
		if (node_parse(first, &node))
			judge_time(&verdict, &node, 60, "", second);
		judge_login(&verdict, first, second);
		judge_manager(&verdict, first, second);
	}
	free(text);
	return 0;
}
