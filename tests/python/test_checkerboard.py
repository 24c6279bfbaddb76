"""The C host plays whole games through the engine library."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import ROOT, TARGET

CHAMPIONS = ROOT / "populations/champions"


@pytest.mark.parametrize(
    ("beside", "source"),
    [
        ({}, "the built-in champion."),
        ({"mine.crown": "evolved.crown"}, "mine.crown"),
        ({"mine.crown": "evolved.crown", "engine.crown": "blondie24.crown"}, "engine.crown"),
        ({"mine.crown": "evolved.toml"}, "the built-in champion, as mine.crown cannot be read"),
    ],
)
def test_whole_games(beside, source, crownhead, tmp_path):
    folder = tmp_path / "engines"
    folder.mkdir()
    shutil.copy(TARGET / "libcrownhead.so", folder / "engine.so")
    for name, original in beside.items():
        shutil.copy(CHAMPIONS / original, folder / name)
    source_file = ROOT / "tests/checkerboard/host.c"
    subprocess.run(["cc", source_file, "-o", tmp_path / "host", "-ldl", "-pthread"], check=True)
    host = subprocess.run(
        ["./host", "engines/engine.so"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert host.returncode == 0, host.stderr
    assert f"It plays {source}" in host.stderr

    (tmp_path / "games.pdn").write_text(host.stdout)
    games = [json.loads(crownhead("replay", "games.pdn", "--game", number, "--json")) for number in (1, 2, 3)]
    assert [game["final_fen"] for game in games] == re.findall(r"\{(.*)\}", host.stdout)
    assert min(len(game["moves"]) for game in games[:2]) > 20
    assert len(games[2]["moves"]) == 13
