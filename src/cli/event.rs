//! What `match` and `tournament` share: their terms, their saved games and the playing of them.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::options::{HubArgs, SearchLimit, Threads, any_player, warn_if_cut_short, warn_of_unused_traps};
use super::output::{self, shown};
use super::progress::Progress;
use super::signals::Signals;
use crate::arena::{balanced_openings, read_openings};
use crate::checkers::{Checkers, Color};
use crate::game::{Clock, Ending, Outcome, Referee};
use crate::players::{HubSettings, PlayerConfig, PlayerOptions, parse_clock};
use crate::search::Limit;
use crate::seed::{Seed, mix};
use crate::text::shell_path;
use crate::tournament::{Entrant, Local, LoggedGame, MatchLog, Pairing, Schedule, Standings, fingerprint};

const DEFAULT_LIMIT: Limit = Limit::Depth(4);
const MOST_GAMES: usize = 2_000_000;

/// After this many, an entrant's forfeits are left to the PDN and the totals.
const FORFEITS_SHOWN: u64 = 3;

/// In characters. A longer name would not fit a PDN tag.
const LONGEST_NAME: usize = 500;

#[derive(Args)]
pub(super) struct MatchArgs {
    #[command(flatten)]
    limit: SearchLimit,
    /// Give each side this much for the whole game, and more after each move, as in 5m+1s
    #[arg(long, value_name = "TIME[+TIME]", value_parser = parse_clock)]
    clock: Option<Clock>,
    /// Take the openings from a file, in order: PDN, or one FEN a line [default: random balanced ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Use only the first N plies of each game in that file
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// Picks the random openings, and the moves of `random`
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Save each game here as it ends. The same command goes on from the games that the file holds
    #[arg(long, value_name = "FILE")]
    pub pdn: Option<PathBuf>,
    #[command(flatten)]
    engines: HubArgs,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// A match or tournament that is ready to start.
pub(super) struct Event<'a> {
    terms: &'a MatchArgs,
    pub limit: Limit,
    pub hub: HubSettings,
    pub signals: Signals,
    pub locals: Vec<PlayerConfig>,
    /// Empty if they are to be drawn at random.
    listed: Vec<Checkers>,
    log: Option<(MatchLog, PathBuf)>,
    pub saved: Vec<LoggedGame>,
}

/// The games so far.
pub(super) struct Results {
    pub names: Vec<String>,
    pub standings: Standings,
    /// For each entrant, the games that it lost by forfeit.
    pub forfeits: Vec<u64>,
    pub games: usize,
    distinct: HashSet<(usize, usize, u64)>,
}

impl Results {
    fn add(&mut self, pairing: Pairing, entry: &LoggedGame) {
        self.standings.add(pairing, entry.outcome);
        self.games += 1;
        self.distinct.insert((
            pairing.black.min(pairing.white),
            pairing.black.max(pairing.white),
            entry.fingerprint,
        ));
        if let Some(loser) = loser(pairing, entry.outcome).filter(|_| entry.forfeited) {
            self.forfeits[loser] += 1;
        }
    }

    pub fn distinct_games(&self) -> usize {
        self.distinct.len()
    }
}

fn loser(pairing: Pairing, outcome: Outcome) -> Option<usize> {
    let Outcome::Win(winner) = outcome else { return None };
    Some(if Color::from(winner) == Color::Black { pairing.white } else { pairing.black })
}

impl MatchArgs {
    pub fn prepare(&self, players: &[String]) -> Result<Event<'_>> {
        self.threads.start()?;
        let read = |path: &PathBuf| {
            read_openings(path, self.opening_plies, &mut |warning| {
                output::warn(format!("{}: {warning}", path.display()))
            })
            .with_context(|| format!("cannot read openings from {}", path.display()))
        };
        let listed = self.openings.as_ref().map(read).transpose()?.unwrap_or_default();
        let (hub, mut locals) = (self.engines.settings()?, Vec::<PlayerConfig>::new());
        for player in players {
            let mut contender = any_player(player, PlayerOptions::default(), &hub)?;
            let typed: String = contender.name.chars().take(LONGEST_NAME).collect();
            let mut names =
                [typed.clone()].into_iter().chain((2..).map(|number| format!("{typed} ({number})")));
            contender.name =
                names.find(|name| locals.iter().all(|other| other.name != *name)).unwrap_or_default();
            locals.push(contender);
        }
        let limit =
            self.limit.given().unwrap_or(if self.clock.is_some() { Limit::Open } else { DEFAULT_LIMIT });
        locals.iter().for_each(|local| warn_of_unused_traps(local, limit));
        let signals = Signals::catch()?;
        Ok(Event { terms: self, limit, hub, signals, locals, listed, log: None, saved: Vec::new() })
    }
}

impl Event<'_> {
    /// The rounds in which each two entrants play `games`. A file's openings are all played unless told otherwise.
    pub fn rounds(&self, games: Option<u32>, usual_games: usize) -> usize {
        let usual = if self.listed.is_empty() { usual_games / 2 } else { self.listed.len() };
        games.map_or(usual, |games| games.div_ceil(2) as usize)
    }

    /// The limit and the clock, in words.
    pub fn pace(&self) -> String {
        let clock =
            self.terms.clock.map(|clock| format!("a clock of {:?}+{:?}", clock.remaining, clock.increment));
        let limit = (self.limit != Limit::Open).then(|| self.limit.to_string());
        limit.into_iter().chain(clock).collect::<Vec<_>>().join(" and ")
    }

    /// The same, unless every player has a limit that outranks it.
    pub fn pace_in_force(&self) -> String {
        let overruled = self.terms.clock.is_none() && self.locals.iter().all(|local| local.limit.is_some());
        if overruled { "their own limits".to_owned() } else { self.pace() }
    }

    /// Saves the games to `path`, and takes in those that it holds.
    pub fn keep_ledger(&mut self, path: &Path, kind: &'static str) -> Result<()> {
        let digest =
            |parts: &mut dyn Iterator<Item = u64>| parts.fold(0, |hash, part| mix(hash ^ part)) as u32;
        let openings = match self.listed.len() {
            0 => "random openings".to_owned(),
            _ => format!("openings {:08x}", digest(&mut self.listed.iter().map(fingerprint))),
        };
        // A run's champion, or a file, may have changed under the same name.
        let identity = |local: &PlayerConfig| {
            let weights = local.network().map_or(0, |network| network.genome().checksum());
            let limit = local.limit.map(|limit| limit.to_string()).unwrap_or_default();
            u64::from(weights) << 32
                | u64::from(crc32fast::hash((limit + &local.name + &local.resources.summary()).as_bytes()))
        };
        let players = digest(&mut self.locals.iter().map(identity));
        let conditions =
            format!("{kind}; {}; seed {}; {openings}; players {players:08x}", self.pace(), self.terms.seed);
        let (log, saved) = MatchLog::open(path, kind, conditions)
            .with_context(|| format!("cannot save games to {}", path.display()))?;
        if !saved.is_empty() {
            output::note(&format!("Going on from the {} games in {}.", saved.len(), shown(path)));
        }
        (self.log, self.saved) = (Some((log, path.to_owned())), saved);
        Ok(())
    }

    /// Plays the round robin of the local players and `remotes`, or as much of it as comes before `settled`.
    ///
    /// `watch` is called now and then, and returns the progress line.
    pub fn play(
        &mut self,
        remotes: Vec<Arc<dyn Entrant>>,
        rounds: usize,
        settled: impl Fn(&Results) -> bool,
        mut watch: impl FnMut(&Results, &Progress) -> String,
    ) -> Result<Results> {
        let count = self.locals.len() + remotes.len();
        let total = count * (count - 1) * rounds;
        if total > MOST_GAMES {
            bail!("that makes {total} games, and the limit is {MOST_GAMES}; lower --games");
        }
        let schedule = Arc::new(self.schedule(remotes, rounds));
        let names: Vec<String> = schedule.entrants.iter().map(|entrant| entrant.name().to_owned()).collect();
        let (standings, forfeits) = (Standings::new(count), vec![0; count]);
        let mut results = Results { names, standings, forfeits, games: 0, distinct: HashSet::new() };
        let played = self.take_in_saved(&mut results, rounds)?;

        let mut progress = Progress::new(true);
        let left = Pairing::round_robin(count, if settled(&results) { 0 } else { rounds });
        let flow = schedule.play(left.filter(|pairing| !played.contains(pairing)), |result| {
            if let Some(interrupted) = self.signals.received() {
                return ControlFlow::Break(Err(interrupted.into()));
            }
            if let Some((pairing, record)) = result {
                let names = [pairing.black, pairing.white].map(|at| schedule.entrants[at].name());
                results.add(pairing, &LoggedGame::new(pairing.round, names, &record));
                if let (Ending::Forfeit(forfeit), Some(at)) = (&record.ending, loser(pairing, record.outcome))
                    && results.forfeits[at] <= FORFEITS_SHOWN
                {
                    progress.warn(format!("{} forfeits a game: it {forfeit}", results.names[at]));
                }
                self.locals
                    .iter()
                    .flat_map(|local| local.resources.new_faults())
                    .for_each(|fault| progress.warn(fault));
                if let Some((log, path)) = &mut self.log
                    && let Err(error) = log.add(pairing.round, names, record)
                {
                    return ControlFlow::Break(
                        Err(error).context(format!("cannot save games to {}", path.display())),
                    );
                }
            }
            let line = watch(&results, &progress);
            progress.show(results.games as f64 / total as f64, || {
                format!("{}/{total} games  {line}", results.games)
            });
            if settled(&results) { ControlFlow::Break(Ok(())) } else { ControlFlow::Continue(()) }
        });
        drop(progress);
        self.locals.iter().for_each(PlayerConfig::shut_down);
        warn_if_cut_short(&self.hub.log);
        flow.break_value().unwrap_or(Ok(())).inspect_err(|_| self.say_how_to_go_on(results.games))?;
        if results.distinct_games() < results.games {
            output::warn(format!(
                "only {} of the {} games differ; repeats make the intervals look narrower than they are",
                results.distinct_games(),
                results.games
            ));
        }
        Ok(results)
    }

    fn schedule(&self, remotes: Vec<Arc<dyn Entrant>>, rounds: usize) -> Schedule {
        let MatchArgs { clock, seed, .. } = *self.terms;
        let local =
            |contender: &PlayerConfig| Arc::new(Local(contender.clone(), self.limit)) as Arc<dyn Entrant>;
        let reproducible = self.locals.iter().all(|local| local.is_reproducible(self.limit));
        Schedule {
            ordered: reproducible && remotes.is_empty() && clock.is_none(),
            entrants: self.locals.iter().map(local).chain(remotes).collect(),
            openings: if self.listed.is_empty() {
                balanced_openings(rounds, seed)
            } else {
                self.listed.clone()
            },
            referee: clock.into_iter().fold(Referee::new(), Referee::with_clock),
            seed: Seed(seed),
            patience: self.hub.timeout,
        }
    }

    fn take_in_saved(&self, results: &mut Results, rounds: usize) -> Result<HashSet<Pairing>> {
        let mut played = HashSet::new();
        for entry in self.saved.iter().filter(|entry| entry.round < rounds) {
            let place = |name: &String| {
                let place = results.names.iter().position(|known| known == name);
                place.with_context(|| {
                    format!("the saved games have a player {name}, who is not here; was --listen given?")
                })
            };
            let pairing = Pairing {
                round: entry.round,
                black: place(&entry.names[0])?,
                white: place(&entry.names[1])?,
            };
            if pairing.black != pairing.white && played.insert(pairing) {
                results.add(pairing, entry);
            }
        }
        Ok(played)
    }

    fn say_how_to_go_on(&self, games: usize) {
        output::note(&match &self.log {
            Some((_, path)) => {
                format!(
                    "Stopped. The same command with --pdn {} goes on from the saved games.",
                    shell_path(path)
                )
            }
            None => format!("Stopped after {games} games. With --pdn FILE, a match can go on later."),
        });
    }
}
