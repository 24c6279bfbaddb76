import json
import subprocess
import sysconfig
from pathlib import Path

import crownhead
import numpy as np
import pytest
from crownhead import Game, Network, evaluate

PROGRAM = Path(sysconfig.get_path("scripts"), "crownhead")


def command(*arguments):
    return json.loads(subprocess.run([PROGRAM, *arguments, "--json"], capture_output=True, check=True).stdout)


def test_a_search_agrees_with_the_command():
    expected = command("analyze", "champion", "--depth", "6")
    best, second = crownhead.search(Game(), depth=6, lines=2)
    assert (best.move, best.score, best.depth) == (
        expected["best_move"],
        pytest.approx(expected["score"], abs=0.005),
        6,
    )
    assert best.move == crownhead.best_move(Game(), depth=6) != second.move
    assert Game(moves=best.line).moves[0] == best.move
    assert crownhead.search("B:W18:B14", "material", nodes=100)[0].plies_to_end == 1


def test_a_match_agrees_with_the_command():
    expected = command("match", "evolved", "material,depth=3", "--games", "20", "--depth", "2", "--seed", "5")
    result = crownhead.match(Network.load("evolved"), "material,depth=3", games=19, depth=2, seed=5)
    assert [result.wins, result.draws, result.losses] == [
        expected[key] for key in ("wins", "draws", "losses")
    ]
    assert result.elo_low == pytest.approx(expected["elo_low"], abs=0.1)
    assert (
        sum(game.winner is not None and game.tags[game.winner.title()] == "network" for game in result.games)
        == result.wins
    )


def test_a_function_can_play():
    def material(game):
        return crownhead.best_move(game, "material", depth=2)

    result = crownhead.match(material, "material", openings=[Game(moves="11-15 23-19")], depth=2)
    assert result.games[0].moves == result.games[1].moves
    with pytest.raises(crownhead.IllegalMoveError, match="1-2 is not legal"):
        crownhead.match(lambda game: "1-2", "random")
    with pytest.raises(ZeroDivisionError):
        crownhead.match("random", lambda game: 1 / 0)


def test_a_network_is_its_weights():
    network = Network(hidden=8, buckets=[10], seed=3)
    assert network.weights.shape == (2 * (128 + 129 * 8 + 9),)
    network.with_weights(2 * network.weights).save("twice.crown")
    assert np.array_equal(Network.load("twice.crown").weights, 2 * network.weights)
    assert not np.array_equal(Network(hidden=8, buckets=[10], seed=4).weights, network.weights)


def test_saving_replaces_another_network_only_by_force():
    first, second = Network(hidden=2, seed=1), Network(hidden=2, seed=2)
    first.save("one.crown")
    first.save("one.crown")
    with pytest.raises(FileExistsError, match="one.crown.*force=True"):
        second.save("one.crown")
    assert np.array_equal(Network.load("one.crown").weights, first.weights)
    second.save("one.crown", force=True)
    assert np.array_equal(Network.load("one.crown").weights, second.weights)


@pytest.mark.parametrize("shape", [{}, {"hidden": 3, "buckets": 8}, {"architecture": "n-tuple"}])
def test_a_tied_network_scores_a_board_oppositely_for_the_two_sides(shape):
    tied = Network(**shape).tied()
    weights = np.random.default_rng(1).normal(0, 0.2, len(tied.weights)).astype(np.float32)
    network = tied.with_weights(weights)
    assert (
        np.array_equal(network.tied().weights, weights)
        and len(weights) <= len(Network(**shape).weights) // 2 + 1
    )
    black, white = (network.output(f"{turn}:W18,K26,30:B14,K3,9") for turn in "BW")
    assert abs(black) > 0.01 and black == pytest.approx(-white, abs=0.005)


def test_fitness_depends_on_the_seed_alone(network, mutants):
    fitness = evaluate(mutants, network, seed=1, threads=1)
    assert np.array_equal(fitness, evaluate(np.asfortranarray(mutants), network, seed=1, threads=3))
    assert np.array_equal(fitness, evaluate([network.with_weights(row) for row in mutants], seed=1))
    assert not np.array_equal(fitness, evaluate(mutants, network, seed=2))


@pytest.mark.parametrize(
    "how", [{}, {"against": ["material", "random"]}, {"pairs": [(0, 1), (2, 1)]}, {"stall_plies": None}]
)
def test_a_member_that_gives_its_pieces_away_is_the_least_fit(network, how):
    fitness = evaluate([network.weights, -network.weights, network.weights], network, seed=1, **how)
    assert fitness[1] < 0.2 and min(fitness[0], fitness[2]) > 0.4


@pytest.mark.parametrize(
    ("call", "error", "reason"),
    [
        (lambda n, m: evaluate(m[:, 1:], n), ValueError, r"shape \(members, 64\), not \(7, 63\)"),
        (lambda n, m: evaluate(m[0], n), ValueError, r"not \(64,\)"),
        (lambda n, m: evaluate([m[0], m[1, 1:]], n), ValueError, "differ in length"),
        (lambda n, m: evaluate(np.where(m == m[2, 5], np.nan, m), n), ValueError, r"weights\[2, 5\] is nan"),
        (lambda n, m: evaluate(m * 1e300, n), ValueError, "within"),
        (lambda n, m: evaluate(m * 1j, n), TypeError, "real numbers"),
        (lambda n, m: evaluate(m), TypeError, "give the Network"),
        (lambda n, m: evaluate([], n), ValueError, "needs two members"),
        (lambda n, m: evaluate(m, n, pairs=[(0, 7)]), ValueError, "from 0 to 6"),
        (lambda n, m: evaluate(m, n, pairs=[(0, 1)]), ValueError, "row 2 is in none"),
        (lambda n, m: evaluate(m, n, games=10**7), ValueError, "the limit"),
        (lambda n, m: evaluate(m, n, depth=2, nodes=9), ValueError, "one limit"),
        (lambda n, m: evaluate(m, n, against="materiel"), ValueError, "Did you mean `material`"),
        (lambda n, m: evaluate(m, n, against="champion,hash=64x"), ValueError, "bad option `hash`"),
        (lambda n, m: n.with_weights(m), ValueError, r"shape \(64,\), not \(7, 64\)"),
        (lambda n, m: n.save("network.txt"), ValueError, "must end in"),
        (lambda n, m: Network(hiden=4), ValueError, "hidden"),
        (lambda n, m: Network.load("none.crown"), FileNotFoundError, "none.crown"),
        (lambda n, m: Network.load("blondie24").tied(), ValueError, "cannot be tied"),
        (lambda n, m: crownhead.best_move("B:W33:B1"), ValueError, "33"),
        (lambda n, m: crownhead.best_move(Game(), depth=0), ValueError, "from 1 to 64"),
        (lambda n, m: crownhead.best_move(Game(), seconds=float("nan")), ValueError, "above 0"),
        (lambda n, m: crownhead.search(Game(), "random"), ValueError, "does not search"),
        (lambda n, m: crownhead.match(n, m), TypeError, "a player is"),
    ],
)
def test_bad_input_raises_a_clear_exception(network, mutants, call, error, reason):
    with pytest.raises(error, match=reason):
        call(network, mutants)


def test_the_package_has_the_commands_version():
    assert subprocess.check_output([PROGRAM, "--version"], text=True).split() == [
        "crownhead",
        crownhead.__version__,
    ]
