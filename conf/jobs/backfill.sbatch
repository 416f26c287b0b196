#!/bin/bash
# A job that the backfill scheduler can fit into a gap: it says how long it
# runs and what it uses, and asks for no more than that.
# Usage: sbatch backfill.sbatch PROGRAM [ARGUMENT...]
#SBATCH --job-name=backfill
#SBATCH --output=%x-%j.out
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
# Take both figures from an earlier run (sacct -o Elapsed,MaxRSS) and add a fifth.
#SBATCH --time=00:25:00
#SBATCH --mem-per-cpu=1G
set -euo pipefail

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
# Some releases of srun do not inherit --cpus-per-task from the job.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" "$@"
