"""Evolves neural networks that play English checkers, and the other games that `RULES` names.

>>> import crownhead
>>> game = crownhead.Game()
>>> game.play(crownhead.best_move(game, "champion", depth=8))

`evaluate` gives a population's fitness, `train` runs evolution, and `Run` reads what it has saved. `Model`
makes a player of your own function, and `self_play` gives it data.
"""

from importlib.metadata import version

from ._fitness import Details, evaluate
from ._games import Game, read_pdn
from ._matches import Elo, MatchResult, match, rating
from ._models import Model
from ._native import IllegalMoveError, RunError
from ._networks import Network
from ._optimizers import Optimizer
from ._positions import RULES, Move, Position, features
from ._runs import Checkpoint, Run
from ._search import Analysis, best_move, search
from ._self_play import self_play
from ._training import train

__version__ = version("crownhead")

__all__ = [
    "RULES",
    "Analysis",
    "Checkpoint",
    "Details",
    "Elo",
    "Game",
    "IllegalMoveError",
    "MatchResult",
    "Model",
    "Move",
    "Network",
    "Optimizer",
    "Position",
    "Run",
    "RunError",
    "best_move",
    "evaluate",
    "features",
    "match",
    "rating",
    "read_pdn",
    "search",
    "self_play",
    "train",
]
