import json
import runpy
import shlex
import subprocess
import sys

from conftest import ROOT

CLIENT = [sys.executable, str(ROOT / "examples/starter_client.py")]


def test_it_passes_the_check_and_plays_legal_games(crownhead):
    checks = json.loads(crownhead("check-engine", shlex.join(CLIENT), "--json"))["checks"]
    assert {check["result"] for check in checks} == {"passed"}
    result = json.loads(crownhead("match", f"hub:{shlex.join(CLIENT)}", "random", "--games", 100, "--json"))
    assert (result["games"], result["forfeits"]) == (100, {"a": 0, "b": 0})


def test_it_keeps_to_the_tighter_of_a_move_time_and_a_clock():
    thinking_time = runpy.run_path(CLIENT[1])["thinking_time"]
    clock = {"moves": "4", "time": "10"}
    levels = [{}, clock, {**clock, "move-time": "0.5"}, {**clock, "move-time": "5"}]
    assert [thinking_time(limits) for limits in levels] == [1, 2, 0.5, 2]


def test_it_joins_a_tournament(program, tmp_path):
    options = "greedy --listen 0 --token sesame --engines 2 --wait 1m --games 4 --clock 1m+1s --json"
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [program, "tournament", *options.split()], cwd=tmp_path, text=True, **pipes
    ) as host:
        address = host.stderr.readline().split()[-1]
        join = [*CLIENT, "--connect", address, "--token", "sesame", "--name"]
        clients = [subprocess.Popen([*join, name]) for name in ("Zoë O'Hara", "team #2")]
        players = json.loads(host.communicate()[0])["players"]
    assert [client.wait() for client in clients] == [0, 0]
    assert {player["name"]: player["forfeits"] for player in players} == {
        "greedy": 0,
        "Zoë O'Hara": 0,
        "team #2": 0,
    }
