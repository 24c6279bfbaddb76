"""The positions of a player's games against itself, as data to learn from."""

import json
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import StrPath, limits, seed_or_fresh, thread_count, whole
from ._players import Player, line_up

Columns: TypeAlias = dict[str, NDArray[Any]]

TYPES = {"U8": "u1", "I8": "i1", "BOOL": "?", "I32": "<i4", "F32": "<f4"}

MOST_GAMES = 2**31 - 1
MOST_GAMES_IN_MEMORY = 500_000


def self_play(
    player: Player = "champion",
    games: int = 1000,
    *,
    depth: int = _native.SELF_PLAY_DEPTH,
    exploration: float = _native.SELF_PLAY_EXPLORATION,
    seed: int | None = None,
    out: StrPath | None = None,
    force: bool = False,
    threads: int | None = None,
    rules: str | None = None,
) -> Columns:
    """Plays `games` from random openings on all cores, and returns arrays with a row for each position.

    They are `features`, `scores`, `targets`, `results`, `moves`, `games`, `plies`, `quiet` and `black`. Figures are
    for the side to move. A move is random with the chance `exploration`.

    A game takes about 10 KB. With `out` the positions stream into that safetensors file in bounded memory, and the
    arrays read from it. A file that is in the way raises `FileExistsError` unless `force` is set.
    """
    limit = limits(depth, None, None, _native.SELF_PLAY_DEPTH)
    [entrant] = line_up([player], rules, limit).entrants
    if not 0 <= exploration <= 1:
        raise ValueError(f"exploration must be from 0 to 1, not {exploration}")
    games = whole("games", games, 1, MOST_GAMES)
    settings = (games, depth, float(exploration), seed_or_fresh(seed))
    if out is not None:
        _native.save_self_play(entrant, settings, out, force, thread_count(threads))
        return _mapped(out)
    if games > MOST_GAMES_IN_MEMORY:
        raise ValueError(f"more than {MOST_GAMES_IN_MEMORY} games need a file, as in out='games.safetensors'")
    columns = _native.self_play(entrant, settings, thread_count(threads))
    return {name: data.view(TYPES[kind]).reshape(-1, *shape) for name, kind, shape, data in columns}


def _mapped(path: StrPath) -> Columns:
    file = np.memmap(path, mode="r")
    start = 8 + int(file[:8].view("<u8")[0])
    tensors = json.loads(file[8:start].tobytes())
    del tensors["__metadata__"]
    return {
        name: file[start:][slice(*tensor["data_offsets"])]
        .view(TYPES[tensor["dtype"]])
        .reshape(tensor["shape"])
        for name, tensor in tensors.items()
    }
