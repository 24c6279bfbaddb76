"""The real pydraughts plays against `crownhead engine`, and the two read each other's PDN."""

import json
import random

import pytest
from draughts import Board, Move
from draughts.engine import HubEngine, Limit
from draughts.PDN import PDNReader, PDNWriter

SET_UP = ["B:W18,K26:B14,K3", "W:W21,22,K10,30:B1,2,K27,12", "B:W6,7,14,15,32:BK2", "B:W6,7,14,15,32:B2"]
LIMITS = [Limit(depth=4), Limit(nodes=3000), Limit(movetime=0.005), Limit(time=0.3, inc=0.01)]


def pieces(fen):
    turn, *sides = fen.split(":")
    return turn, {side[0]: set(side[1:].split(",")) - {""} for side in sides}


@pytest.mark.parametrize(("index", "fen"), list(enumerate(["startpos", "startpos", *SET_UP])))
def test_whole_games(index, fen, program, crownhead, tmp_path):
    engine, rng = HubEngine([program, "engine"]), random.Random(index)
    try:
        engine.configure({"variant": "english"})
        engine.init()
        board = Board("english", fen)
        while not board.is_over():
            legal = board.legal_moves()
            if fen == "startpos" and len(board.move_stack) % 2 == index:
                board.push(rng.choice(legal))
                continue
            result = engine.play(board, LIMITS[len(board.move_stack) // 2 % 4], ponder=False)
            assert result.move.board_move in [move.board_move for move in legal]
            assert {"score", "pv"} <= set(result.info)
            board.push(result.move)
        engine.ping()
    finally:
        engine.kill_process()
    if fen == "startpos":
        assert board.legal_moves() == []
        assert len(board.move_stack) % 2 == index, "the random side should be the one with no move"

    PDNWriter(str(tmp_path / "theirs.pdn"), board)
    replayed = json.loads(crownhead("replay", "theirs.pdn", "--game", 1, "--json"))
    assert pieces(replayed["final_fen"]) == pieces(board.fen)


@pytest.mark.parametrize("variant", ["russian", "brazilian"])
@pytest.mark.parametrize("random_side", [0, 1, None])
def test_whole_games_of_other_rules(variant, random_side, program, crownhead, tmp_path):
    engine, rng, board = HubEngine([program, "engine"]), random.Random(1), Board(variant)
    try:
        engine.configure({"variant": variant})
        engine.init()
        while not board.is_over():
            legal = board.legal_moves()
            if len(board.move_stack) % 2 == random_side:
                board.push(rng.choice(legal))
                continue
            move = engine.play(board, LIMITS[len(board.move_stack) // 2 % 2], ponder=False).move
            assert move.board_move in [other.board_move for other in legal]
            board.push(move)
    finally:
        engine.kill_process()
    if random_side is not None:
        assert (board.legal_moves(), len(board.move_stack) % 2) == ([], random_side)

    PDNWriter(str(tmp_path / "theirs.pdn"), board)
    replayed = json.loads(crownhead("replay", "theirs.pdn", "--game", 1, "--json"))
    assert (replayed["rules"], pieces(replayed["final_fen"])) == (variant, pieces(board.fen))
    (tmp_path / "ours.pdn").write_text(replayed["pdn"])
    assert PDNReader(filename=str(tmp_path / "ours.pdn")).games[0].variant == variant


@pytest.mark.parametrize("openings", [[], ["--openings", "fens.txt"]])
def test_it_reads_our_pdn(openings, crownhead, tmp_path):
    (tmp_path / "fens.txt").write_text("\n".join(SET_UP))
    crownhead("match", "material", "random", "--games", 8, "--pdn", "ours.pdn", *openings)
    games = PDNReader(filename=str(tmp_path / "ours.pdn")).games
    assert len(games) == 8
    for number, game in enumerate(games, 1):
        ours = json.loads(crownhead("replay", "ours.pdn", "--game", number, "--json"))
        # It lists the first move twice after any FEN with Black to move, also in the files that it writes.
        if game.tags.get("FEN", "").startswith("B"):
            assert game.moves.pop(0) == game.moves[0]
        assert (game.variant, game.moves, game.game_ending) == ("english", ours["moves"], ours["result"])
        board = Board("english", game.tags.get("FEN", "startpos"))
        for move in game.moves:
            board.push(Move(board, pdn_move=move))
        assert pieces(board.fen) == pieces(ours["final_fen"])
