#!/bin/bash
# PyTorch on the GPUs of one node.
# Usage: sbatch torchrun.sbatch SCRIPT.py [ARGUMENT...]
#SBATCH --job-name=torchrun
#SBATCH --output=%x-%j.out
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --gpus-per-node=2
#SBATCH --cpus-per-task=16
#SBATCH --time=04:00:00
#SBATCH --mem-per-gpu=32G
set -euo pipefail

# Jobs share nodes, so each takes its own port, below the kernel's ephemeral range.
port=$((20000 + SLURM_JOB_ID % 10000))
export OMP_NUM_THREADS=$((SLURM_CPUS_PER_TASK / SLURM_GPUS_ON_NODE))

# No --gpu-bind: the one task is the launcher, which must see all of the job's GPUs.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" \
	torchrun --nnodes=1 --nproc_per_node="$SLURM_GPUS_ON_NODE" \
	--master_addr=127.0.0.1 --master_port="$port" "$@"
