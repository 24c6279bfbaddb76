"""Matches between two players, and ratings."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _native
from ._arguments import LARGEST_U64, limits, thread_count, whole
from ._games import Game, as_game
from ._players import Player, PlayerFunction, line_up, own_rules
from ._positions import Position

MOST_GAMES = 100_000


class Elo(NamedTuple):
    """A lead in Elo, with its 95% interval."""

    elo: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.elo:+.0f} [{self.low:+.0f}, {self.high:+.0f}]"


@dataclass(frozen=True)
class MatchResult:
    """A match from the first player's side."""

    wins: int
    draws: int
    losses: int
    elo: float
    elo_low: float
    elo_high: float
    games: list[Game] = field(repr=False, compare=False)

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1."""
        return (self.wins + self.draws / 2) / len(self.games)

    def __str__(self) -> str:
        elo = Elo(self.elo, self.elo_low, self.elo_high)
        return f"Won {self.wins}, drew {self.draws}, lost {self.losses}: {self.score:.1%}, Elo {elo}"


def match(
    a: Player | PlayerFunction,
    b: Player | PlayerFunction,
    *,
    games: int | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    openings: Iterable[Game | Position | str] | None = None,
    seed: int = 1,
    threads: int | None = None,
    rules: str | None = None,
) -> MatchResult:
    """Plays `a` against `b` on all cores, at depth 4 unless there is another limit.

    Each opening is played from both sides, so `games` is rounded up to an even number. The default is 200, or
    two for each of `openings`. Without those, `seed` picks balanced openings as `crownhead match` does.

    A player may also be a function that takes a `Game` and returns a move. It is called on this thread, for
    several games in turn. `rules` are by default those of the players or the openings, or else English.
    """
    starts = [] if openings is None else list(openings)
    limit = limits(depth, nodes, seconds, _native.MATCH_DEPTH)
    (first, second), (first_name, second_name), rules = line_up(
        [a, b], rules or own_rules([a, b, *starts]), limit, functions=True
    )
    book = [as_game(start, rules)._native for start in starts]
    if openings is not None and not book:
        raise ValueError("openings is empty")
    games = whole("games", (2 * len(book) or _native.MATCH_GAMES) if games is None else games, 1, MOST_GAMES)
    seed = whole("seed", seed, 0, LARGEST_U64)
    tally, elo, played = _native.play_match(
        (first, second), (games + 1) // 2, (book, rules), limit, seed, thread_count(threads)
    )
    tags = [{"Black": first_name, "White": second_name}, {"Black": second_name, "White": first_name}]
    return MatchResult(*tally, *elo, [Game._of(game, tags[index % 2]) for index, game in enumerate(played)])


def rating(
    player: Player | PlayerFunction,
    *,
    games: int = 1000,
    seed: int = 1,
    threads: int | None = None,
    rules: str | None = None,
) -> Elo:
    """A player's rating on the scale of runs, where `material` is 0, with its 95% interval.

    It plays the frozen reference players that are nearest to it, at depth 4 unless it has a limit of its own.
    """
    [entrant] = line_up([player], rules, (_native.MATCH_DEPTH, None, None), functions=True).entrants
    pairs = (whole("games", games, 16, MOST_GAMES) + 1) // 2
    return Elo(*_native.rating(entrant, pairs, whole("seed", seed, 0, LARGEST_U64), thread_count(threads)))
