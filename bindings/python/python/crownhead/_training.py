"""Training a run."""

import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from . import _native
from ._arguments import StrPath, assignments, duration, thread_count, whole
from ._ask_tell import AskTell, FitnessFunction
from ._networks import Network
from ._optimizers import Optimizer
from ._runs import Checkpoint, Run


class Recipe(NamedTuple):
    is_ask_tell: bool
    source: StrPath | None
    settings: list[str]
    network: _native.Network | None
    fork: StrPath | None


def train(
    out: StrPath,
    strategy: StrPath | Optimizer | None = None,
    *,
    network: Network | None = None,
    fork: StrPath | None = None,
    generations: int | None = None,
    seconds: float | None = None,
    callback: Callable[[Checkpoint], object] | None = None,
    fitness: FitnessFunction | None = None,
    tensorboard: StrPath | None = None,
    threads: int | None = None,
    **settings: object,
) -> Run:
    """Trains the run in the folder `out`. If the folder holds it already, it goes on from where it stopped.

    `strategy` is a preset's name or a config file, by default `memetic`, and `settings` are config keys such as
    `rules`, `seed` and `hidden`. A new run starts from `network` if there is one, or with `fork` from another run's
    `DIR` or `DIR@GEN`.

    `strategy` may also be an object with `ask` and `tell`, whose candidates are weights for `network`. It is
    told minus their fitness, or with `maximize=True` the fitness itself. That comes from `evaluate`, with the
    settings `games`, `depth` and `stall_plies`, or from your own `fitness(weights, seed)`.

    It stops at generation `generations` in all, after `seconds` more of training, or when `callback` returns
    `True`. That is called with each generation once it is saved. `tensorboard` is a folder for its curves.
    """
    last = None if generations is None else whole("generations", generations, 0, 10**12)
    seconds = None if seconds is None else duration(seconds)
    if network is not None and not isinstance(network, Network):
        raise TypeError(f"network must be a Network, not {type(network).__name__}")
    native = None if network is None else network._native
    ask_tell = None
    if isinstance(strategy, Optimizer):
        if network is None:
            raise TypeError("give the `network` whose weights the optimizer's candidates are")
        _check_for_optimizer(out, fork, settings)
        ask_tell = AskTell(strategy, network, fitness, threads)
        own = {"optimizer": type(strategy).__name__, "tied": network.is_tied}
        recipe = Recipe(True, None, assignments(settings | own), native, fork)
    elif not (strategy is None or isinstance(strategy, str) or hasattr(strategy, "__fspath__")):
        raise TypeError(f"a strategy is a preset, a file, or an object with ask and tell, not {strategy!r}")
    elif fitness is not None:
        raise ValueError("`fitness` needs a strategy with ask and tell")
    elif fork is not None and (strategy is not None or network is not None):
        raise ValueError("a fork has its source's strategy and networks, so give only the settings to change")
    else:
        recipe = Recipe(False, strategy, assignments(settings), native, fork)

    # A callback may change the working directory.
    folder = Path(out).absolute()
    with contextlib.closing(_native.Trainer(folder, recipe, thread_count(threads))) as trainer:
        if ask_tell is not None:
            ask_tell.open(folder, _newest(trainer), None if fork is None else _native.Folder(fork).path())
        if tensorboard is not None:
            trainer.log_to_tensorboard(Path(tensorboard).absolute())
        trainer.set_goal(last, seconds)
        while not trainer.is_finished():
            trainer.step(None if ask_tell is None else ask_tell.make)
            answer = None if callback is None else callback(_newest(trainer))
            # Any other value may be what a logging function happens to return.
            if answer is True or answer is np.True_:
                break
        trainer.finish()
    return Run(folder)


def _newest(trainer: _native.Trainer) -> Checkpoint:
    return Checkpoint(trainer.checkpoint(), json.loads(trainer.last_row()), is_training=True)


def _check_for_optimizer(out: StrPath, fork: StrPath | None, settings: dict[str, object]) -> None:
    if settings.get("islands", 1) != 1:
        raise ValueError("an optimizer has one population, so `islands` must be 1")
    for path in [out] if fork is None else [out, fork]:
        if _native.Folder(path).generations() and (name := Run(path).config["strategy"]) != _native.ASK_TELL:
            raise _native.RunError(
                f"{path} is a run of the strategy `{name}`, which an optimizer cannot go on with"
            )
