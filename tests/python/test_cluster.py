"""Real MPI jobs. The program must have been built with `--features mpi`."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

MEMETIC = "--set hidden=24 --set games=192 --set games_growth=0 --set batch=64"
RECIPES = {
    "memetic": MEMETIC,
    "es": "--config es --set hidden=8 --set rounds=2 --set population=8",
    "coevolution": "--config coevolution --set population_growth=4 --set population=16 --set openings=1 --set rounds=2",
    "classic": "--config fogel1999 --set population=8 --set opponents=2 --set depth=2",
    "islands": f"{MEMETIC} --set patterns=0 --set islands=3 --set island_interval=2 --set island_games=8",
}
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe"]


def train(recipe, out):
    return ["train", *RECIPES[recipe].split(), "--set", "rating_depth=1", "--seed", "5", "--out", out]


def saved(run):
    return {path.name: path.read_bytes() for path in run.glob("checkpoints/*.ckpt")}


def newest(run):
    return max((int(path.stem) for path in run.glob("checkpoints/*.ckpt")), default=0)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def rank_pid(job, rank):
    children = subprocess.check_output(["pgrep", "-P", str(job.pid)], text=True).split()
    mark = f"OMPI_COMM_WORLD_RANK={rank}".encode()
    return next(
        int(pid) for pid in children if mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
    )


@pytest.fixture
def launch(program, tmp_path):
    @contextmanager
    def start(ranks, *arguments):
        command = [*MPIRUN, "-n", str(ranks), program, *map(str, arguments)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe, text=True) as job:
            try:
                yield job
            finally:
                job.terminate()

    return start


@pytest.fixture
def mpirun(launch):
    def run(ranks, *arguments, status=0):
        with launch(ranks, *arguments) as job:
            output, errors = job.communicate(timeout=120)
        assert job.returncode == status, errors
        return output, errors

    return run


@pytest.mark.parametrize("recipe", RECIPES)
def test_any_ranks_give_the_same_bytes_even_if_one_is_killed(recipe, crownhead, launch, mpirun, tmp_path):
    with launch(4, *train(recipe, "killed"), "--forever") as job:
        wait_until(lambda: newest(tmp_path / "killed") >= 3)
        os.kill(rank_pid(job, list(RECIPES).index(recipe) % 4), signal.SIGKILL)
        job.communicate(timeout=120)
    assert job.returncode != 0
    last = newest(tmp_path / "killed") + 3
    mpirun(3, *train(recipe, "killed"), "--continue", "--generations", last)

    crownhead(*train(recipe, "alone"), "--generations", last)
    crownhead("export", "alone", "-o", "alone.crown")
    for ranks in (1, 2, 4):
        output, _ = mpirun(ranks, *train(recipe, f"on-{ranks}"), "--generations", last, "--json")
        assert ranks == 1 or json.loads(output)["cluster"]["remote_jobs"] > 0
    for run in ("on-1", "on-2", "on-4", "killed"):
        assert saved(tmp_path / run) == saved(tmp_path / "alone")
        crownhead("export", run, "-o", "run.crown")
        assert (tmp_path / "run.crown").read_bytes() == (tmp_path / "alone.crown").read_bytes()


def test_a_frozen_rank_holds_up_nobody_and_any_rank_takes_a_signal(crownhead, launch, tmp_path):
    run = tmp_path / "run"
    with launch(3, *train("memetic", "run"), "--forever") as job:
        wait_until(lambda: newest(run) >= 2)
        frozen = rank_pid(job, 1)
        os.kill(frozen, signal.SIGSTOP)
        last = newest(run) + 6
        wait_until(lambda: newest(run) >= last)
        os.kill(frozen, signal.SIGCONT)
        os.kill(frozen, signal.SIGUSR1)
        output, _ = job.communicate(timeout=120)
    assert job.returncode == 128 + signal.SIGUSR1
    assert output.count("Stopped at generation") == 1
    crownhead(*train("memetic", "alone"), "--generations", newest(run))
    assert saved(run) == saved(tmp_path / "alone")


def test_other_builds_and_bad_settings_are_refused_once(mpirun, program, tmp_path):
    other = shutil.copy(program, tmp_path / "other")
    with other.open("ab") as file:
        file.write(b"!")
    _, errors = mpirun(2, *train("es", "run"), ":", "-n", 1, other, *train("es", "run"), status=1)
    assert errors.count("rank 2 runs another build") == 1
    _, errors = mpirun(3, *train("es", "run"), "--set", "rounds=0", status=1)
    assert errors.count("`rounds` must be") == 1
    assert not (tmp_path / "run").exists()
