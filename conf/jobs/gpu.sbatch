#!/bin/bash
# One GPU, with cores on the socket that it hangs from.
# Usage: sbatch gpu.sbatch PROGRAM [ARGUMENT...]
#SBATCH --job-name=gpu
#SBATCH --output=%x-%j.out
#SBATCH --partition=gpu
#SBATCH --ntasks=1
#SBATCH --gres=gpu:1
#SBATCH --gres-flags=enforce-binding
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --mem-per-gpu=32G
set -euo pipefail

# Slurm sets CUDA_VISIBLE_DEVICES. Leave it alone, and use device 0.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" "$@"
