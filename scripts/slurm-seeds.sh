#!/usr/bin/env bash
# Submits an array that trains one recipe from several seeds, a node each, and a job that then compares them:
#
#     scripts/slurm-seeds.sh runs/wide 5 --set hidden=1024 --generations 300
#
# The folder gets seed-1 to seed-5, the logs, compare.txt and compare.svg. SBATCH_PARTITION, SBATCH_TIMELIMIT
# and Slurm's other variables apply.
set -euo pipefail

if [[ ! ${2:-} =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 FOLDER SEEDS [options of crownhead train]" >&2
    exit 2
fi
mkdir -p -- "$1"
array=$(sbatch --parsable --array="1-$2" --nodes=1 --output="${1//%/%%}/seed-%a.log" \
    "$(dirname "$0")/slurm-train.sh" "$1" "${@:3}")
sbatch --job-name=crownhead-compare --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --chdir="$(realpath -- "$1")" --output=compare.txt --wrap='crownhead compare seed-*/ --plot compare.svg'
