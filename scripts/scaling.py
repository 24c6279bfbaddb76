"""Measures two one-thread ranks against one thread, and projects each preset to larger clusters.

Usage: python3 scripts/scaling.py PROGRAM [PRESET...]

PROGRAM is a release build with `--features mpi`. Run it on an idle machine. It prints the tables of
docs/cluster.md.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The generations that each preset is timed over, after how many, and in how many rounds.
PLANS = {"memetic": (6, 30, 5), "es": (3, 1, 5), "blondie24": (4, 1, 5), "cluster": (1, 1, 1)}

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


def measure(program: str, preset: str, folder: Path) -> tuple[list[float], Generation]:
    """The speed-up of each round, and a generation from the median round."""
    generations, before, rounds = PLANS[preset]
    start = summary(
        program, "train", "--config", preset, "--seed", 1, "--generations", before, "--out", folder
    )
    fork = (program, "resume", folder, "--generations", before + generations, "--threads", 1, "--out")
    results = []
    for number in range(rounds):
        one = summary(*fork, folder / f"one-{number}")
        two = summary("mpirun", "-n", 2, *fork, folder / f"two-{number}")
        results.append(((one["seconds"] - start["seconds"]) / (two["seconds"] - start["seconds"]), two))
    results.sort(key=lambda result: result[0])
    return [ratio for ratio, _ in results], Generation.of(results[rounds // 2][1]["cluster"], generations)


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PLANS):
        sys.exit(f"{__doc__}\nThe presets are {', '.join(PLANS)}.")
    projections = []
    for preset in sys.argv[2:] or PLANS:
        with tempfile.TemporaryDirectory() as folder:
            ratios, one = measure(sys.argv[1], preset, Path(folder))
        print(
            f"| `{preset}` | {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}) "
            f"| {one.jobs:,.0f} in {one.batches:.0f} | {one.job_seconds:.2f} s | {one.longest_job_seconds:.3f} s "
            f"| {one.serial_seconds:.3f} s | {one.job_bytes / 1e3:,.0f} kB | {one.verdict_bytes / 1e3:,.1f} kB |",
            flush=True,
        )
        projections.append(f"| `{preset}` | {' | '.join(f'{one.speed_up(n):.1f}' for n in CLUSTERS)} |")
    print("", *projections, sep="\n")


if __name__ == "__main__":
    main()
