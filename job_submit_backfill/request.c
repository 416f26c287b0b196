#include "job_submit_backfill/request.h"

#include "common/arith.h"

/* As in Slurm, the later of two entries for one type replaces the earlier. */
static void typed_add(struct request *request, enum gpu_scope scope, const struct gres *gres)
{
	size_t i = 0;

	while (i < request->typed_count &&
	       (request->typed[i].scope != scope || !gres_same_type(&request->typed[i].gres, gres)))
		i++;
	if (i == REQUEST_MAX_GPU_TYPES) {
		request->picks_nodes = true;
		return;
	}
	request->typed[i] = (struct typed_gpus){ *gres, scope };
	if (i == request->typed_count)
		request->typed_count++;
}

void request_add_gres(struct request *request, enum gpu_scope scope, const char *list)
{
	uint64_t untyped = 0, typed = 0;
	struct gres gres;

	if (!list)
		return;
	while (gres_next(&list, &gres)) {
		if (gres.kind != GRES_GPU) {
			request->picks_nodes |= gres.count > 0;
			request->gpu_slice |= gres.count > 0 && gres.kind == GRES_GPU_SLICE;
		} else if (gres.type_length) {
			typed_add(request, scope, &gres);
		} else {
			untyped = gres.count;
		}
	}
	for (size_t i = 0; i < request->typed_count; i++)
		if (request->typed[i].scope == scope)
			typed += request->typed[i].gres.count;
	request->gpus[scope] = narrow(larger(untyped, typed));
}

const char *memory_option(enum memory_unit unit)
{
	if (unit == MEMORY_PER_CPU)
		return "--mem-per-cpu";
	return unit == MEMORY_PER_GPU ? "--mem-per-gpu" : "--mem";
}
