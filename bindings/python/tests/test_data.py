"""Self-play's positions, weights that come back from safetensors, and TensorBoard's events."""

import subprocess
from pathlib import Path

import crownhead
import numpy as np
import pytest
from crownhead import Network, Position
from safetensors.numpy import load_file, save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def command(*words):
    subprocess.run(["crownhead", *words], check=True, capture_output=True)


def position_of(features, is_black):
    sides = {True: [], False: []}
    for plane, square in zip(*np.divmod(np.flatnonzero(features), 32), strict=True):
        sides[is_black == (plane < 2)].append(
            "K" * (plane % 2) + str(square + 1 if is_black else 32 - square)
        )
    return Position(f"{'B' if is_black else 'W'}:W{','.join(sides[False])}:B{','.join(sides[True])}")


def test_self_play_gives_legal_games_with_the_searchs_scores():
    data = crownhead.self_play("champion", 6, depth=2, exploration=0.2, seed=3)
    positions = list(map(position_of, data["features"], data["black"].tolist()))
    assert np.unique(data["games"]).tolist() == list(range(6))
    random_moves = 0
    for row in np.flatnonzero(np.diff(data["games"]) == 0):
        position, ends = positions[row], data["moves"][row].tolist()
        moves = [move for move in position.legal_moves() if [move.from_square, move.to_square] == ends]
        assert positions[row + 1] in map(position.after, moves)
        assert data["quiet"][row] == (not moves[0].captured)
        assert (data["results"][row + 1], data["plies"][row + 1]) == (
            -data["results"][row],
            data["plies"][row] + 1,
        )
        # Without kings there are no repetitions, which a bare position knows nothing of.
        if len(position.legal_moves()) > 1 and all(piece.islower() for piece in position.pieces.values()):
            [best] = crownhead.search(position, depth=2)
            assert data["scores"][row] == pytest.approx(best.score, abs=1e-3)
            random_moves += best.move not in moves
    assert random_moves > 5
    assert np.abs(data["targets"]).max() <= 1
    assert np.corrcoef(data["targets"], data["results"])[0, 1] > 0.4


def test_the_file_has_the_same_positions_on_any_threads_and_replaces_nothing():
    expected = crownhead.self_play("material", 9000, seed=1, rules="czech")
    mapped = crownhead.self_play("material", 9000, seed=1, rules="czech", out="a.safetensors", threads=1)
    command("self-play", "material", "--games", "9000", "--rules", "czech", "-o", "b.safetensors")
    for found in [mapped, load_file("b.safetensors")]:
        assert found.keys() == expected.keys()
        assert all(np.array_equal(found[name], column) for name, column in expected.items())
    with pytest.raises(FileExistsError):
        crownhead.self_play("material", 1, out="a.safetensors")
    with pytest.raises(ValueError, match="needs a network"):
        crownhead.self_play("random", 1, out="c.safetensors")
    assert sorted(path.name for path in Path().glob("*.*")) == ["a.safetensors", "b.safetensors"]


def test_weights_that_were_trained_elsewhere_come_back():
    random = np.random.default_rng(1)
    shapes = {"0.weight": (1, 128, 8), "0.bias": (1, 8), "1.weight": (1, 8, 1), "1.bias": (1, 1)}
    tensors = {f"layers.{name}": random.normal(0.05, 0.1, shape) for name, shape in shapes.items()}
    save_file(tensors, "own.safetensors")
    first, biases, second, bias = (tensor[0] for tensor in tensors.values())
    expected = np.clip(Position().features() @ first + biases, 0, 1) ** 2 @ second + bias
    assert Network.load("own.safetensors").output(Position()) == pytest.approx(expected[0], abs=0.01)
    command("export", "own.safetensors", "-o", "own.onnx")

    for change, message in [
        ({"layers.1.weight": np.zeros((1, 9, 1))}, r"must have the shape \[1, 8, units\]"),
        ({"layers.0.bias": np.full((1, 8), np.nan)}, "not a number"),
        ({"norm.scale": np.ones(8)}, "no network has a tensor `norm.scale`"),
    ]:
        save_file(tensors | change, "bad.safetensors")
        with pytest.raises(ValueError, match=message):
            Network.load("bad.safetensors")


def curve(folder, tag):
    return [(event.step, event.value) for event in EventAccumulator(str(folder)).Reload().Scalars(tag)]


def test_tensorboard_reads_a_history_that_a_resumed_run_goes_on_with():
    tiny = [f"--set={key}" for key in ["hidden=8", "patterns=0", "games=64", "games_growth=0"]]
    command("train", *tiny, "--generations", "2", "--out", "run", "--tensorboard", "logs")
    [events] = Path("logs/run").iterdir()
    with events.open("ab") as file:
        file.write(b"\x20\0\0 a record that a crash cut short")
    command("resume", "run", "--generations", "3")
    command("resume", "run", "--generations", "4", "--tensorboard", "logs")
    run = crownhead.train(
        "run", generations=5, tensorboard="logs", hidden=8, patterns=0, games=64, games_growth=0
    )
    assert curve("logs/run", "training/loss") == [
        (row["generation"], pytest.approx(row["loss"])) for row in run.history
    ]
    assert curve("logs/run", "strength/elo")[-1] == (5, pytest.approx(run.history[-1]["elo"]))

    command(
        "sweep",
        *tiny,
        "--seeds",
        "2",
        "--generations",
        "1",
        "--games",
        "2",
        "--out",
        "grid",
        "--tensorboard",
        "grids",
    )
    assert [curve(folder, "work/games") for folder in Path("grids").iterdir()] == [[(1, 64)]] * 2
