"""Measures two one-thread ranks against one thread, and projects each preset to larger clusters.

Usage: python3 scripts/scaling.py PROGRAM [PRESET...]

PROGRAM is a release build with `--features mpi`. Run it on an idle machine.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The generations that each preset is measured over, after how many, and the rounds of timing.
PLANS = {
    "memetic": (1, 5, 9),
    "coevolution": (2, 1, 9),
    "es": (2, 1, 9),
    "blondie24": (3, 1, 9),
    "cluster": (3, 0, 0),
}

CORES_A_RANK = 64
BYTES_A_SECOND = 1.25e9
SECONDS_A_BATCH = 0.001
CLUSTERS = (16, 256, 4096)


@dataclass
class Generation:
    """What one takes, as rank 0 has counted it."""

    batches: float
    jobs: float
    job_seconds: float
    longest_job_seconds: float
    serial_seconds: float
    job_bytes: float
    verdict_bytes: float

    @staticmethod
    def of(counts: dict[str, float], generations: int) -> "Generation":
        """Rank 0's own jobs send nothing, so the bytes are scaled up to a job on which it does none."""
        counts = counts | {"job_bytes": counts["job_bytes"] * counts["jobs"] / counts["remote_jobs"]}
        return Generation(**{key: counts[key] / generations for key in Generation.__annotations__})

    def speed_up(self, cores: int) -> float:
        """The jobs' part is Graham's bound for list scheduling. Nothing overlaps with sending."""
        others = max(cores // CORES_A_RANK, 2) - 1
        jobs = self.job_seconds / cores + self.longest_job_seconds * (1 - 1 / cores)
        sending = (self.job_bytes + others * self.verdict_bytes) / BYTES_A_SECOND
        seconds = self.serial_seconds + jobs + sending + self.batches * SECONDS_A_BATCH
        return (self.serial_seconds + self.job_seconds) / seconds


def summary(*command: object) -> Any:
    return json.loads(subprocess.run([*map(str, command), "--json"], capture_output=True, check=True).stdout)


def spread(ratios: list[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def measure(program: str, preset: str, folder: Path) -> tuple[str, Generation]:
    """The speed-ups of two ranks, two threads, and two unconnected runs: all that the machine has to give."""
    generations, before, rounds = PLANS[preset]
    train = (program, "train", "--config", preset, "--seed", 1, "--generations", before)
    start = summary(*train, "--out", folder)["seconds"]
    fork = (program, "resume", folder, "--generations", before + generations, "--threads")
    mpirun = ("mpirun", "-n", "2")

    def seconds(*launcher: str, threads: int = 1) -> float:
        return float(
            summary(*launcher, *fork, threads, "--out", tempfile.mkdtemp(dir=folder))["seconds"] - start
        )

    ranks, threads, apart = [], [], []
    for _ in range(rounds):
        two, one, threaded = seconds(*mpirun), seconds(), seconds(threads=2)
        with ThreadPoolExecutor() as pool:
            apart.append(sum(one / run.result() for run in [pool.submit(seconds), pool.submit(seconds)]))
        ranks.append(one / two)
        threads.append(one / threaded)
    counts = summary(*mpirun, *fork, 1, "--out", folder / "counted")["cluster"]
    speed_ups = " | ".join(spread(ratios) for ratios in (ranks, threads, apart) if ratios)
    return speed_ups, Generation.of(counts, generations)


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PLANS):
        sys.exit(f"{__doc__}\nThe presets are {', '.join(PLANS)}.")
    for preset in sys.argv[2:] or PLANS:
        with tempfile.TemporaryDirectory() as folder:
            speed_ups, one = measure(sys.argv[1], preset, Path(folder))
        print(
            f"{preset}\n  Two ranks, threads, runs: {speed_ups or 'not timed'}\n"
            f"  A generation: {one.jobs:,.0f} in {one.batches:.0f} | {one.job_seconds:.1f} s "
            f"| {one.longest_job_seconds:.2f} s | {one.serial_seconds:.3f} s | {one.job_bytes / 1e3:,.0f} kB "
            f"| {one.verdict_bytes / 1e3:,.1f} kB\n"
            f"  Projected: {' | '.join(f'{one.speed_up(cores):.0f}' for cores in CLUSTERS)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
