/*
 * For tests/bench/sq. "sq_loader CALL..." makes only those calls to libslurm, which is the floor
 * for a view. "sq_loader submit COUNT" queues jobs of many sizes.
 */
#define SLURM_BACKWARD_COMPAT

#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FLAGS (SHOW_LOCAL | SHOW_ALL)
#define FIRST_UID 1000

static int submit(uint32_t count)
{
	char script[] = "#!/bin/sh\n", folder[] = "/tmp", variable[] = "A=1", name[32];
	char *environment[] = { variable };

	for (uint32_t i = 0; i < count; i++) {
		job_desc_msg_t job;
		submit_response_msg_t *reply;

		slurm_init_job_desc_msg(&job);
		snprintf(name, sizeof(name), "simulation-%u", i % 997);
		job.name = name;
		job.script = script;
		job.work_dir = folder;
		job.environment = environment;
		job.env_size = 1;
		/* The first user has one job in fifty. */
		job.user_id = job.group_id = FIRST_UID + (i % 50 ? 1 + i % 2 : 0);
		job.min_cpus = job.pn_min_cpus = job.cpus_per_task = (uint16_t)(33 + i * 7 % 31);
		job.pn_min_memory = 1000 + i * 7919 % 200000;
		job.time_limit = 60 + i * 31 % 1300;
		if (slurm_submit_batch_job(&job, &reply))
			return -1;
		slurm_free_submit_response_response_msg(reply);
	}
	return 0;
}

static int load(char *call)
{
	partition_info_msg_t *partitions;
	reserve_info_msg_t *reservations;
	node_info_msg_t *nodes;
	job_info_msg_t *jobs;
	slurm_conf_t *conf;

	if (strcmp(call, "partitions") == 0)
		return slurm_load_partitions(0, &partitions, FLAGS);
	if (strcmp(call, "nodes") == 0)
		return slurm_load_node(0, &nodes, FLAGS | SHOW_DETAIL);
	if (strcmp(call, "jobs") == 0)
		return slurm_load_jobs(0, &jobs, FLAGS);
	if (strcmp(call, "own-jobs") == 0)
		return slurm_load_job_user(&jobs, getuid(), FLAGS);
	if (strcmp(call, "first-job") == 0)
		return slurm_load_job(&jobs, 1, FLAGS);
	if (strcmp(call, "reservations") == 0)
		return slurm_load_reservations(0, &reservations);
	if (strcmp(call, "settings") == 0)
		return slurm_load_ctl_conf(0, &conf);
	return slurm_load_node_single(&nodes, call, FLAGS | SHOW_DETAIL);
}

int main(int argc, char **argv)
{
	int failed = 0;

	slurm_init(NULL);
	if (argc == 3 && strcmp(argv[1], "submit") == 0)
		failed = submit((uint32_t)strtoul(argv[2], NULL, 10));
	else
		for (int i = 1; i < argc && !failed; i++)
			failed = load(argv[i]);
	if (failed)
		perror("sq_loader");
	return failed != 0;
}
