//! Searches, matches and tournaments.

use std::sync::Arc;
use std::time::Duration;

use crownhead::arena::{BalancedOpenings, Tally};
use crownhead::checkers::{Checkers, Move, Rules};
use crownhead::game::{self, Clock, Forfeit, Referee, Side};
use crownhead::players::{Contestant, FitnessTournament, Opponents};
use crownhead::search::Limit;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::{self, invalid};
use crate::games::{Game, MoveParts, legal, parts, rules_named};
use crate::network::Network;
use crate::worker::{self, Caller};

/// A depth, a number of nodes or a number of seconds, of which Python has checked that one is given.
#[derive(FromPyObject, Clone, Copy)]
pub struct Limits(Option<u32>, Option<u64>, Option<f64>);

impl Limits {
    fn limit(self) -> PyResult<Limit> {
        Ok(match self {
            Limits(Some(depth), ..) => Limit::Depth(depth),
            Limits(_, Some(nodes), _) => Limit::Nodes(nodes),
            Limits(.., seconds) => {
                Limit::MoveTime(Duration::try_from_secs_f64(seconds.unwrap_or_default()).map_err(invalid)?)
            }
        })
    }
}

/// A score in men, the plies to a proved end, the depth, the nodes, and the moves.
type Line = (f32, Option<u32>, u32, u64, Vec<MoveParts>);

#[pyclass(frozen, from_py_object, module = "crownhead._native")]
#[derive(Clone)]
pub struct Player(Contestant);

#[pymethods]
impl Player {
    /// Players for one game, as `Contestant::parse_all` gives them.
    #[staticmethod]
    fn parse_all(py: Python, texts: Vec<String>, rules: Option<&str>) -> PyResult<Vec<Player>> {
        let rules = rules_named(rules)?;
        let players = errors::warning(py, |warn| Contestant::parse_all(&texts, rules, warn), invalid)?;
        Ok(players.into_iter().map(Player).collect())
    }

    #[staticmethod]
    fn of(network: Network, rules: &str) -> PyResult<Player> {
        network.0.rules().must_be(rules.parse().map_err(invalid)?, "the network").map_err(invalid)?;
        Ok(Player(network.0.into()))
    }

    fn rules(&self) -> &'static str {
        self.0.rules().name()
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn network(&self) -> PyResult<Network> {
        self.0.network().cloned().map(Network).map_err(invalid)
    }

    fn choose(&self, py: Python, game: &Game, limits: Limits, seed: u64) -> PyResult<MoveParts> {
        let (game, limit) = (&game.game, limits.limit()?);
        let choose =
            |caller: &Caller| self.0.player(limit, seed, &caller.stop).choose(game, None).map_err(invalid);
        Ok(parts(game.position(), worker::run(py, 1, choose)?))
    }

    fn best_lines(&self, py: Python, game: &Game, limits: Limits, count: usize) -> PyResult<Vec<Line>> {
        let (game, limit) = (&game.game, limits.limit()?);
        let search = |caller: &Caller| self.0.best_lines(game, limit, count, &caller.stop).map_err(invalid);
        let lines = worker::run(py, 1, search)?.into_iter().map(|(found, moves)| {
            let mut position = *game.position();
            let moves = moves.into_iter().map(|played| {
                let after = position.after(played);
                parts(&std::mem::replace(&mut position, after), played)
            });
            (found.score.bounded_men(), found.score.plies_to_end(), found.depth, found.nodes, moves.collect())
        });
        Ok(lines.collect())
    }
}

/// One side of a match.
#[derive(FromPyObject)]
pub enum Entrant {
    Native(Player),
    /// Takes a game, and returns the text of a move.
    Function(#[pyo3(from_py_with = shared)] Arc<Py<PyAny>>),
}

fn shared(function: &Bound<PyAny>) -> PyResult<Arc<Py<PyAny>>> {
    Ok(Arc::new(function.clone().unbind()))
}

impl Entrant {
    fn player(&self, limit: Limit, seed: u64, caller: &Caller) -> impl game::Player<Checkers> {
        let (mut native, function) = match self {
            Entrant::Native(player) => (Some(player.0.player(limit, seed, &caller.stop)), None),
            Entrant::Function(function) => (None, Some(function)),
        };
        Chooser(move |game: &Checkers| {
            if let Some(native) = native.as_mut().filter(|_| !caller.stop.is_raised()) {
                return native.choose(game, None).ok();
            }
            let (function, game) = (Arc::clone(function?), game.clone());
            caller.call(move |py| {
                let position = *game.position();
                legal(&position, &function.call1(py, (Game::from(game),))?.extract::<String>(py)?)
            })
        })
    }
}

/// A function as a player. It gives no move once the match is cancelled.
struct Chooser<F>(F);

impl<F: FnMut(&Checkers) -> Option<Move>> game::Player<Checkers> for Chooser<F> {
    fn choose(&mut self, game: &Checkers, _: Option<Clock>) -> Result<Move, Forfeit> {
        self.0(game).ok_or(Forfeit::Resigned)
    }
}

/// Wins, draws and losses; Elo and its interval; and the games, in the first of each two of which `a` is Black.
type MatchResult = ((u64, u64, u64), (f64, f64, f64), Vec<Game>);

#[pyfunction]
pub fn play_match(
    py: Python,
    entrants: (Entrant, Entrant),
    pairs: usize,
    openings: (Vec<PyRef<Game>>, String),
    limits: Limits,
    seed: u64,
    threads: usize,
) -> PyResult<MatchResult> {
    let (limit, entrants) = (limits.limit()?, [entrants.0, entrants.1]);
    let book: Vec<Checkers> = openings.0.iter().map(|opening| opening.game.clone()).collect();
    let rules: Rules = openings.1.parse().map_err(invalid)?;
    book.iter().try_for_each(|opening| opening.rules().must_be(rules, "an opening")).map_err(invalid)?;
    let records: Vec<_> = worker::run(py, threads, |caller| {
        // The book repeats without end, unless it is empty.
        let endless = book.into_iter().cycle().chain(BalancedOpenings::with_rules(seed, rules));
        let openings: Vec<_> = endless.take(pairs).take_while(|_| !caller.stop.is_raised()).collect();
        let play = |index: usize| {
            let [mut black, mut white] = [0, 1].map(|side| {
                let own_seed = seed.rotate_left(32) ^ (2 * index + side) as u64;
                entrants[(index + side) % 2].player(limit, own_seed, caller)
            });
            Referee::new().play(openings[index / 2].clone(), &mut black, &mut white)
        };
        let games = (0..2 * pairs).into_par_iter().with_max_len(1);
        Ok(games.map(|index| (!caller.stop.is_raised()).then(|| play(index))).while_some().collect())
    })?;
    let mut tally = Tally::default();
    for pair in records.chunks(2) {
        tally.add_pair([pair[0].outcome.half_points(Side::First), pair[1].outcome.half_points(Side::Second)]);
    }
    let (elo, games) = (tally.elo(), records.into_iter().map(|record| record.game.into()).collect());
    Ok(((tally.wins(), tally.draws(), tally.losses()), (elo.elo, elo.low, elo.high), games))
}

#[derive(FromPyObject)]
pub struct Tournament {
    against: Option<Vec<Player>>,
    pairs: Option<Vec<[usize; 2]>>,
    rounds: usize,
    limits: Limits,
    stall_plies: Option<usize>,
    seed: u64,
}

/// Games, draws, nodes and boards.
pub type Counts = (u64, u64, u64, u64);

#[derive(FromPyObject)]
pub enum Members<'py> {
    /// A row of weights for each, and the network whose shape they have.
    Rows(PyReadonlyArray2<'py, f32>, Network),
    Networks(Vec<Network>),
}

#[pyfunction]
pub fn evaluate(
    py: Python,
    members: Members,
    asked: Tournament,
    threads: usize,
) -> PyResult<(Vec<f64>, Counts)> {
    let mut tournament = FitnessTournament::new(asked.rounds, asked.limits.limit()?, asked.seed);
    tournament.stall_plies = asked.stall_plies;
    tournament.opponents = match (asked.against, asked.pairs) {
        (Some(players), _) => Opponents::Fixed(players.into_iter().map(|player| player.0).collect()),
        (_, Some(pairs)) => Opponents::Pairs(pairs),
        _ => Opponents::Peers,
    };
    let play = |members: Vec<_>, caller: &Caller| tournament.play(&members, &caller.stop).map_err(invalid);
    let fitness = match members {
        Members::Networks(networks) => worker::run(py, threads, |caller| {
            let same = |network: &Network| network.0.rules().must_be(networks[0].0.rules(), "a member");
            networks.iter().try_for_each(same).map_err(invalid)?;
            play(networks.into_iter().map(|network| network.0).collect(), caller)
        })?,
        Members::Rows(weights, like) => {
            // Copied while the GIL is held, as another thread could change the array afterwards.
            let rows: Vec<Vec<f32>> = weights.as_array().rows().into_iter().map(|row| row.to_vec()).collect();
            worker::run(py, threads, |caller| {
                let network = |row| (!caller.stop.is_raised()).then(|| like.0.with_weights(row));
                let members: Result<_, _> = rows.into_par_iter().map(network).while_some().collect();
                play(members.map_err(invalid)?, caller)
            })?
        }
    };
    Ok((fitness.scores, (fitness.games, fitness.draws, fitness.nodes, fitness.boards)))
}
