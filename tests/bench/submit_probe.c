/*
 * Two job_submit plugins that time those listed between them: "start", built with -DSTART, and
 * "stop". They appear in no installed file. Two unused fields of the job carry the clocks across.
 */
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include <slurm/slurm.h>

const char plugin_name[] = "stopwatch";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int job_submit(job_desc_msg_t *job, uint32_t uid, char **message);
int job_modify(void);

static uint32_t nanoseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint32_t)now.tv_sec * 1000000000U + (uint32_t)now.tv_nsec;
}

#ifdef START
const char plugin_type[] = "job_submit/start";

int job_submit(job_desc_msg_t *job, uint32_t uid, char **message)
{
	(void)uid, (void)message;
	job->site_factor = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
	job->delay_boot = nanoseconds(CLOCK_MONOTONIC);
	return 0;
}
#else
const char plugin_type[] = "job_submit/stop";

/* Appends: elapsed ns, CPU ns, the job's time limit and, if it has a comment, the heap in use. */
int job_submit(job_desc_msg_t *job, uint32_t uid, char **message)
{
	uint32_t elapsed = nanoseconds(CLOCK_MONOTONIC) - job->delay_boot;
	uint32_t cpu = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - job->site_factor;
	int fd = open("/tmp/stopwatch", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
	struct mallinfo2 heap = job->comment ? mallinfo2() : (struct mallinfo2){ 0 };

	(void)uid, (void)message;
	job->delay_boot = job->site_factor = NO_VAL;
	dprintf(fd, "%u %u %u %zu\n", elapsed, cpu, job->time_limit, heap.uordblks + heap.hblkhd);
	return close(fd);
}
#endif

int job_modify(void)
{
	return 0;
}
