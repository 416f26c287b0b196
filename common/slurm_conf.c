#include "common/slurm_conf.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/array.h"

const char *slurm_conf_on_node(void)
{
	/* systemd removes /run/slurm while slurmd is down; the copy in the spool folder stays. */
	static const char *const paths[] = {
		SLURM_CONF_PATH,
		"/run/slurm/conf/slurm.conf",
		"/var/spool/slurmd/conf-cache/slurm.conf",
		"/var/lib/slurm/slurmd/conf-cache/slurm.conf",
	};

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (access(paths[i], F_OK) == 0)
			return paths[i];
	return paths[0];
}

const char *slurm_conf_for_command(void)
{
	const char *path = getenv("SLURM_CONF");

	return path && *path ? path : slurm_conf_on_node();
}
