/* Finding slurm.conf without libslurm. */
#pragma once

/* Where a node may keep it, in the order to try. NULL ends the list. */
extern const char *const slurm_conf_paths[];

/* The node's own slurm.conf, else a configless slurmd's copy, else the default path. */
const char *slurm_conf_on_node(void);

/* As Slurm's commands choose: $SLURM_CONF first. Not for code inside sshd. */
const char *slurm_conf_for_command(void);
