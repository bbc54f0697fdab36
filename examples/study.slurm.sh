#!/bin/bash
#SBATCH --job-name=crowdcut
#SBATCH --ntasks=64
#SBATCH --mem-per-cpu=2G
#SBATCH --time=00:30:00

# Submit from a folder that all nodes share: sbatch study.slurm.sh
# If the time runs out, submit it again. --resume starts, continues or finds the study complete.
srun --mpi=pmix crowdcut compare --study study.json --out results --resume --timeout 600
