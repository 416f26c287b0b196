/* Reads back what a pending job asked for. */
#include <slurm/slurm_version.h>

#include "common/alloc.h"
#include "common/gres.h"
#include "tools/sq/slurm/adapter.h"
#include "tools/sq/spec.h"

/* Whether a changed job sees its new SLURM_NTASKS, and not the one that sbatch set. */
#define SLURM_RENEWS_NTASKS (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0))

/* Slurm leaves a count unset as 0, NO_VAL or INFINITE. */
static uint64_t count16(uint16_t value)
{
	return value >= NO_VAL16 ? 0 : value;
}

static uint64_t count32(uint32_t value)
{
	return value >= NO_VAL ? 0 : value;
}

static void request_read_gpus(struct request *request, const char *list, enum gpu_scope scope)
{
	for (struct gres gres; gres_next(&list, &gres);) {
		if (!gres.count)
			continue;
		if (gres.kind != GRES_GPU || request->gpus) {
			request->opaque = true;
			continue;
		}
		request->gpus = gres.count;
		request->gpu_scope = scope;
		if (gres.type_length)
			request->gpu_type = alloc_printf("%.*s", (int)gres.type_length, gres.type);
	}
}

/* GPUs for the whole job are modelled on one node; over several, each needs at least one. */
static void request_place_gpus(struct request *request)
{
	if (!request->gpus || request->gpu_scope != GPUS_PER_JOB)
		return;
	if (request->min_nodes == 1) {
		request->max_nodes = 1;
	} else {
		request->gpus = 1;
		request->opaque = true;
	}
}

static void request_read_memory(struct request *request, const slurm_job_info_t *info)
{
	uint64_t per_gpu = request->gpus ? gres_gpus(info->mem_per_tres, NULL) : 0;
	uint64_t memory = info->pn_min_memory == NO_VAL64 ? 0 : info->pn_min_memory;

	request->memory = per_gpu ? per_gpu : memory & ~MEM_PER_CPU;
	if (per_gpu)
		request->memory_kind = MEMORY_PER_GPU;
	else if (!request->memory)
		request->memory_kind = MEMORY_WHOLE_NODE;
	else
		request->memory_kind = memory & MEM_PER_CPU ? MEMORY_PER_CPU : MEMORY_PER_NODE;
}

static bool asks_for_more(const slurm_job_info_t *info)
{
	return info->het_job_id || count16(info->shared) > JOB_SHARED_USER || info->licenses ||
	       info->burst_buffer || info->contiguous || info->req_switch ||
	       info->tres_per_socket || info->pn_min_tmp_disk || info->deadline ||
	       count16(info->core_spec) || count16(info->sockets_per_node) ||
	       count16(info->cores_per_socket) || count16(info->ntasks_per_socket) ||
	       count16(info->ntasks_per_tres) || count16(info->threads_per_core) > 1 ||
	       !features_are_simple(info->features);
}

struct request *request_convert(const slurm_job_info_t *info, const slurm_conf_t *conf)
{
	struct request *request = alloc_array(1, sizeof(*request));
	/* num_nodes is the controller's guess at how many the job will get. */
	uint64_t min_nodes = larger(tres_count(info->tres_req_str, "node"), 1);
	uint64_t tasks_per_node = count16(info->ntasks_per_node);
	uint64_t implied_tasks = min_nodes * larger(tasks_per_node, 1);

	*request = (struct request){
		.minutes = count32(info->time_min) ? info->time_min : limit32(info->time_limit),
		.has_time_min = count32(info->time_min),
		.min_nodes = min_nodes,
		.max_nodes = count32(info->max_nodes) ? info->max_nodes : NO_LIMIT,
		.tasks = larger(count32(info->num_tasks), implied_tasks),
		.tasks_per_node = tasks_per_node,
		.cpus_per_task = larger(count16(info->cpus_per_task), 1),
		.cpus_per_node = larger(count16(info->pn_min_cpus), 1),
		.cpus_per_gpu = gres_gpus(info->cpus_per_tres, NULL),
		.features = features_are_simple(info->features) ? info->features : NULL,
		.required = info->req_node_inx,
		.excluded = info->exc_node_inx,
		.exclusive = info->shared == JOB_SHARED_NONE,
		.exclusive_to_user = info->shared == JOB_SHARED_USER,
		.implies_tasks = !(info->bitflags & JOB_NTASKS_SET) &&
		                 count32(info->num_tasks) <= implied_tasks,
		.one_task_per_core = count16(info->ntasks_per_core) == 1 ||
		                     (conf->select_type_param & CR_ONE_TASK_PER_CORE),
		.one_thread_per_core = count16(info->threads_per_core) == 1,
		.fixed_tasks = !SLURM_RENEWS_NTASKS &&
		               (tasks_per_node || (info->bitflags & JOB_NTASKS_SET)),
		/* A waiting srun or salloc still has the options that it was given. */
		.fixed_size = !info->batch_flag,
		.opaque = asks_for_more(info),
	};
	request_read_gpus(request, info->tres_per_node, GPUS_PER_NODE);
	request_read_gpus(request, info->tres_per_task, GPUS_PER_TASK);
	request_read_gpus(request, info->tres_per_job, GPUS_PER_JOB);
	request_place_gpus(request);
	request_read_memory(request, info);
	return request;
}
