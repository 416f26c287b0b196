#!/bin/bash
# A long computation in short pieces, each of which fits a gap. PROGRAM must
# save its state and exit 0 on SIGUSR1, and resume from that state when it starts.
# Its child processes may get the signal too.
# Usage: sbatch checkpoint.sbatch PROGRAM [ARGUMENT...]
#SBATCH --job-name=checkpoint
#SBATCH --output=%x-%j.out
#SBATCH --open-mode=append
#SBATCH --ntasks=1
#SBATCH --time=00:30:00
#SBATCH --mem-per-cpu=1G
# B: sends the signal to this script, 300 to 360 seconds before the limit.
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
set -euo pipefail

# bash runs a trap only between commands, so the program goes in the background.
srun "$@" &
step=$!
out_of_time=false
trap 'out_of_time=true; kill -USR1 "$step"' USR1

# The signal ends the first wait; the second lasts until the state is saved.
status=0
wait "$step" || status=$?
if $out_of_time; then
	wait "$step"
	scontrol requeue "$SLURM_JOB_ID"
else
	exit "$status"
fi
