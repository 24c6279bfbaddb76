//! Players, and their searches.

use std::time::Duration;

use crownhead::arena::Contestant;
use crownhead::checkers::{Move, Position};
use crownhead::players::ParsedPlayer;
use crownhead::search::Limit;
use pyo3::prelude::*;

use crate::errors::{self, invalid};
use crate::games::{Game, MoveParts, parts, rules_named};
use crate::models::{Entered, Entrant};
use crate::network::Network;
use crate::worker::{self, Caller};

/// A depth, a number of nodes or a number of seconds, of which Python has checked that one is given.
#[derive(FromPyObject, Clone, Copy)]
pub struct Limits(Option<u32>, Option<u64>, Option<f64>);

impl Limits {
    pub fn limit(self) -> PyResult<Limit> {
        let Limits(depth, nodes, seconds) = self;
        let move_time = seconds.map(Duration::try_from_secs_f64).transpose().map_err(invalid)?;
        Ok(Limit::first_of(depth, nodes, move_time))
    }
}

/// A score in men, the plies to a proved end, the depth, the nodes, and the moves.
type Line = (f32, Option<u32>, u32, u64, Vec<MoveParts>);

#[pyclass(frozen, from_py_object, module = "crownhead._native")]
#[derive(Clone)]
pub struct Player(pub ParsedPlayer);

#[pymethods]
impl Player {
    /// Players for one game, as `ParsedPlayer::parse_all` gives them.
    #[staticmethod]
    fn parse_all(py: Python, texts: Vec<String>, rules: Option<&str>) -> PyResult<Vec<Player>> {
        let rules = rules_named(rules)?;
        let players = errors::warning(py, |warn| ParsedPlayer::parse_all(&texts, rules, warn), invalid)?;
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
}

#[pyfunction]
pub fn choose(py: Python, entrant: Entrant, game: &Game, limits: Limits, seed: u64) -> PyResult<MoveParts> {
    let game = &game.game;
    let limit = limits.limit()?;
    let chosen = worker::run(py, 1, |caller| {
        let entered = entrant.enter(caller)?;
        let mut player = entered.player(limit, seed);
        player.set_stop(caller.stop.clone());
        player.choose(game, None).map_err(invalid)
    })?;
    Ok(parts(game.position(), chosen))
}

#[pyfunction]
pub fn best_lines(
    py: Python,
    entrant: Entrant,
    game: &Game,
    limits: Limits,
    count: usize,
) -> PyResult<Vec<Line>> {
    let game = &game.game;
    let limit = limits.limit()?;
    let search = |caller: &Caller| match (entrant.enter(caller)?, limit) {
        (Entered::Native(player), _) => {
            player.0.best_lines(game, limit, count, &caller.stop).map_err(invalid)
        }
        (Entered::Model(model), Limit::Depth(depth)) => {
            Ok(model.best_lines(game, depth, count, &caller.stop))
        }
        _ => Err(invalid("that player has no such search")),
    };
    let Some(found) = worker::run(py, 1, search)? else { return Ok(Vec::new()) };
    let lines = found.lines.iter().map(|line| {
        let moves = line_parts(*game.position(), &line.moves);
        (line.score.bounded_men(), line.score.plies_to_end(), found.depth, found.nodes, moves)
    });
    Ok(lines.collect())
}

fn line_parts(mut position: Position, moves: &[Move]) -> Vec<MoveParts> {
    let mut line = Vec::new();
    for &played in moves {
        line.push(parts(&position, played));
        position = position.after(played);
    }
    line
}
