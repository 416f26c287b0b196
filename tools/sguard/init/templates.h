/* The texts of the files of the same names in conf/. */
#pragma once

extern const char template_slurm[], template_cgroup[], template_cgroup_v1[],
	template_job_submit_backfill[], template_slurm_cgroup[];
