#!/bin/bash
# PyTorch on several nodes: one launcher a node, one worker a GPU.
# Usage: sbatch torchrun-nodes.sbatch SCRIPT.py [ARGUMENT...]
#SBATCH --job-name=torchrun-nodes
#SBATCH --output=%x-%j.out
#SBATCH --partition=gpu
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=32
#SBATCH --time=04:00:00
#SBATCH --mem-per-gpu=32G
set -euo pipefail

# This script runs on the job's first node, where the launchers meet. Jobs share
# nodes, so each takes its own port, below the kernel's ephemeral range.
endpoint=$(hostname):$((20000 + SLURM_JOB_ID % 10000))
export OMP_NUM_THREADS=$((SLURM_CPUS_PER_TASK / SLURM_GPUS_ON_NODE))
# If NCCL picks the wrong network, name the right one: export NCCL_SOCKET_IFNAME=ib0

# No --gpu-bind: each task is a launcher, which must see all of its node's GPUs.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit \
	torchrun --nnodes="$SLURM_JOB_NUM_NODES" --nproc_per_node="$SLURM_GPUS_ON_NODE" \
	--rdzv_backend=c10d --rdzv_id="$SLURM_JOB_ID" --rdzv_endpoint="$endpoint" "$@"
