/*
 * Usage: submit_client hold|try COUNT [PARTITIONS]...
 * Submits held jobs that state no time or memory, or only asks whether they would run, without the
 * cost of starting sbatch. It takes the partition lists in turn; "-" names none, and "+" before a
 * list adds a GPU. It prints how many were accepted.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <slurm/slurm.h>

static char name[] = "bench", script[] = "#!/bin/sh\ntrue\n", folder[] = "/tmp";
static char line[] = "sbatch --hold job.sh", gpu[16] = "gres/gpu:1";
static char variables[40][32], *environment[41];

static int submit(job_desc_msg_t *job, int hold)
{
	submit_response_msg_t *submitted;
	will_run_response_msg_t *tried;

	if (hold) {
		job->priority = 0;
		if (slurm_submit_batch_job(job, &submitted) != SLURM_SUCCESS)
			return 0;
		slurm_free_submit_response_response_msg(submitted);
		return 1;
	}
	return slurm_job_will_run2(job, &tried) == SLURM_SUCCESS;
}

int main(int argc, char **argv)
{
	long accepted = 0;

	if (argc < 4)
		return EXIT_FAILURE;
	slurm_init(NULL);
	if (SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 11, 0))
		gpu[4] = ':';
	for (int i = 0; i < 40; i++) {
		snprintf(variables[i], sizeof(variables[i]), "%c_VARIABLE_%d=value", 'A' + i % 26,
		         i);
		environment[i] = variables[i];
	}
	for (long i = 0; i < strtol(argv[2], NULL, 10); i++) {
		char *partitions = argv[3 + i % (argc - 3)];
		job_desc_msg_t job;

		slurm_init_job_desc_msg(&job);
		if (*partitions == '+') {
			job.tres_per_node = gpu;
			partitions++;
		}
		job.partition = *partitions == '-' ? NULL : partitions;
		job.name = name;
		job.script = script;
		job.work_dir = folder;
		job.submit_line = line;
		job.environment = environment;
		job.env_size = 40;
		job.user_id = getuid();
		job.group_id = getgid();
		job.min_cpus = 1;
		accepted += submit(&job, strcmp(argv[1], "hold") == 0);
	}
	printf("%ld\n", accepted);
	return EXIT_SUCCESS;
}
