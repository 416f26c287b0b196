#!/bin/bash
# An MPI job whose ranks stay on their own cores and use the memory next to them.
# Usage: sbatch mpi.sbatch PROGRAM [ARGUMENT...]
#SBATCH --job-name=mpi
#SBATCH --output=%x-%j.out
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --hint=nomultithread
#SBATCH --time=00:30:00
#SBATCH --mem-per-cpu=1G
# Wait up to ten minutes for nodes on one switch (needs topology.conf).
#SBATCH --switches=1@10:00
set -euo pipefail

export OMP_NUM_THREADS=1
# Add --mpi=pmix or --mpi=pmi2 unless the site's MpiDefault suits your library.
srun --cpu-bind=cores --mem-bind=local "$@"
