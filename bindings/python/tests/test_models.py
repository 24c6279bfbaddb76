"""Models, ratings and the details of a tournament."""

import os
import signal
import threading

import crownhead
import numpy as np
import pytest
from crownhead import Model, Network, Position


def twins(seed, rules="english"):
    """A network, and a function with the same scores."""
    plain = Network(rules=rules)
    weights = (plain.weights + np.random.default_rng(seed).normal(0, 0.2, 129)).astype("f4")
    return plain.with_weights(weights), lambda features: features @ weights[:128] + weights[128]


def test_features_are_as_documented():
    black, white = "B:W18,K26:B14,K3", "W:W18,K26:B14,K3"
    assert np.flatnonzero(Position(black).features()).tolist() == [13, 32 + 2, 64 + 17, 96 + 25]
    rows = crownhead.features([black, Position(white)])
    assert (rows.shape, rows.dtype, crownhead.features([]).shape) == ((2, 128), np.float32, (0, 128))
    assert np.flatnonzero(rows[1]).tolist() == [14, 32 + 6, 64 + 18, 96 + 29]


@pytest.mark.parametrize("rules", crownhead.RULES)
def test_a_population_of_models_plays_as_its_networks_do(rules):
    networks, functions = zip(*(twins(seed, rules) for seed in range(5)), strict=True)
    expected = crownhead.evaluate(networks, games=6, depth=3, seed=1, details=True)
    models = [
        Model(function, rules=rules, min_batch=1000 * (at % 2)) for at, function in enumerate(functions)
    ]
    for members in [models, [*models[:2], *networks[2:]]]:
        found = crownhead.evaluate(members, games=6, depth=3, seed=1, details=True)
        np.testing.assert_equal(vars(found), vars(expected))


def test_a_model_searches_and_plays_matches_as_its_network_does():
    network, function = twins(1)
    game = crownhead.Game(moves=["11-15", "23-19"])
    for model in [Model(function), Model(function, pad=True)]:
        assert crownhead.best_move(game, model, depth=6) == crownhead.best_move(game, network, depth=6)
        found, expected = (crownhead.search(game, one, depth=5, lines=3) for one in (model, network))
        assert [(one.score, one.line) for one in found] == [
            (pytest.approx(one.score, abs=2e-4), one.line) for one in expected
        ]
        played, expected = (crownhead.match(one, "material", games=20, depth=3) for one in (model, network))
        assert [one.moves for one in played.games] == [one.moves for one in expected.games]
    with pytest.raises(ValueError, match="searches to a depth"):
        crownhead.match(Model(function), "material", nodes=100)
    with pytest.raises(ValueError, match="plays russian, not english"):
        crownhead.best_move(game, Model(function, rules="russian"))


def test_batches_are_large_and_come_on_the_callers_thread():
    _, function = twins(1)
    sizes, threads = [], set()

    def counted(features):
        sizes.append(len(features))
        threads.add(threading.get_ident())
        return function(features)

    crownhead.match(Model(counted, pad=True), "material", games=1000, depth=2)
    assert threads == {threading.get_ident()}
    assert np.mean(sizes) > 200
    assert all(size & (size - 1) == 0 for size in sizes)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda features: 1 / 0, ZeroDivisionError, "division"),
        (lambda features: features, ValueError, r"must return \d+ scores"),
        (lambda features: None, ValueError, "not None"),
        (lambda features: ["good"] * len(features), TypeError, "cannot read"),
        (lambda features: features[:, 0] * np.nan, ValueError, "NaN"),
    ],
)
def test_a_bad_function_raises(function, error, message):
    model = Model(function)
    for call in [
        lambda: crownhead.best_move(Position(), model, depth=30),
        lambda: crownhead.evaluate([model, model], games=3000, depth=6),
        lambda: crownhead.self_play(model, 100),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_ctrl_c_interrupts_a_model():
    model = Model(twins(1)[1])
    for call in [
        lambda: crownhead.best_move(Position(), model, depth=30),
        lambda: crownhead.match(model, model, games=2000, depth=12),
    ]:
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            call()


def test_ratings_are_on_the_scale_of_runs():
    assert (material := crownhead.rating("material", games=200)).low < 0 < material.high
    network, function = twins(1)
    assert crownhead.rating(Model(function), games=40) == crownhead.rating(network, games=40)
    assert crownhead.rating("champion", games=100).low > 650
    assert crownhead.rating(lambda game: game.legal_moves()[0], games=16).elo < -200


def test_details_add_up():
    members = [Network.load("champion"), Network(), Network().with_weights(-Network().weights)]
    found = crownhead.evaluate(members, against="material", games=20, seed=1, details=True)
    assert (
        found.fitness.tolist() == crownhead.evaluate(members, against="material", games=20, seed=1).tolist()
    )
    assert (found.wins + found.draws + found.losses).tolist() == [20] * 3
    np.testing.assert_allclose(found.fitness, (found.wins + found.draws / 2) / 20)
    assert 12 >= found.captures[0] > 2 * found.captures[2]
    assert found.kings[0] > found.kings[2]
    assert found.length.min() > 20
