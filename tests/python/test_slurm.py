"""The job script runs against stand-ins for Slurm's commands, which record how they are called."""

import os
import subprocess

import pytest
from conftest import ROOT

# srun sends the time limit's warning, as Slurm would, and runs until scancel passes it on.
MOCKS = {
    "srun": '[ "$WARN" ] && kill -USR1 "$PPID" && until [ -e signalled ]; do sleep 0.01; done; exit "$STATUS"',
    "scancel": "touch signalled",
    "scontrol": "",
}
SRUN = "srun --cpu-bind=none --kill-on-bad-exit crownhead train --continue"
# One task of an array, usually the last, has the id of the whole array.
LAST_TASK = {"SLURM_ARRAY_JOB_ID": "70", "SLURM_ARRAY_TASK_ID": "5"}


def run_job(folder, **variables):
    for name, body in MOCKS.items():
        (folder / name).write_text(f'#!/bin/sh\necho "{name} $*$SLURM_MPI_TYPE" >>calls\n{body}\n')
        (folder / name).chmod(0o755)
    environment = {"PATH": f"{folder}:{os.environ['PATH']}", "SLURM_JOB_ID": "70", **variables}
    script = [ROOT / "scripts/slurm-train.sh", "run", "--forever"]
    status = subprocess.run(script, cwd=folder, env=environment, timeout=60, check=False).returncode
    return status, (folder / "calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("array", "options", "job"), [({}, "--out run", "70"), (LAST_TASK, "--out run/seed-5 --seed 5", "70_5")]
)
def test_a_warned_job_stops_and_requeues_only_itself(array, options, job, tmp_path):
    calls = [f"{SRUN} {options} --forever", f"scancel --signal=USR1 {job}", f"scontrol requeue {job}"]
    assert run_job(tmp_path, WARN="1", STATUS="138", **array) == (0, calls)


@pytest.mark.parametrize(("warn", "status"), [("1", 0), ("", 0), ("", 1)])
def test_a_job_that_finishes_or_fails_is_not_requeued(warn, status, tmp_path):
    ended, calls = run_job(tmp_path, WARN=warn, STATUS=str(status), **LAST_TASK)
    assert (ended, [call for call in calls if "requeue" in call]) == (status, [])


@pytest.mark.parametrize("size", ["SLURM_NTASKS", "SLURM_JOB_NUM_NODES"])
def test_several_ranks_start_through_pmix(size, tmp_path):
    assert run_job(tmp_path, STATUS="0", **{size: "4"})[1][0].endswith("pmix")
