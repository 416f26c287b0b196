/* Reading and changing a job description. */
#include "common/arith.h"
#include "job_submit_backfill/slurmctld/adapter.h"

struct memory memory_read(uint64_t value)
{
	if (value == NO_VAL64)
		return (struct memory){ MEMORY_UNSET, 0 };
	if (!(value & ~MEM_PER_CPU))
		return (struct memory){ MEMORY_ALL, 0 };
	return (struct memory){ value & MEM_PER_CPU ? MEMORY_PER_CPU : MEMORY_PER_NODE,
		                value & ~MEM_PER_CPU };
}

static uint32_t per_gpu(const char *list)
{
	uint64_t count = 0;
	struct gres gres;

	while (gres_next(&list, &gres))
		if (gres.kind == GRES_GPU)
			count = larger(count, gres.count);
	return narrow(count);
}

/* Without a partition, a job in a reservation goes to the reservation's, else the default one. */
static const char *partitions_of(const job_desc_msg_t *job)
{
	const char *names = job->partition;

	if (name_next(&names))
		return names;
	if (!is_set(job->reservation))
		return NULL;
	const slurmctld_resv_t *reservation =
		job->partition ? NULL : find_resv_name(job->reservation);

	if (reservation && reservation->part_ptr)
		return reservation->part_ptr->name;
	return default_part_loc ? default_part_loc->name : "";
}

static void read_time(const job_desc_msg_t *job, time_t now, struct request *request)
{
	time_t start = job->begin_time > now ? job->begin_time : now;

	if (job->time_limit != NO_VAL)
		request->time = job->time_limit ? job->time_limit : MINUTES_UNLIMITED;
	if (job->time_min != NO_VAL)
		request->time_min = job->time_min;
	if (job->deadline && job->deadline != (time_t)NO_VAL)
		request->deadline = job->deadline > start + 60
		                            ? narrow((uint64_t)(job->deadline - start) / 60)
		                            : 1;
}

static void read_memory(const job_desc_msg_t *job, struct request *request)
{
	request->memory = memory_read(job->pn_min_memory);
	if (!request->memory.unit && is_set(job->mem_per_tres)) {
		request->memory.size = per_gpu(job->mem_per_tres);
		request->memory.unit = request->memory.size ? MEMORY_PER_GPU : MEMORY_ALL;
	}
}

static uint32_t host_count(const char *names)
{
	__auto_type hosts = hostlist_create(names);

	if (!hosts)
		return 0;
	int count = hostlist_count(hosts);

	hostlist_destroy(hosts);
	return count > 0 ? (uint32_t)count : 0;
}

static void read_size(const job_desc_msg_t *job, struct request *request)
{
	request->cpus = stated32(job->min_cpus);
	request->tasks = stated32(job->num_tasks);
	request->cpus_per_task = stated16(job->cpus_per_task);
	request->tasks_per_node = stated16(job->ntasks_per_node);
	request->cpus_per_node = stated16(job->pn_min_cpus);
	request->min_nodes = stated32(job->min_nodes);
	request->max_nodes = stated32(job->max_nodes);
	request->tasks_per_gpu = stated16(job->ntasks_per_tres);
	request->cpus_per_gpu = per_gpu(job->cpus_per_tres);
	if (!request->min_nodes && is_set(job->req_nodes))
		request->min_nodes = host_count(job->req_nodes);
	request_add_gres(request, GPUS_PER_JOB, job->tres_per_job);
	request_add_gres(request, GPUS_PER_NODE, job->tres_per_node);
	request_add_gres(request, GPUS_PER_SOCKET, job->tres_per_socket);
	request_add_gres(request, GPUS_PER_TASK, job->tres_per_task);
	request->gpus[GPUS_PER_SOCKET] = narrow(times(
		request->gpus[GPUS_PER_SOCKET], stated_or(stated16(job->sockets_per_node), 1)));
}

static void read_placement(const job_desc_msg_t *job, struct request *request)
{
	/* Reserving cores, rebooting and --exclusive=topo each take whole nodes too. */
	request->exclusive =
		job->shared == JOB_SHARED_NONE ||
		(job->shared > JOB_SHARED_MCS && job->shared != NO_VAL16) ||
		(job->core_spec != NO_VAL16 && (slurm_conf.conf_flags & CONF_FLAG_ASRU)) ||
		stated16(job->reboot);
	request->overcommit = job->overcommit && job->overcommit != NO_VAL8;
	request->whole_cores = stated16(job->threads_per_core) || stated16(job->ntasks_per_core) ||
	                       (slurm_conf.select_type_param & SELECT_ONE_TASK_PER_CORE);
	request->odd_layout = stated16(job->sockets_per_node) || stated16(job->cores_per_socket) ||
	                      stated16(job->ntasks_per_socket) ||
	                      stated16(job->threads_per_core) > 1 ||
	                      request->gpus[GPUS_PER_SOCKET] || (job->bitflags & GRES_ENFORCE_BIND);
	request->picks_nodes |= is_set(job->features) || is_set(job->req_nodes) ||
	                        is_set(job->exc_nodes) || is_set(job->reservation) ||
	                        stated32(job->pn_min_tmp_disk) || stated16(job->contiguous);
}

void job_read(const job_desc_msg_t *job, time_t now, struct request *request)
{
	*request = (struct request){
		.partitions = partitions_of(job),
		.uid = &job->user_id,
		.interactive = !job->script,
		.immediate = stated16(job->immediate),
	};
	read_time(job, now, request);
	read_memory(job, request);
	read_size(job, request);
	read_placement(job, request);
}

/*
 * A job submitted from inside another inherits that one's SLURM_MEM_PER_* variable, and srun
 * refuses to run with two of them.
 */
static void drop_inherited_memory(job_desc_msg_t *job)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < job->env_size; i++) {
		char *variable = job->environment[i];

		job->environment[i] = NULL;
		if (variable && starts_with(variable, "SLURM_MEM_PER_"))
			xfree(variable);
		else
			job->environment[kept++] = variable;
	}
	job->env_size = kept;
}

void job_change(job_desc_msg_t *job, const struct decision *decision)
{
	if (decision->route && !decision->route_warns) {
		xfree(job->partition);
		job->partition = xstrdup(decision->route);
	}
	if (decision->warn_only)
		return;
	if (decision->time)
		job->time_limit = decision->time;
	if (decision->memory.unit == MEMORY_PER_CPU) {
		job->pn_min_memory = decision->memory.size | MEM_PER_CPU;
	} else if (decision->memory.unit == MEMORY_PER_GPU) {
		xfree(job->mem_per_tres);
		job->mem_per_tres = xstrdup_printf(GPU_TRES ":%" PRIu64, decision->memory.size);
	}
	if (decision->memory.unit && job->environment)
		drop_inherited_memory(job);
}
