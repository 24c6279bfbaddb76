"""Positions and moves."""

from collections.abc import Iterable
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _drawing, _native

Color: TypeAlias = Literal["black", "white"]
MoveParts: TypeAlias = tuple[str, int, int, Iterable[int]]

RULES = tuple(_native.rule_sets())
"""The names of the rule sets, English first."""


class Move(str):
    """A move's text, such as `11-15` or `9x25`, which also knows the numbers of its squares."""

    from_square: int
    to_square: int
    captured: tuple[int, ...]
    """The squares of the pieces that it takes."""

    @classmethod
    def _of(cls, parts: MoveParts) -> Self:
        move = cls(parts[0])
        move.from_square = parts[1]
        move.to_square = parts[2]
        move.captured = tuple(parts[3])
        return move


class Position:
    """A board and the side to move, from a FEN, or else the start. It never changes, so it can be a key of a dict.

    `rules` is one of `RULES`, by default `english`.
    """

    __slots__ = ("_native",)

    def __init__(self, fen: str | None = None, rules: str | None = None) -> None:
        self._native = _native.Position(fen, rules)

    @classmethod
    def _of(cls, native: _native.Position) -> Self:
        position = cls.__new__(cls)
        position._native = native
        return position

    @property
    def fen(self) -> str:
        return self._native.fen()

    @property
    def rules(self) -> str:
        return self._native.rules()

    @property
    def labels(self) -> dict[int, str]:
        """What FENs and moves call each of the squares 1 to 32."""
        return {square: label for square, (label, _) in enumerate(self._native.layout(), 1)}

    @property
    def turn(self) -> Color:
        """The side to move. In English checkers Black moves first, from squares 1 to 12."""
        return "black" if self._native.is_blacks_turn() else "white"

    @property
    def pieces(self) -> dict[int, str]:
        """The piece on each occupied square: `b` or `w` for a man, and `B` or `W` for a king."""
        return {square: "wbWB"[black + 2 * king] for square, black, king in self._native.pieces()}

    def legal_moves(self) -> list[Move]:
        """With none, the side to move has lost."""
        return [Move._of(parts) for parts in self._native.legal_moves()]

    def after(self, move: str) -> Self:
        """The position after a move. It raises `IllegalMoveError` unless the text is one legal move."""
        return self._of(self._native.after(move))

    def features(self) -> NDArray[np.float32]:
        """The 128 inputs of a network, as `crownhead.features` describes them."""
        return _native.features([self._native]).reshape(-1)

    def _repr_svg_(self) -> str:
        return _drawing.svg(self._native.layout(), self.pieces, self.turn)

    def __str__(self) -> str:
        return _drawing.text(self._native.layout(), self.pieces, self.turn)

    def __repr__(self) -> str:
        rules = "" if self.rules == RULES[0] else f", rules={self.rules!r}"
        return f"Position({self.fen!r}{rules})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self._native)

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (self.fen, self.rules)


def features(positions: Iterable[Position | str], rules: str | None = None) -> NDArray[np.float32]:
    """A row of 128 inputs for each position or FEN, seen from its side to move. `rules` are for FENs.

    Input `32 * plane + square - 1` is 1 where such a piece stands. The planes are the mover's men and kings, and then
    the other side's. When White is to move, square `n` counts as `33 - n`. Squares have their English numbers.
    """
    if isinstance(positions, str | Position):
        raise TypeError("give a list of positions, or call one position's own features()")
    return _native.features(
        [(one if isinstance(one, Position) else Position(one, rules))._native for one in positions]
    )
