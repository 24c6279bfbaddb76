//! Matches, and tournaments that measure fitness.

use crownhead::arena::{
    Adjudicator, BalancedOpenings, Conduct, Contestant, FitnessTournament, MatchRunner, Opponents,
};
use crownhead::checkers::{Checkers, Rules};
use crownhead::search::Stop;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::invalid;
use crate::games::Game;
use crate::models::{Entered, Entrant, enter};
use crate::network::Network;
use crate::players::Limits;
use crate::worker::{self};

/// How fitness is measured, unless `evaluate` or an optimizer's run is told otherwise.
pub const FITNESS_GAMES: u32 = 16;
pub const FITNESS_DEPTH: u32 = 2;
pub const FITNESS_STALL_PLIES: u32 = 20;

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
    let limit = limits.limit()?;
    let book: Vec<Checkers> = openings.0.iter().map(|opening| opening.game.clone()).collect();
    let rules: Rules = openings.1.parse().map_err(invalid)?;
    book.iter().try_for_each(|opening| opening.rules().must_be(rules, "an opening")).map_err(invalid)?;
    let played = worker::run(py, threads, |caller| {
        // The book repeats without end, unless it is empty.
        let endless = book.into_iter().cycle().chain(BalancedOpenings::new(rules, seed));
        let openings: Vec<_> = endless.take(pairs).take_while(|_| !caller.stop.is_raised()).collect();
        let entered = enter(vec![entrants.0, entrants.1], caller)?;
        let runner = MatchRunner::new(limit).with_stop(caller.stop.clone());
        runner.play_match(&entered[0], &entered[1], &openings, seed).map_err(invalid)
    })?;
    let tally = played.tally;
    let elo = tally.elo();
    let games = played.games.into_iter().map(|record| record.game.into()).collect();
    Ok(((tally.wins(), tally.draws(), tally.losses()), (elo.elo, elo.low, elo.high), games))
}

/// Elo and its interval.
#[pyfunction]
pub fn rating(
    py: Python,
    entrant: Entrant,
    pairs: usize,
    seed: u64,
    threads: usize,
) -> PyResult<(f64, f64, f64)> {
    let rate = |caller: &worker::Caller| {
        crownhead::run::rating(&entrant.enter(caller)?, pairs, seed, &caller.stop).map_err(invalid)
    };
    worker::run(py, threads, rate).map(|elo| (elo.elo, elo.low, elo.high))
}

#[derive(FromPyObject)]
pub struct Tournament {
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
    Entrants(Vec<Entrant>),
}

/// Each member's fitness; its wins, draws, losses, plies, captures and kings; and the work of all.
type Measured = (Vec<f64>, Vec<[u64; 6]>, Counts);

impl Tournament {
    fn play(&self, members: &[impl Contestant], against: &[Entered], stop: &Stop) -> PyResult<Measured> {
        let opponents = match (against, &self.pairs) {
            ([_, ..], _) => Opponents::Fixed(against.iter().map(|player| player as _).collect()),
            (_, Some(pairs)) => Opponents::Pairs(pairs.clone()),
            _ => Opponents::Peers,
        };
        let adjudicator = self.stall_plies.map(Adjudicator::with_stall_plies).unwrap_or_default();
        let runner =
            MatchRunner::new(self.limits.limit()?).with_adjudicator(adjudicator).with_stop(stop.clone());
        let tournament = FitnessTournament::new(opponents, self.rounds, self.seed);
        let fitness = tournament.play(members, &runner).map_err(invalid)?;
        let totals = |&Conduct { tally, plies, captures, kings, .. }: &Conduct| {
            [tally.wins(), tally.draws(), tally.losses(), plies, captures, kings]
        };
        let work = (fitness.games, fitness.draws, fitness.nodes, fitness.boards);
        Ok((fitness.scores, fitness.members.iter().map(totals).collect(), work))
    }
}

#[pyfunction]
pub fn evaluate(
    py: Python,
    members: Members,
    against: Vec<Entrant>,
    tournament: Tournament,
    threads: usize,
) -> PyResult<Measured> {
    match members {
        Members::Entrants(mut all) => worker::run(py, threads, |caller| {
            let count = all.len();
            all.extend(against);
            let all = enter(all, caller)?;
            tournament.play(&all[..count], &all[count..], &caller.stop)
        }),
        Members::Rows(weights, like) => {
            // Copied while the GIL is held, as another thread could change the array afterwards.
            let rows: Vec<Vec<f32>> = weights.as_array().rows().into_iter().map(|row| row.to_vec()).collect();
            worker::run(py, threads, |caller| {
                let network = |row| (!caller.stop.is_raised()).then(|| like.0.with_weights(row));
                let members: Result<Vec<_>, _> = rows.into_par_iter().map(network).while_some().collect();
                let members = members.map_err(invalid)?;
                // Ctrl-C may have left some out.
                if caller.stop.is_raised() {
                    return Ok(Measured::default());
                }
                tournament.play(&members, &enter(against, caller)?, &caller.stop)
            })
        }
    }
}
