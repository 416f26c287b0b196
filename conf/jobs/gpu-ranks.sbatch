#!/bin/bash
# One task per GPU, each bound to the GPUs nearest to its cores. For programs
# that srun starts directly, such as MPI codes.
# Usage: sbatch gpu-ranks.sbatch PROGRAM [ARGUMENT...]
#SBATCH --job-name=gpu-ranks
#SBATCH --output=%x-%j.out
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --time=01:00:00
#SBATCH --mem-per-gpu=32G
set -euo pipefail

# With ConstrainDevices a task cannot open the GPUs that it is not bound to. Where
# ranks copy from GPU to GPU, add --gres-flags=allow-task-sharing (Slurm 23.11+).
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --gpu-bind=closest "$@"
