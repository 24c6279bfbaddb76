"""Players that score positions with a function of your own."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import whole
from ._positions import Position

Scoring: TypeAlias = Callable[[NDArray[np.float32]], ArrayLike]


class Model:
    """A player that searches to a depth, and has `function` score the positions at the ends of its lines.

    `function` takes a `float32` array with a row of 128 `features` for each position, and returns a score for each
    row: for the side to move, and best in men. It is called on your thread, with the positions of many games at once.

    While the model plays fewer than `min_batch` games, each search also asks for positions that it may not need, which
    makes fewer and larger calls. Raise that if a call is slow, as on a GPU. With `pad`, empty rows bring each batch up
    to a power of two, which suits a function that is compiled for each size, as in JAX.

    Without `rules` it plays the game of the other players or the position, or else English checkers.
    """

    def __init__(
        self,
        function: Scoring,
        *,
        min_batch: int = 64,
        pad: bool = False,
        name: str | None = None,
        rules: str | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a Model needs a function, not {type(function).__name__}")
        self.function = function
        self.min_batch = whole("min_batch", min_batch, 0, 1_000_000)
        self._scoring = self._padded if pad else function
        self.name = str(name or getattr(function, "__name__", type(function).__name__))
        self.rules = None if rules is None else Position(rules=rules).rules

    def _entrant(self, rules: str) -> tuple[Scoring, str, str, int]:
        if self.rules not in (None, rules):
            raise ValueError(f"{self} plays {self.rules}, not {rules}")
        return self._scoring, self.name, rules, self.min_batch

    def _padded(self, features: NDArray[np.float32]) -> ArrayLike:
        rows = len(features)
        padded = np.zeros((1 << (rows - 1).bit_length(), features.shape[1]), np.float32)
        padded[:rows] = features
        scores = np.asarray(self.function(padded))
        if scores.shape[:1] != (len(padded),):
            raise ValueError(f"{self.name} must return {len(padded)} scores, not the shape {scores.shape}")
        return scores[:rows]

    def __repr__(self) -> str:
        return f"Model({self.name})"
