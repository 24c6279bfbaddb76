//! A match or tournament that can be stopped and resumed. A match is a round robin of two.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::saved::{LoggedGame, MatchLog};
use super::schedule::Schedule;
use super::{Conditions, Entrant, EventError, Pairing, Standings};
use crate::arena::MatchRunner;
use crate::checkers::Checkers;
use crate::game::{Ending, Record};
use crate::players::PlayerConfig;
use crate::support::Warn;
use crate::support::seed::{Seed, mix};
use crate::support::text::excerpt;

const MOST_GAMES: u64 = 2_000_000;

/// An entrant's later forfeits get no warning. They are still in the PDN and the totals.
const FORFEIT_WARNINGS: u64 = 3;

/// In characters. A longer name would not fit a PDN tag.
const LONGEST_NAME: usize = 500;

pub(crate) struct Event {
    pub conditions: Conditions,
    log: Option<(MatchLog, PathBuf)>,
    saved: Vec<LoggedGame>,
}

/// The games so far, with any that were saved earlier.
pub(crate) struct Results {
    pub names: Vec<String>,
    pub standings: Standings,
    pub games: usize,
    /// The games that the whole event has.
    pub planned: usize,
    /// A hash of each game with its two players.
    distinct: HashSet<u64>,
}

impl Results {
    fn add(&mut self, pairing: Pairing, game: &LoggedGame) {
        self.standings.add(pairing, game.outcome, game.forfeited);
        self.games += 1;
        let (low, high) = (pairing.black.min(pairing.white), pairing.black.max(pairing.white));
        self.distinct.insert(game.fingerprint ^ mix((low as u64) << 32 | high as u64));
    }

    /// Fewer than `games` if two players have repeated a game move for move.
    pub fn distinct_games(&self) -> usize {
        self.distinct.len()
    }
}

impl Event {
    /// A second player of one name becomes `name (2)`.
    pub fn new(mut conditions: Conditions) -> Event {
        let mut taken = HashSet::new();
        for player in &mut conditions.players {
            let name: String = player.name.chars().take(LONGEST_NAME).collect();
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            let unused = [name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
            player.name = unused.unwrap_or_default();
        }
        Event { conditions, log: None, saved: Vec::new() }
    }

    /// Saves the games to `path`, and goes on from those that it holds. Returns how many those are.
    pub fn open_log(&mut self, path: &Path, warn: Warn) -> Result<usize, EventError> {
        self.open_log_forcing(path, false, warn)
    }

    /// The same, but with `force` a file that it cannot go on from is emptied rather than refused.
    pub fn open_log_forcing(&mut self, path: &Path, force: bool, warn: Warn) -> Result<usize, EventError> {
        let warn = &mut |warning| warn(format!("{}: {warning}", path.display()));
        let (log, saved) = MatchLog::open(
            path,
            self.conditions.kind,
            self.conditions.rules,
            self.conditions.tag(),
            force,
            warn,
        )
        .map_err(|cause| EventError::Log { path: path.to_owned(), cause })?;
        self.log = Some((log, path.to_owned()));
        self.saved = saved;
        Ok(self.saved.len())
    }

    pub fn log_path(&self) -> Option<&Path> {
        self.log.as_ref().map(|(_, path)| path.as_path())
    }

    pub fn local_names(&self) -> Vec<String> {
        self.conditions.players.iter().map(|player| player.name.clone()).collect()
    }

    /// The names in the saved games that are not those of local players, in order.
    pub fn saved_remote_names(&self) -> Vec<String> {
        let local = self.local_names();
        let saved: BTreeSet<&String> = self.saved.iter().flat_map(|game| &game.names).collect();
        saved.into_iter().filter(|name| !local.contains(name)).cloned().collect()
    }

    /// Plays `rounds` among the local players and `remotes`. An engine that is away is waited for until `timeout`.
    ///
    /// `watch` gets the results and any new warnings: at the start, after each game, and many times a second.
    /// When it breaks, the results so far are returned.
    pub fn play(
        &mut self,
        remotes: Vec<Arc<dyn Entrant>>,
        rounds: usize,
        timeout: Duration,
        mut watch: impl FnMut(&Results, Vec<String>) -> ControlFlow<()>,
    ) -> Result<Results, EventError> {
        let schedule = Arc::new(self.schedule(remotes, timeout));
        let (mut results, played) = self.saved_results(&schedule, rounds)?;
        if watch(&results, Vec::new()).is_break() || results.games == results.planned {
            return Ok(results);
        }
        let Event { conditions, log, .. } = self;
        let remaining = conditions.round_openings().zip(0..rounds).map(|(opening, round)| {
            let pairings = conditions.format.pairings(schedule.entrants.len(), round);
            (opening, pairings.filter(|pairing| !played.contains(pairing)).collect())
        });
        let flow = schedule.play(remaining, |finished| {
            let mut warnings = Vec::new();
            if let Some((pairing, record)) = finished {
                let names = pairing.entrants().map(|entrant| schedule.entrants[entrant].name());
                results.add(pairing, &LoggedGame::new(pairing.round, names, &record));
                warnings.extend(forfeit_warning(&results, pairing, &record));
                warnings.extend(conditions.players.iter().flat_map(|player| player.resources.new_faults()));
                if let Some((log, path)) = log
                    && let Err(cause) = log.add(pairing.round, names, record)
                {
                    return ControlFlow::Break(Err(EventError::Log {
                        path: path.clone(),
                        cause: cause.into(),
                    }));
                }
            }
            watch(&results, warnings).map_break(Ok)
        });
        flow.break_value().unwrap_or(Ok(())).map(|()| results)
    }

    fn schedule(&self, remotes: Vec<Arc<dyn Entrant>>, timeout: Duration) -> Schedule {
        let Conditions { ref players, limit, clock, seed, .. } = self.conditions;
        let local = |player: &PlayerConfig| Arc::new(player.clone()) as Arc<dyn Entrant>;
        let reproducible = players.iter().all(|player| player.is_reproducible(limit));
        let mut untimed = MatchRunner::new(limit);
        if self.conditions.notes_thoughts && self.log.is_some() {
            untimed = untimed.noting_thoughts();
        }
        Schedule {
            ordered: reproducible && remotes.is_empty() && clock.is_none(),
            entrants: players.iter().map(local).chain(remotes).collect(),
            runner: clock.map_or(untimed.clone(), |clock| untimed.with_clock(clock)),
            seed: Seed(seed),
            timeout,
        }
    }

    /// The results of the saved games that fall within `rounds`, and their pairings.
    fn saved_results(
        &self,
        schedule: &Schedule,
        rounds: usize,
    ) -> Result<(Results, HashSet<Pairing>), EventError> {
        let names: Vec<String> = schedule.entrants.iter().map(|entrant| entrant.name().to_owned()).collect();
        let planned = self.conditions.format.pairings(names.len(), 0).count() as u64 * rounds as u64;
        if planned > MOST_GAMES {
            return Err(EventError::TooManyGames { games: planned, most: MOST_GAMES });
        }
        let standings = Standings::new(names.len());
        let mut results =
            Results { names, standings, games: 0, planned: planned as usize, distinct: HashSet::new() };
        let mut played = HashSet::new();
        for game in self.saved.iter().filter(|game| game.round < rounds) {
            let [black, white] = game.names.each_ref().map(|name| {
                let entrant = results.names.iter().position(|known| known == name);
                entrant.ok_or_else(|| EventError::MissingPlayer(excerpt(name)))
            });
            let pairing = Pairing { round: game.round, black: black?, white: white? };
            if pairing.black != pairing.white && played.insert(pairing) {
                results.add(pairing, game);
            }
        }
        Ok((results, played))
    }
}

/// Games under way keep their players alive, so idle engine processes are ended here.
impl Drop for Event {
    fn drop(&mut self) {
        self.conditions.players.iter().for_each(PlayerConfig::shut_down);
    }
}

fn forfeit_warning(results: &Results, pairing: Pairing, record: &Record<Checkers>) -> Option<String> {
    let (Ending::Forfeit(forfeit), loser) = (&record.ending, pairing.loser(record.outcome)?) else {
        return None;
    };
    (results.standings.forfeits(loser) <= FORFEIT_WARNINGS)
        .then(|| format!("{} forfeits a game: it {forfeit}", results.names[loser]))
}
