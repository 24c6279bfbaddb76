"""The C host plays whole games through the engine library."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import ROOT, TARGET

CHAMPIONS = ROOT / "populations/champions"


@pytest.fixture
def run_host(tmp_path, monkeypatch):
    monkeypatch.setenv("CROWNHEAD_HOME", str(tmp_path / "home"))
    (tmp_path / "engines").mkdir()
    shutil.copy(TARGET / "libcrownhead.so", tmp_path / "engines/engine.so")
    source_file = ROOT / "tests/checkerboard/host.c"
    subprocess.run(["cc", source_file, "-o", tmp_path / "host", "-ldl", "-pthread"], check=True)

    def run(*commands, library="engine.so"):
        words = ["./host", f"engines/{library}", *commands]
        host = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False)
        assert host.returncode == 0, host.stderr
        return host

    return run


@pytest.mark.parametrize(
    ("beside", "source"),
    [
        ({}, "the built-in champion."),
        ({"mine.crown": "evolved.crown"}, "mine.crown"),
        ({"mine.crown": "evolved.crown", "engine.crown": "blondie24.crown"}, "engine.crown"),
        ({"mine.crown": "evolved.toml"}, "the built-in champion, as mine.crown cannot be read"),
    ],
)
def test_whole_games(beside, source, run_host, crownhead, tmp_path):
    for name, original in beside.items():
        shutil.copy(CHAMPIONS / original, tmp_path / "engines" / name)
    if not beside:
        crownhead("endgame", "build", "--pieces", 3)
    host = run_host()
    assert f"It plays {source}" in host.stderr
    assert ("There is no endgame database" if beside else "the 3-piece endgame database") in host.stderr

    (tmp_path / "games.pdn").write_text(host.stdout)
    games = [json.loads(crownhead("replay", "games.pdn", "--game", number, "--json")) for number in (1, 2, 3)]
    assert [game["final_fen"] for game in games] == re.findall(r"\{(.*)\}", host.stdout)
    assert min(len(game["moves"]) for game in games[:2]) > 20
    # Only with the database is the shortest win sure, however little a busy machine lets it search.
    assert beside or len(games[2]["moves"]) == 13


@pytest.mark.parametrize(
    ("rules", "game_type"),
    [("italian", 22), ("spanish", 24), ("russian", 25), ("brazilian", 26), ("czech", 29)],
)
def test_other_games_are_played_through_islegal(rules, game_type, run_host, crownhead, tmp_path):
    library = f"Crownhead-{rules.title()}.so"
    (tmp_path / "engines/engine.so").rename(tmp_path / "engines" / library)
    told, *moves = run_host("game", library=library).stdout.split()
    assert int(told) == game_type

    # CheckerBoard counts from Black's corner, and shows the first two games' boards in a mirror.
    def lettered(place):
        column, row = map(int, place)
        return "abcdefgh"[column if game_type < 25 else 7 - column] + str(8 - row)

    line = " ".join("-".join(map(lettered, move.split("-"))) for move in moves)
    (tmp_path / "game.pdn").write_text(f'[GameType "{game_type}"]\n{line} 0-1\n')
    totals = json.loads(crownhead("replay", "game.pdn", "--strict", "--json"))
    assert (totals["plies_in_legal_games"], totals["warnings"]) == (len(moves), [])
    assert len(moves) > 15


def test_a_network_beside_the_library_sets_the_rules(run_host, tmp_path):
    shutil.copy(CHAMPIONS / "russian-champion.crown", tmp_path / "engines/mine.crown")
    replies = run_host("get gametype", "set gamehist W:WK29:BK1 29-8").stdout.splitlines()
    assert replies == ["1 25", "1 The game history is set"]


def test_every_move_can_be_clicked_and_no_list_overruns_the_room_for_28(run_host, tmp_path):
    shutil.copy(tmp_path / "engines/engine.so", tmp_path / "engines/russian.so")

    def reply(command):
        return run_host(command, library="russian.so").stdout.strip()

    three_kings = "W:WK18,K19,K10:B20"
    assert [reply("get movelist B:W1:B"), reply(f"get movelist {three_kings}")] == ["0 ?"] * 2
    assert reply(f"clicks {three_kings}") == "29 29"
    # CheckerBoard moves a piece at the first click if only one second click is allowed.
    assert reply("clicks W:W22:B18,11") == "1 1"
    # Two jumps have the same ends, which give one of them. Each of the four men gives the jump that takes it.
    assert run_host("clicks B:W6,7,14,15:B2").stdout == "5 2\n"


def test_the_database_is_found_moved_limited_and_turned_off(run_host, crownhead, tmp_path):
    def replies(*commands):
        return run_host(*commands).stdout.splitlines()

    searched = r"\d \d-\d, [^,]+, depth \d+, \d+ nodes, line \d-\d"
    known = r"1 (\d-\d), a win in \d+ plies, from the endgame database, line \1"
    assert re.match(searched, replies("move")[0])

    crownhead("endgame", "build", "--pieces", 3)
    assert re.match(known, replies("move")[0])
    beside = (tmp_path / "home/endgame").rename(tmp_path / "engines/crownhead-endgame")
    path, move = replies("get dbpath", "move")
    assert path == f"1 {beside}" and re.match(known, move)

    elsewhere = beside.rename(tmp_path / "My  Tables")
    assert "3-piece" in replies("SET DBPATH  My  Tables")[0]
    assert replies("get dbpath") == [f"1 {elsewhere}"]
    for off, on in [("enable_wld 0", "enable_wld 1"), ("max_dbpieces 2", "max_dbpieces 24")]:
        _, without, _, again = replies(f"set {off}", "move", f"set {on}", "move")
        assert re.match(searched, without) and re.match(known, again)

    for table in elsewhere.glob("2k0m-1k0m.table"), elsewhere.glob("1k0m-2k0m.table"):
        path = next(table)
        sound = path.read_bytes()
        header_end = 24 + int.from_bytes(sound[12:20], "little")
        path.write_bytes(sound[:header_end].ljust(len(sound), b"\1"))
    assert "cannot use the endgame table" in replies("move")[0]


def test_the_hash_size_is_checked_and_remembered(run_host):
    bad = [
        "set hashsize 0",
        "set hashsize lots",
        "set hashsize",
        "set dbpath",
        "set enable_wld 2",
        "set book 4",
    ]
    assert run_host(*bad, "get hashsize").stdout.splitlines() == ["0 ?"] * len(bad) + ["1 64"]
    assert (
        run_host("set hashsize 999999", "get hashsize", "set hashsize 8").stdout.splitlines()[1] == "1 65536"
    )
    assert run_host("get hashsize").stdout == "1 8\n"


def test_the_book_is_used_replaced_and_turned_off(run_host, crownhead, tmp_path):
    def replies(*commands):
        return run_host(*commands).stdout.splitlines()

    assert replies("get book", "get bookfile", "get searchthreads") == ["1 3", "1 engine.book", "1 1"]
    assert "from the book" in replies("open")[0]
    crownhead("book", "build", "--nodes", 100, "--positions", 1, "-o", "engines/engine.book")
    assert "a book of 16 positions" in replies("set book 2")[0]
    assert "as lost.book cannot be read" in replies("set bookfile lost.book")[0]
    *_, move, threads = replies(
        "set bookfile", "set book 0", "set searchthreads 2", "open", "get searchthreads"
    )
    assert "nodes" in move and threads == "1 2"


@pytest.mark.parametrize(
    ("rules", "limit"),
    [("english", "--clock=1s+50ms"), ("russian", "--move-time=5ms"), ("czech", "--move-time=5ms")],
)
def test_our_library_plays_a_match_as_a_guest(rules, limit, run_host, crownhead, tmp_path):
    shutil.copy(tmp_path / "engines/engine.so", tmp_path / f"{rules} engine.so")
    guest = f"checkerboard:{rules} engine.so,hash=8,book=off,endgame=off"
    options = ["--rules", rules, "--games", 2, "--pdn", "g.pdn", "--log", "hub.log", "--json"]
    result = json.loads(crownhead("match", guest, "random", limit, *options))
    assert result["wins"] == 2 and "forfeit" not in (tmp_path / "g.pdn").read_text()
    assert "by the built-in champion" in (tmp_path / "hub.log").read_text()


@pytest.mark.parametrize(("fault", "reason"), [("crash", "exited"), ("pass", "no move")])
def test_a_guest_that_fails_forfeits_only_its_games(fault, reason, crownhead, tmp_path, monkeypatch):
    source_file = ROOT / "tests/checkerboard/guest.c"
    subprocess.run(["cc", "-shared", "-fPIC", source_file, "-o", tmp_path / "guest.so"], check=True)
    monkeypatch.setenv("GUEST_FAULT", fault)
    options = ["--move-time", "1ms", "--games", 4, "--pdn", "g.pdn", "--json"]
    assert json.loads(crownhead("match", "random", "checkerboard:guest.so", *options))["wins"] == 4
    assert (tmp_path / "g.pdn").read_text().count(reason) == 4
