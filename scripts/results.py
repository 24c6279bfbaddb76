#!/usr/bin/env python3
"""Measures the figures of docs/results.md: every section, or those that are named."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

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
        crownhead(
            f"match {rules}-champion english-champion,rules={rules} --move-time 2ms --seed 8123 --games 1000"
        )


def strategies() -> None:
    crownhead(
        "sweep --vary config=fogel1999,blondie24 --cpu-time 30s"
        " --seeds 3 --first-seed 31 --against material --match-seed 2024 --force",
        *("--variant", "config=fogel1999 selection=random"),
        *("--out", ROOT / "populations/results"),
    )


def speed() -> None:
    crownhead("bench --time 400ms")


def cores() -> None:
    for run in ["--time 1m", "--time 20m", "--config blondie24", "--config coevolution --time 20m"]:
        with tempfile.TemporaryDirectory() as folder:
            train = ["crownhead", "train", *run.split(), "--threads", "1", "--json", "--out", f"{folder}/run"]
            parallelism = json.loads(subprocess.check_output(train))["parallelism"]
        speed_ups = [1 / (1 / cores + (1 - 1 / cores) / parallelism) for cores in (16, 64)]
        print(f"{run}: parallelism {parallelism:.0f}, projected {speed_ups[0]:.1f} and {speed_ups[1]:.1f}")


SECTIONS = {section.__name__: section for section in (champions, strategies, speed, cores)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
chosen = parser.parse_args().sections or list(SECTIONS)
if unknown := [name for name in chosen if name not in SECTIONS]:
    parser.error(f"there is no section {unknown[0]}")
for name in chosen:
    SECTIONS[name]()
