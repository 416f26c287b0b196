#include "job_submit_backfill/hardware.h"

#include <stdlib.h>
#include <string.h>

#include "common/arith.h"
#include "common/array.h"

bool node_kind_equal(const struct node_kind *a, const struct node_kind *b)
{
	return a->cpus == b->cpus && a->reserved_cpus == b->reserved_cpus &&
	       a->threads == b->threads && a->grain == b->grain && a->memory == b->memory &&
	       (a->gres == b->gres || !strcmp(a->gres ? a->gres : "", b->gres ? b->gres : ""));
}

static const char *string_keep(struct hardware *hardware, const char *text, size_t length)
{
	char **strings = array_grow(hardware->strings, hardware->string_count, sizeof(*strings));

	if (!strings)
		return NULL;
	hardware->strings = strings;
	return strings[hardware->string_count++] = strndup(text, length);
}

static bool kind_add(struct hardware *hardware, const struct node_kind *nodes)
{
	struct node_kind *kinds, copy = *nodes;

	for (size_t i = 0; i < hardware->kind_count; i++) {
		if (node_kind_equal(&hardware->kinds[i], nodes)) {
			hardware->kinds[i].count += nodes->count;
			return true;
		}
	}
	if (hardware->kind_count == HARDWARE_MAX_KINDS)
		return true;
	kinds = array_grow(hardware->kinds, hardware->kind_count, sizeof(*kinds));
	if (!kinds)
		return false;
	hardware->kinds = kinds;
	if (nodes->gres && !(copy.gres = string_keep(hardware, nodes->gres, strlen(nodes->gres))))
		return false;
	kinds[hardware->kind_count++] = copy;
	return true;
}

static struct gres *gpu_type_find(const struct hardware *hardware, const struct gres *type)
{
	for (size_t i = 0; i < hardware->gpu_type_count; i++)
		if (gres_same_type(&hardware->gpu_types[i], type))
			return &hardware->gpu_types[i];
	return NULL;
}

static bool gpu_type_add(struct hardware *hardware, struct gres type)
{
	struct gres *types = gpu_type_find(hardware, &type);

	if (types) {
		types->count = narrow(larger(types->count, type.count));
		return true;
	}
	types = array_grow(hardware->gpu_types, hardware->gpu_type_count, sizeof(*types));
	if (!types)
		return false;
	hardware->gpu_types = types;
	type.type = string_keep(hardware, type.type, type.type_length);
	if (!type.type)
		return false;
	types[hardware->gpu_type_count++] = type;
	return true;
}

static void totals_add(struct hardware *hardware, const struct node_kind *nodes)
{
	uint32_t gpus = gres_count_gpus(nodes->gres, &(struct gres){ .kind = GRES_GPU });
	uint64_t cpu_share = divide_down(nodes->memory, nodes->cpus);
	uint64_t gpu_share = divide_down(nodes->memory, gpus);

	if (!hardware->nodes || cpu_share < hardware->cpu_share)
		hardware->cpu_share = cpu_share;
	if (gpus && (!hardware->max_gpus || gpu_share < hardware->gpu_share))
		hardware->gpu_share = gpu_share;
	hardware->nodes += nodes->count;
	hardware->max_cpus = narrow(larger(hardware->max_cpus, nodes->cpus));
	hardware->max_gpus = narrow(larger(hardware->max_gpus, gpus));
	hardware->max_threads = narrow(larger(hardware->max_threads, nodes->threads));
	hardware->max_grain = narrow(larger(hardware->max_grain, nodes->grain));
	hardware->max_memory = larger(hardware->max_memory, nodes->memory);
}

bool hardware_add(struct hardware *hardware, const struct node_kind *nodes)
{
	const char *list = nodes->gres;
	struct gres gres;

	if (!nodes->count)
		return true;
	totals_add(hardware, nodes);
	while (gres_next(&list, &gres)) {
		if (gres.kind != GRES_GPU || !gres.type_length)
			continue;
		gres.count = gres_count_gpus(nodes->gres, &gres);
		if (!gpu_type_add(hardware, gres))
			return false;
	}
	return kind_add(hardware, nodes);
}

void hardware_clear(struct hardware *hardware)
{
	for (size_t i = 0; i < hardware->string_count; i++)
		free(hardware->strings[i]);
	free(hardware->strings);
	free(hardware->kinds);
	free(hardware->gpu_types);
	*hardware = (struct hardware){ 0 };
}

uint32_t hardware_max_gpus(const struct hardware *hardware, const struct gres *type)
{
	const struct gres *found = gpu_type_find(hardware, type);

	return found ? found->count : 0;
}
