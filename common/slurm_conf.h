/* Finding slurm.conf without libslurm. */
#pragma once

/* The node's own slurm.conf, else a configless slurmd's copy, else the default path. */
const char *slurm_conf_on_node(void);

/* As Slurm's commands choose: $SLURM_CONF first. Not for code inside sshd. */
const char *slurm_conf_for_command(void);
