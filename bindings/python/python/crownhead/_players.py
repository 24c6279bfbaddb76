"""Whatever can play, as the native module takes it."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from . import _native
from ._arguments import Limits, StrPath
from ._games import Game
from ._models import Model, Scoring
from ._networks import Network
from ._positions import Position

Player: TypeAlias = Network | Model | StrPath
"""A network, a model, or a PLAYER as the command line takes it, such as `material` or `my-run@20,depth=6`."""

PlayerFunction: TypeAlias = Callable[[Game], str]

Entrant: TypeAlias = (
    _native.Player | tuple[Scoring, str, str, int] | tuple[Callable[[_native.Game], str], str]
)


class Lineup(NamedTuple):
    entrants: list[Entrant]
    names: list[str]
    rules: str


def own_rules(things: Iterable[object]) -> str | None:
    """Those of the first that has any."""
    having = (thing for thing in things if isinstance(thing, Game | Position | Network | Model))
    return next((thing.rules for thing in having if thing.rules), None)


def line_up(
    players: Sequence[Player | PlayerFunction], rules: str | None, limit: Limits, *, functions: bool = False
) -> Lineup:
    """They all play `rules`, or else those that one of them has. `functions` allows those that choose moves."""
    for player in players:
        if not (isinstance(player, Network | Model | str | os.PathLike) or (functions and callable(player))):
            raise TypeError(f"a player is a Network, a Model, a name or a path, not {type(player).__name__}")
        if isinstance(player, Model) and limit[0] is None:
            raise ValueError(f"{player} searches to a depth, and not by nodes or seconds")
    rules = rules or own_rules(players)
    texts = [os.fspath(player) for player in players if isinstance(player, str | os.PathLike)]
    parsed = _native.Player.parse_all(texts, rules)
    lineup = Lineup([], [], parsed[0].rules() if parsed else Position(rules=rules).rules)
    for player in players:
        if isinstance(player, Model):
            entrant: Entrant = player._entrant(lineup.rules)
            name = player.name
        elif isinstance(player, Network | str | os.PathLike):
            native = (
                _native.Player.of(player._native, lineup.rules)
                if isinstance(player, Network)
                else parsed.pop(0)
            )
            entrant, name = native, native.name()
        else:
            name = getattr(player, "__name__", type(player).__name__)
            entrant = (_choosing(player, name), lineup.rules)
        lineup.entrants.append(entrant)
        lineup.names.append(name)
    return lineup


def _choosing(function: PlayerFunction, name: str) -> Callable[[_native.Game], str]:
    def choose(game: _native.Game) -> str:
        move = function(Game._of(game, {}))
        if not isinstance(move, str):
            raise TypeError(f"{name} must return a move such as '11-15', not {move!r}")
        return move

    return choose
