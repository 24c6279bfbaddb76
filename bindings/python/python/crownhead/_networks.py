"""Networks, and their weights as NumPy arrays."""

import os
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import StrPath, assignments
from ._native import LARGEST_WEIGHT
from ._positions import Position

Weights: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Tying:
    """How every weight follows from the free ones."""

    free: NDArray[np.intp]
    sources: NDArray[np.intp]
    signs: Weights


class Network:
    """An evaluation function that is ready to play. It never changes.

    `Network(**settings)` is an untrained one, whose shape comes from config keys such as `architecture`,
    `hidden` and `buckets`, and whose game from `rules`. By default it has a weight for each piece on each square and no hidden layer, and
    starts out counting pieces. `seed` picks whatever is random in it.
    """

    def __init__(self, *, seed: int = 0, **settings: object) -> None:
        defaults = {"hidden": [], "buckets": [], "seed": seed}
        self._native = _native.untrained_network(assignments(defaults | settings))
        self._tying: Tying | None = None

    @classmethod
    def _of(cls, native: _native.Network, tying: Tying | None = None) -> Self:
        network = cls.__new__(cls)
        network._native = native
        network._tying = tying
        return network

    @classmethod
    def load(cls, source: StrPath, rules: str | None = None) -> Self:
        """A shipped network such as `champion`, a `.crown` or `.safetensors` file, or a run's `DIR[@GEN[:N]]`.

        `rules` say which game's champion is meant. Any other network must have them.
        """
        if os.fspath(source).lower().endswith((".crown", ".safetensors")) and not os.path.isdir(source):
            native = _native.Network.load(source)
            return cls._of(_native.Player.of(native, rules or native.rules()).network())
        return cls._of(_native.Player.parse_all([os.fspath(source)], rules)[0].network())

    @property
    def rules(self) -> str:
        """The game that it plays."""
        return self._native.rules()

    def with_rules(self, rules: str) -> Self:
        """The same weights, as a network for another game."""
        return self._of(self._native.with_rules(rules), self._tying)

    @property
    def weights(self) -> Weights:
        """A copy of its weights. Those of a trained network's patterns are not among them."""
        weights = self._native.weights()
        return weights if self._tying is None else weights[self._tying.free]

    @property
    def is_tied(self) -> bool:
        return self._tying is not None

    def with_weights(self, weights: ArrayLike) -> Self:
        """A network of the same shape with other weights."""
        return self._of(self._native.with_weights(self._all_weights(weights, 1)), self._tying)

    def tied(self) -> Self:
        """This network with the two colours' weights tied, so that `weights` has half as many.

        A piece is then worth as much to its owner as it costs the other side. Weights that differed become
        their mean. Evolution by whole games learns much faster this way.
        """
        mirror = self._native.mirror()
        if mirror is None:
            raise ValueError(
                f"{self} cannot be tied: that needs piece-square or n-tuple inputs, and one hidden layer at most"
            )
        twins = np.array([twin for twin, _ in mirror], np.intp)
        signs = np.array([sign for _, sign in mirror], np.float32)
        places = np.arange(len(twins))
        weights = self._native.weights()
        # A weight that must be its own opposite is 0.
        is_zero = (twins == places) & (signs < 0)
        free = np.flatnonzero((places <= twins) & ~is_zero)
        sources = np.searchsorted(free, np.minimum(places, twins)).clip(max=len(free) - 1)
        tying = Tying(free, sources, np.where(twins < places, signs, ~is_zero).astype(np.float32))
        return self._of(self._native, tying).with_weights((weights + signs * weights[twins])[free] / 2)

    def output(self, position: Position | str) -> float:
        """Its bare output for the side to move, with no search: in men, or from -1 to 1 for the papers' networks."""
        return self._native.output(
            (position if isinstance(position, Position) else Position(position, self.rules))._native
        )

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Writes a `.crown`, `.safetensors` or `.onnx` file, as the extension says.

        A file that holds anything else, such as another network, raises `FileExistsError` unless `force` is set.
        """
        self._native.export(path, force)

    def _all_weights(self, weights: ArrayLike, dimensions: int) -> Weights:
        """Checks one vector of weights, or a row of them for each member, and unties them."""
        count = len(self.weights)
        shape = f"({count},)" if dimensions == 1 else f"(members, {count})"
        wanted = f"weights for {self} must have the shape {shape}"
        try:
            array = np.asarray(weights)
        except ValueError as error:
            raise ValueError(f"{wanted}, and these rows differ in length") from error
        if array.dtype.kind not in "biuf":
            raise TypeError(f"weights must be real numbers, not {array.dtype}")
        if array.ndim != dimensions or array.shape[-1] != count:
            raise ValueError(f"{wanted}, not {array.shape}")
        # NaN fails every comparison.
        is_sound = np.abs(array) <= np.float32(LARGEST_WEIGHT)
        if not is_sound.all():
            place = np.argwhere(~is_sound)[0].tolist()
            raise ValueError(
                f"weights{place} is {array[tuple(place)]}; each must be a number within ±{LARGEST_WEIGHT:.0f}"
            )
        singles = np.require(array, np.float32, ["C", "A"])
        return singles if self._tying is None else singles.take(self._tying.sources, -1) * self._tying.signs

    def __repr__(self) -> str:
        return self._native.describe() + (".tied()" if self.is_tied else "")

    def __getstate__(self) -> tuple[bytes, Tying | None]:
        return self._native.to_bytes(), self._tying

    def __setstate__(self, state: tuple[bytes, Tying | None]) -> None:
        self._native = _native.Network(state[0])
        self._tying = state[1]
