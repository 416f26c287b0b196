#include "common/slurm_conf.h"

#include <stdlib.h>
#include <unistd.h>

/* systemd removes /run/slurm while slurmd is down; the copy in the spool folder stays. */
const char *const slurm_conf_paths[] = {
	SLURM_CONF_PATH,
	"/run/slurm/conf/slurm.conf",
	"/var/spool/slurmd/conf-cache/slurm.conf",
	"/var/lib/slurm/slurmd/conf-cache/slurm.conf",
	NULL,
};

const char *slurm_conf_on_node(void)
{
	for (const char *const *path = slurm_conf_paths; *path; path++)
		if (access(*path, F_OK) == 0)
			return *path;
	return slurm_conf_paths[0];
}

const char *slurm_conf_for_command(void)
{
	const char *path = getenv("SLURM_CONF");

	return path && *path ? path : slurm_conf_on_node();
}
