"""The games other than English checkers."""

import pickle

import crownhead
import numpy as np
import pytest
from crownhead import Game, Network, Position


@pytest.mark.parametrize("rules", crownhead.RULES)
def test_a_game_keeps_its_rules_through_play_pdn_and_pickling(rules):
    result = crownhead.match("champion", "random", games=2, depth=2, rules=rules)
    assert result.wins == 2
    for game, winner in zip(result.games, ["black", "white"], strict=True):
        again = Game.from_pdn(game.pdn())
        assert (again.rules, again.moves, again.winner) == (rules, game.moves, winner)
        assert (game.result == "1-0") == (winner == Position(rules=rules).turn)
        assert pickle.loads(pickle.dumps(game.position)) == game.position


def test_squares_have_each_games_labels():
    position = Position("W:WKa1:Bf6", rules="russian")
    assert sorted(position.legal_moves()) == ["a1:g7", "a1:h8"]
    assert {position.labels[square] for square in position.pieces} == {"a1", "f6"}
    assert str(position).splitlines()[7].startswith("a1W")
    assert Position(rules="spanish").pieces[1] == "w"
    assert crownhead.best_move("W:W21:B18", rules="italian").captured == (18,)


def test_networks_and_runs_know_their_rules(tmp_path):
    network = Network(rules="czech").tied()
    fitness = crownhead.evaluate(np.stack([network.weights, -network.weights]), network, against="material")
    assert fitness[0] > fitness[1]
    run = crownhead.train(tmp_path / "run", rules="pool", generations=1, games=64, patterns=0, rating_depth=1)
    assert (
        run.champion.rules == crownhead.match("greedy", run.path, games=2, depth=1).games[0].rules == "pool"
    )
    assert Network.load("champion", "italian").with_rules("spanish").rules == "spanish"


@pytest.mark.parametrize(
    "mixed",
    [
        lambda: crownhead.match("evolved", "russian-champion"),
        lambda: crownhead.match("russian-champion", "random", openings=[Game()]),
        lambda: crownhead.best_move(Game(rules="russian"), Network()),
        lambda: crownhead.evaluate([Network(), Network(rules="russian")]),
        lambda: crownhead.evaluate([Network(rules="russian")], against="evolved"),
        lambda: Network().output(Position(rules="russian")),
        lambda: Game(Position(), rules="russian"),
    ],
)
def test_mixing_rules_is_refused_by_name(mixed):
    with pytest.raises(ValueError, match=r"is for (english|russian) rules, and the rules in use are"):
        mixed()


def test_ambiguous_pdn_asks_for_the_rules():
    with pytest.raises(ValueError, match="say which with `rules`"):
        Game.from_pdn("1. c3-d4 *")
    assert Game.from_pdn("1. c3-d4 *", "czech").rules == "czech"
