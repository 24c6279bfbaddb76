"""The fitness of a whole population."""

import os
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, TypedDict, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Limits, limits, seed_or_fresh, thread_count, whole
from ._models import Model
from ._networks import Network, Weights
from ._players import Entrant, Player, line_up

Counts: TypeAlias = tuple[int, int, int, int]
Population: TypeAlias = ArrayLike | Sequence[Network | Model]

MOST_GAMES = 10_000_000

WORK: ContextVar[list[Counts]] = ContextVar("WORK")
"""While a run makes a generation: the games, draws, nodes and boards of each tournament, for its history."""


class Tournament(NamedTuple):
    pairs: list[tuple[int, int]] | None
    rounds: int
    limits: Limits
    stall_plies: int | None
    seed: int


@dataclass(frozen=True)
class Details:
    """What each member did in its games. Every field has an entry for each member."""

    fitness: NDArray[np.float64]
    wins: NDArray[np.int64]
    draws: NDArray[np.int64]
    losses: NDArray[np.int64]
    length: NDArray[np.float64]
    """The mean plies of a game, after its opening."""
    captures: NDArray[np.float64]
    """The mean pieces that it took in a game."""
    kings: NDArray[np.float64]
    """The mean men that it crowned in a game."""


class Options(TypedDict, total=False):
    games: int
    depth: int | None
    nodes: int | None
    against: Player | Sequence[Player] | None
    pairs: Iterable[Sequence[int]] | None
    stall_plies: int | None
    seed: int | None
    threads: int | None


@overload
def evaluate(
    weights: Population,
    like: Network | None = None,
    *,
    details: Literal[False] = False,
    **options: Unpack[Options],
) -> NDArray[np.float64]: ...
@overload
def evaluate(
    weights: Population,
    like: Network | None = None,
    *,
    details: Literal[True],
    **options: Unpack[Options],
) -> Details: ...
def evaluate(
    weights: Population,
    like: Network | None = None,
    *,
    details: bool = False,
    games: int = _native.FITNESS_GAMES,
    depth: int | None = None,
    nodes: int | None = None,
    against: Player | Sequence[Player] | None = None,
    pairs: Iterable[Sequence[int]] | None = None,
    stall_plies: int | None = _native.FITNESS_STALL_PLIES,
    seed: int | None = None,
    threads: int | None = None,
) -> NDArray[np.float64] | Details:
    """Plays a population's tournament on all cores, and returns each member's share of its points, from 0 to 1.

    `weights` has a row for each member, which is a network `like` the one given. It may also be a list of
    networks and models. Each member plays `games`, rounded up to an even number, at depth 2 unless there is another limit:

    - by default, against random other members, a new one for each two games;
    - with `against`, against that player, or against each of those players;
    - with `pairs` of row numbers, against each of its partners.

    A game that has gone `stall_plies` with no capture and no move of a man, or that the rules would draw, goes to
    the side with more pieces, unless a flying king can hold it off. With `None` the rules alone end games. The
    same `seed` gives the same fitness on any number of threads.

    With `details` it returns what each member did in those same games, beside its fitness.
    """
    limit = limits(depth, nodes, None, _native.FITNESS_DEPTH)
    count, members, opponents = _entered(weights, like, against, limit)
    if against is not None and pairs is not None:
        raise ValueError("give `against` or `pairs`, not both")
    partners = None if pairs is None else _partners(pairs, count)
    if count < (1 if opponents else 2):
        raise ValueError(
            f"a tournament needs two members, or one and a player to play `against`, not {count}"
        )
    rounds = (whole("games", games, 1, MOST_GAMES) + 1) // 2
    meetings = count * len(opponents) if opponents else len(partners) if partners else (count + 1) // 2
    if 2 * rounds * meetings > MOST_GAMES:
        raise ValueError(
            f"that makes {2 * rounds * meetings} games, and the limit for one call is {MOST_GAMES}"
        )
    stall = None if stall_plies is None else whole("stall_plies", stall_plies, 1, _native.LONGEST_STALL)
    tournament = Tournament(partners, rounds, limit, stall, seed_or_fresh(seed))
    fitness, totals, counts = _native.evaluate(members, opponents, tournament, thread_count(threads))
    WORK.get([]).append(counts)
    if not details:
        return np.array(fitness)
    wins, draws, losses, *others = np.array(totals, np.int64).T
    return Details(np.array(fitness), wins, draws, losses, *(others / (wins + draws + losses)))


def _entered(
    weights: Population, like: Network | None, against: Player | Sequence[Player] | None, limit: Limits
) -> tuple[int, list[Entrant] | tuple[Weights, _native.Network], list[Entrant]]:
    """How many members there are, the members, and their fixed opponents."""
    opponents = [against] if isinstance(against, Network | Model | str | os.PathLike) else list(against or [])
    if against is not None and not opponents:
        raise ValueError("against is empty")
    if isinstance(weights, Sequence) and all(isinstance(member, Network | Model) for member in weights):
        count = len(weights)
        entrants = line_up([*cast(Sequence[Player], weights), *opponents], None, limit).entrants
        return count, entrants[:count], entrants[count:]
    if not isinstance(like, Network):
        raise TypeError(
            "give the Network that the weights are for, as in evaluate(weights, network), "
            "or else a list of networks and models"
        )
    rows = like._all_weights(cast(ArrayLike, weights), 2)
    return len(rows), (rows, like._native), line_up(opponents, like.rules, limit).entrants


def _partners(pairs: Iterable[Sequence[int]], count: int) -> list[tuple[int, int]]:
    partners = []
    for pair in pairs:
        rows = [whole("each row number in pairs", row, 0, count - 1) for row in pair]
        if len(rows) != 2 or rows[0] == rows[1]:
            raise ValueError(f"each of pairs must be two different row numbers, not {rows}")
        partners.append((rows[0], rows[1]))
    if idle := set(range(count)).difference(*partners):
        raise ValueError(f"row {min(idle)} is in none of pairs, so it would have no fitness")
    return partners
