/* Slurm's lists of generic resources, as jobs and nodes spell them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum gres_kind {
	GRES_GPU,
	GRES_GPU_SLICE, /* shard or mps */
	GRES_OTHER,
};

struct gres {
	enum gres_kind kind;
	const char *type; /* points into the list; not terminated */
	size_t type_length;
	uint32_t count;
};

/*
 * Reads the next resource and advances *list, which may be NULL. It takes "gpu:2",
 * "gres:gpu:a100", "gres/gpu:a100=2" and "gpu:a100:4(S:0,1)", and skips other TRES.
 */
bool gres_next(const char **list, struct gres *gres);

bool gres_same_type(const struct gres *a, const struct gres *b);

/* How many GPUs in a node's list would satisfy a request for this type. */
uint32_t gres_count_gpus(const char *list, const struct gres *wanted);
/* The GPUs of one type in a list, or of any if type is NULL. */
uint32_t gres_gpus(const char *list, const char *type);
