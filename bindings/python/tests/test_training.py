import os
import pickle
import random
import signal
import subprocess
import sys
from pathlib import Path

import cma
import crownhead
import numpy as np
import pytest
from crownhead import Run, RunError

SMALL = {"seed": 1, "rating_share": 0}
SMALL_ES = {"hidden": 4, "rounds": 1, "population": 16, **SMALL}


class Climber:
    """Draws from a generator of its own, and from both global ones."""

    def __init__(self, network, seed=1):
        self.parent, self.random, self.told = network.weights, np.random.default_rng(seed), 0

    def ask(self):
        shape = 4, len(self.parent)
        return self.parent + self.random.normal(0, 0.1, shape) * np.random.rand(*shape) * random.random()

    def tell(self, candidates, values):
        self.parent, self.told = candidates[np.argmin(values)], self.told + 1


class SavedClimber(Climber):
    def save_state(self):
        return pickle.dumps((self.parent, self.random))

    def load_state(self, state):
        self.parent, self.random = pickle.loads(state)


def cma_es(network):
    return cma.CMAEvolutionStrategy(network.weights, 0.05, {"popsize": 6, "verbose": -9})


@pytest.fixture
def train(network):
    def train(out, optimizer, generations, **more):
        return crownhead.train(
            out, optimizer, network=network, generations=generations, **(SMALL | {"games": 2} | more)
        )

    return train


def saved(folder, generation=4):
    return [
        (Path(folder) / name).read_bytes() for name in (f"checkpoints/{generation:08}.ckpt", "tells.jsonl")
    ]


def test_a_preset_trains_as_the_command_does():
    seen = []
    run = crownhead.train(
        "ours", "es", callback=lambda now: seen.append(now.row) or now.generation == 2, **SMALL_ES
    )
    assert run.history == seen and [row["generation"] for row in seen] == [1, 2]
    crownhead.train("ours", generations=3)
    crownhead.train("fork", fork="ours@1", generations=3)
    options = [f"--set={key}={value}" for key, value in SMALL_ES.items()]
    subprocess.run(
        [
            sys.executable,
            "-m",
            "crownhead",
            "train",
            "--config=es",
            "--out=theirs",
            "--generations=3",
            *options,
        ],
        check=True,
    )
    assert (
        len({Path(folder, "checkpoints/00000003.ckpt").read_bytes() for folder in ("ours", "fork", "theirs")})
        == 1
    )
    assert (run.saved_generations, run.config["hidden"], Run("ours@2").generation) == ([0, 1, 2, 3], [4], 2)
    with pytest.raises(RunError, match="other settings"):
        crownhead.train("ours", hidden=8)


@pytest.mark.parametrize("make", [Climber, SavedClimber, cma_es])
def test_resuming_and_forking_are_exact(train, network, make):
    train("whole", make(network), 4)
    train("parts", make(network), 1, threads=1)
    same = make(network)
    train("parts", same, 2)
    train("parts", same, 4, threads=3)
    train("fork", make(network), 4, fork="whole@2")
    assert saved("whole") == saved("parts") == saved("fork")


def test_an_optimizer_that_saves_itself_is_not_told_again(train, network):
    train("run", SavedClimber(network, seed=None), 3)
    train("run", resumed := SavedClimber(network, seed=None), 4)
    assert resumed.told == 1


def test_an_optimizer_that_would_change_the_run_is_refused(train, network):
    train("run", used := Climber(network), 2)
    with pytest.raises(RunError, match="other weights in generation 1"):
        train("run", Climber(network, seed=2), 3)
    with pytest.raises(RunError, match="used in another run"):
        train("other", used, 3)
    with pytest.raises(RunError, match="depth=2"):
        train("run", Climber(network), 3, depth=3)
    with pytest.raises(RunError, match="only that program"):
        crownhead.train("run", generations=3)
    assert Run("run").generation == 2


def test_the_same_object_goes_on_after_an_exception(train, network):
    calls = iter(range(9))

    def fitness(weights, seed):
        if next(calls) == 2:
            raise KeyboardInterrupt
        return crownhead.evaluate(weights, network, games=2, seed=seed)

    train("whole", Climber(network), 4)
    with pytest.raises(KeyboardInterrupt):
        train("run", climber := Climber(network), 4, fitness=fitness)
    assert Run("run").generation == 2
    train("run", climber, 4, fitness=fitness)
    assert saved("run") == saved("whole")


@pytest.mark.parametrize("is_same_object", [False, True])
def test_a_generation_that_was_told_but_not_saved_is_made_again(train, network, is_same_object):
    train("run", climber := Climber(network), 4)
    whole = saved("run")
    os.remove("run/checkpoints/00000004.ckpt")
    train("run", climber if is_same_object else Climber(network), 4)
    assert saved("run") == whole


def test_the_tells_survive_an_editor_but_not_an_edit(train, network):
    tells = train("run", Climber(network), 2).path / "tells.jsonl"
    tells.write_bytes(b"\xef\xbb\xbf" + tells.read_bytes().replace(b"\n", b"\r\n\r\n").strip())
    train("run", Climber(network), 3)
    train("run", Climber(network), 4)
    tells.write_bytes(tells.read_bytes().replace(b'"seed":', b'"seed":1', 1))
    with pytest.raises(RunError, match="not what the run had written"):
        train("run", Climber(network), 5)


def test_an_optimizers_run_is_rated_and_recorded(train, network):
    state, optimizer = random.getstate(), cma_es(network)
    run = train("run", optimizer, 2, members=3, rating_share=0.1, rating_depth=1)
    assert random.getstate() == state
    assert np.array_equal(run.leader.tied().weights, optimizer.mean.astype(np.float32))
    assert run.rating.low < run.rating.elo and [row["games"] for row in run.history] == [0, 6, 12]
    fitness = [row["fitness"] for row in run.member_history if row["generation"] == 2]
    assert fitness[0] is None and fitness[1] == run.diversity_history[-1]["fitness_max"] >= fitness[3]
    assert np.array_equal(crownhead.Network.load("run@2:3").weights, run.checkpoint(2).members[2].weights)


@pytest.mark.parametrize(
    "options",
    [{"bounds": [-0.5, 0.5]}, {"scaling_of_variables": [10] * 64}, {"fixed_variables": {0: 0.25}}],
)
@pytest.mark.filterwarnings("ignore:genotype-phenotype")
def test_pycmas_leader_is_the_centre_of_its_candidates(train, network, options):
    start = network.weights.clip(-0.49, 0.49)
    optimizer = cma.CMAEvolutionStrategy(start, 0.01, {"popsize": 6, "verbose": -9} | options)
    leader = train("run", optimizer, 2).leader.tied().weights
    assert np.array_equal(leader, optimizer.result.xfavorite.astype(np.float32))
    assert not np.array_equal(leader, optimizer.mean.astype(np.float32))


def test_the_nodes_of_an_opponent_with_a_level_are_counted(train, network):
    def nodes(folder, opponent):
        def fitness(weights, seed):
            return crownhead.evaluate(weights, network, against=opponent, games=2, depth=1, seed=seed)

        return train(folder, Climber(network), 1, fitness=fitness, rating_depth=1).history[-1]["nodes"]

    assert nodes("deep", "champion,level=7") > 10 * nodes("none", "random") > 0


@pytest.mark.parametrize(
    ("values", "reason"), [([1, 2], "each of 4 candidates"), ([0, np.nan, 0, 0], "nan for candidate 1")]
)
def test_a_bad_fitness_is_refused(train, network, values, reason):
    with pytest.raises(ValueError, match=reason):
        train("run", Climber(network), 1, fitness=lambda weights, seed: values)


@pytest.mark.parametrize(("maximize", "sign"), [(False, 1), (True, -1)])
def test_the_sign_of_what_is_told(train, network, maximize, sign):
    train(
        "run", climber := Climber(network), 10, maximize=maximize, fitness=lambda weights, seed: weights[:, 0]
    )
    assert sign * (climber.parent[0] - network.weights[0]) > 0


ENDLESS = [
    "best_move(Game(), depth=60)",
    "search(Game(), seconds=1e6)",
    "match('champion', 'material', depth=40, games=100_000)",
    "evaluate([Network(), Network()], depth=40)",
    "train('run', 'blondie24', depth=12)",
]


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_ends_a_call_that_would_not_end(call):
    # The thread that sends the signal can run only if the call has let go of the GIL.
    script = f"""
import signal, sys, threading
from crownhead import *
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
{call}
"""
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False
    )
    assert (ended.returncode, ended.stderr.split()[-1]) == (-signal.SIGINT, "KeyboardInterrupt")
