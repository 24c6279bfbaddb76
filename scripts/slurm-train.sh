#!/usr/bin/env bash
# Trains one run on a Slurm cluster, over as many time limits as it takes:
#
#     sbatch --nodes=4 scripts/slurm-train.sh runs/big --config cluster --generations 200
#
# All after the folder goes to `crownhead train`. Give --generations or --forever, since --time would start
# afresh with each requeue. In an array, each task takes its number as its seed, and a folder of its own.
#
#SBATCH --job-name=crownhead
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

options=(--out "${1:?give the folder of the run, then any options of crownhead train}")
job=${SLURM_JOB_ID:?submit this script with sbatch}
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    # One task's job id is also the array's, and to scancel and scontrol that id means every task.
    job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
    options=(--out "$1/seed-$SLURM_ARRAY_TASK_ID" --seed "$SLURM_ARRAY_TASK_ID")
fi

# Many sites start no MPI by default. Open MPI wants pmix, and MPICH pmi2.
if ((${SLURM_NTASKS:-${SLURM_JOB_NUM_NODES:-1}} > 1)); then
    export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}
fi

warned=false
trap 'warned=true; scancel --signal=USR1 "$job"' USR1

# A shell runs its traps only while it waits for the background, and each trap cuts the wait short.
srun --cpu-bind=none --kill-on-bad-exit crownhead train --continue "${options[@]}" "${@:2}" &
wait $!
status=$?
if $warned; then
    wait $! || exec scontrol requeue "$job"
    exit 0
fi
exit "$status"
