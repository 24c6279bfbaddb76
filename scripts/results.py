#!/usr/bin/env python3
"""Measures the figures of docs/results.md: every section, or those that are named."""

import argparse
import json
import math
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
OTHER_GAMES = ["russian", "brazilian", "pool", "italian", "spanish", "czech"]


def crownhead(words: str, *more: str | Path) -> None:
    print("$ crownhead", words, *more, flush=True)
    subprocess.run(["crownhead", *words.split(), *more], check=True)


def champions() -> None:
    at_depth = "--depth 4 --seed 2024 --games 1000"
    for name in ["champion", "evolved", "blondie24", "generation-284"]:
        crownhead(f"match {name} material {at_depth}")
    crownhead(f"match blondie24 count {at_depth}")
    for rules in OTHER_GAMES:
        crownhead(f"match {rules}-champion material {at_depth}")


def strategies() -> None:
    crownhead(
        "sweep --vary config=fogel1999,blondie24 --cpu-time 30s"
        " --seeds 3 --first-seed 31 --against material --match-seed 2024 --force",
        *("--variant", "config=fogel1999 selection=random"),
        *("--out", ROOT / "populations/results"),
    )


def speed() -> None:
    crownhead("bench --time 400ms")


def json_of(words: str, *more: str) -> Any:
    return json.loads(subprocess.check_output(["crownhead", *words.split(), *more, "--json"]))


def trained(options: str, threads: int) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        return json_of(f"train --seed 31 {options} --threads {threads} --out", f"{folder}/run")


def speed_up(run: Any, cores: int, barrier: float) -> float:
    """Graham's bound for a run of one thread, with `barrier` seconds at each barrier for each doubling of the cores."""
    waiting = run["barriers"] * barrier * math.log2(cores) / run["seconds"]
    return float(1 / (1 / cores + (1 - 1 / cores) / run["parallelism"] + waiting))


def cores() -> None:
    here = os.cpu_count() or 1
    barrier = 1 / json_of("bench barrier")["results"][0]["per_second"] / math.log2(max(here, 2))
    print(f"A barrier takes {1e6 * barrier:.1f} microseconds for each doubling of the cores.")
    alone, together = trained("", 1), trained("", here)
    measured = alone["seconds"] / together["seconds"]
    print(f"On {here} cores the model gives {speed_up(alone, here, barrier):.2f}, and a run {measured:.2f}.")
    for options in ["--time 1m", "--time 20m", "--config blondie24", "--config coevolution --time 20m"]:
        run = trained(options, 1)
        projected = " and ".join(f"{speed_up(run, cores, barrier):.1f}" for cores in (16, 64))
        print(f"{options}: parallelism {run['parallelism']:.0f}, projected {projected}")


SECTIONS = {section.__name__: section for section in (champions, strategies, speed, cores)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
chosen = parser.parse_args().sections or list(SECTIONS)
if unknown := [name for name in chosen if name not in SECTIONS]:
    parser.error(f"there is no section {unknown[0]}")
for name in chosen:
    SECTIONS[name]()
