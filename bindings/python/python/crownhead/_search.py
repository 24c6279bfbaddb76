"""Searching a position."""

from dataclasses import dataclass

from . import _native
from ._arguments import Limits, limits, seed_or_fresh, whole
from ._games import Game, as_game
from ._players import Entrant, Player, line_up, own_rules
from ._positions import Move, Position

DEFAULT_DEPTH = 8


@dataclass(frozen=True)
class Analysis:
    """What a search found about one move."""

    move: Move
    score: float
    """For the side to move, in men. Beyond 90 it is a proved win, and below -90 a proved loss."""
    plies_to_end: int | None
    """Of a proved win or loss."""
    depth: int
    nodes: int
    line: list[Move]
    """The move, and the best play after it."""


def _prepared(
    game: Game | Position | str, player: Player, rules: str | None, limit: Limits
) -> tuple[Entrant, _native.Game]:
    lineup = line_up([player], rules or own_rules([game]), limit)
    copy = as_game(game, lineup.rules)
    if not copy.legal_moves():
        raise ValueError(f"the game is over: {copy.position.turn} has no move in {copy.position.fen}")
    return lineup.entrants[0], copy._native


def best_move(
    game: Game | Position | str,
    player: Player = "champion",
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    rules: str | None = None,
) -> Move:
    """The move that `player` makes in a game, a position or a FEN, at depth 8 unless it has another limit.

    `seed` matters only to `random` and to skill levels. `rules` are needed only for a FEN, and only if the player
    has none of its own.
    """
    limit = limits(depth, nodes, seconds, DEFAULT_DEPTH)
    entrant, unfinished = _prepared(game, player, rules, limit)
    return Move._of(_native.choose(entrant, unfinished, limit, seed_or_fresh(seed)))


def search(
    game: Game | Position | str,
    player: Player = "champion",
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    lines: int = 1,
    rules: str | None = None,
) -> list[Analysis]:
    """The best `lines` moves with their scores, the best first. The other arguments are those of `best_move`."""
    limit = limits(depth, nodes, seconds, DEFAULT_DEPTH)
    count = whole("lines", lines, 1, 1000)
    entrant, unfinished = _prepared(game, player, rules, limit)
    found = _native.best_lines(entrant, unfinished, limit, count)
    return [
        Analysis(
            Move._of(moves[0]), round(score, 4), plies, reached, visited, [Move._of(parts) for parts in moves]
        )
        for score, plies, reached, visited, moves in found
    ]
