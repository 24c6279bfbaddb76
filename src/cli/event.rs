//! What `match` and `tournament` share: their options, their progress line and their messages.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;

use crate::arena::Match;
use crate::checkers::Rules;
use crate::cli::force::Force;
use crate::cli::options::{
    HubArgs, RulesArg, SearchLimit, Threads, named_player, read_book, warn_if_cut_short, warn_of_unused_traps,
};
use crate::cli::terminal::output::{self, shown};
use crate::cli::terminal::progress::Progress;
use crate::cli::terminal::signals::{Interrupted, Signals};
use crate::game::Clock;
use crate::players::{HubSettings, NamedPlayer, PlayerOptions, parse_clock};
use crate::search::Limit;
use crate::support::text::shell_path;
use crate::tournament::{Conditions, Entrant, Event, Format, Openings, Results, saved_rules};

pub(crate) const DEFAULT_LIMIT: Limit = Limit::Depth(Match::DEFAULT_DEPTH);

#[derive(Args)]
pub(crate) struct EventArgs {
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    limit: SearchLimit,
    /// Give each side this much for the whole game, and more after each move, as in 5m+1s
    #[arg(long, value_name = "TIME[+TIME]", value_parser = parse_clock)]
    clock: Option<Clock>,
    /// Take the openings in order from a built-in book, or from a file of PDN or with a FEN or some moves on each
    /// line [default: random balanced ones]
    #[arg(long, value_name = "three-move|eleven-man|FILE")]
    openings: Option<PathBuf>,
    /// Use only the first N plies of each of those openings
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// Take those openings in a random order, so that a short match samples all of them
    #[arg(long, requires = "openings")]
    shuffle: bool,
    /// Picks the random openings, the order of --shuffle, and the moves of a book and of `random`
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Save each game here as it ends. The same command goes on from the games that the file holds
    #[arg(long, value_name = "FILE")]
    pub pdn: Option<PathBuf>,
    /// Save the moves alone, without each one's score, depth and time
    #[arg(long)]
    bare_moves: bool,
    #[command(flatten)]
    pub force: Force,
    #[command(flatten)]
    hub: HubArgs,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// An event that is ready to start.
pub(crate) struct Prepared {
    pub event: Event,
    pub hub: HubSettings,
    pub signals: Signals,
}

impl EventArgs {
    pub fn prepare(&self, kind: &'static str, format: Format, players: &[String]) -> Result<Prepared> {
        self.prepare_with(kind, format, |hub| {
            players.iter().map(|player| named_player(player, PlayerOptions::default(), Some(hub))).collect()
        })
    }

    pub fn prepare_with(
        &self,
        kind: &'static str,
        format: Format,
        players: impl FnOnce(&HubSettings) -> Result<Vec<NamedPlayer>>,
    ) -> Result<Prepared> {
        self.threads.start()?;
        let hub = self.hub.settings_beside(self.pdn.as_deref())?;
        let mut event = Event::new(self.conditions(kind, format, players(&hub)?)?);
        for player in &event.conditions.players {
            player.check_limit(event.conditions.limit, self.clock.is_some())?;
            warn_of_unused_traps(player, event.conditions.limit);
        }
        if let Some(path) = &self.pdn {
            self.open_log(&mut event, path)?;
        }
        // Until here a signal just ends the process, so a long log or book cannot delay it.
        Ok(Prepared { event, hub, signals: Signals::catch()? })
    }

    fn conditions(
        &self,
        kind: &'static str,
        format: Format,
        players: Vec<NamedPlayer>,
    ) -> Result<Conditions> {
        let known_rules = self.known_rules(&players);
        let (rules, openings) = match &self.openings {
            Some(path) => {
                let openings = read_book(path, known_rules, self.opening_plies)?;
                (openings[0].rules(), Openings::Book { openings, shuffled: self.shuffle })
            }
            None => (known_rules.unwrap_or_default(), Openings::Random),
        };
        let opened = players.into_iter().map(|player| player.open(Some(rules), &mut output::warn));
        let players = opened.collect::<Result<_, _>>()?;
        let default_limit = if self.clock.is_some() { Limit::Open } else { DEFAULT_LIMIT };
        let limit = self.limit.given().unwrap_or(default_limit);
        Ok(Conditions {
            kind,
            format,
            rules,
            players,
            limit,
            clock: self.clock,
            openings,
            seed: self.seed,
            notes_thoughts: !self.bare_moves,
        })
    }

    /// Those of the flag, or else of a player, or else of the saved games, unless `--force` may replace those.
    fn known_rules(&self, players: &[NamedPlayer]) -> Option<Rules> {
        let resumed = self.pdn.as_deref().filter(|_| !self.force.is_given());
        self.rules.given().or(players.iter().find_map(NamedPlayer::rules)).or_else(|| saved_rules(resumed?))
    }

    fn open_log(&self, event: &mut Event, path: &Path) -> Result<()> {
        match event.open_log_forcing(path, self.force.is_given(), &mut output::warn) {
            Ok(0) => {}
            Ok(saved) => output::note(&format!("Going on from the {saved} games in {}.", shown(path))),
            Err(error) if error.is_about_contents() => bail!("{error}. {}", Force::HINT),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

impl Prepared {
    /// The rounds in which each two entrants play `games`. By default every opening of a book is played.
    pub fn rounds(&self, games: Option<u32>, default_games: usize) -> usize {
        match (games, &self.event.conditions.openings) {
            (Some(games), _) => games.div_ceil(2) as usize,
            (None, Openings::Book { openings, .. }) => openings.len(),
            (None, Openings::Random) => default_games / 2,
        }
    }

    /// Plays until the end, a signal or a break from `watch`, which otherwise gives the end of the progress line.
    ///
    /// Then `show` prints the results, and is told whether a signal cut them short.
    pub fn play(
        &mut self,
        remotes: Vec<Arc<dyn Entrant>>,
        rounds: usize,
        mut watch: impl FnMut(&Results, &Progress) -> ControlFlow<(), String>,
        show: impl FnOnce(&Results, bool) -> Result<()>,
    ) -> Result<()> {
        let mut progress = Progress::new(true);
        let mut interrupted: Option<Interrupted> = None;
        let played = self.event.play(remotes, rounds, self.hub.timeout, |results, warnings| {
            warnings.into_iter().for_each(|warning| progress.warn(warning));
            let status = watch(results, &progress)?;
            let Results { games, planned, .. } = results;
            progress.show(*games as f64 / *planned as f64, || format!("{games}/{planned} games  {status}"));
            interrupted = self.signals.received().filter(|_| games < planned);
            if interrupted.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        drop(progress);
        warn_if_cut_short(&self.hub.log);
        let results = played?;
        if results.distinct_games() < results.games {
            output::warn(format!(
                "only {} of the {} games differ; repeats make the intervals look narrower than they are",
                results.distinct_games(),
                results.games
            ));
        }
        let shown = show(&results, interrupted.is_some());
        let Some(interrupted) = interrupted else { return shown };
        let how_to_go_on = match self.event.log_path() {
            Some(path) => format!("The same command with --pdn {} goes on from there.", shell_path(path)),
            None => "With --pdn FILE, a match can go on later.".to_owned(),
        };
        output::note(&format!(
            "Stopped after {} of {} games. {how_to_go_on}",
            results.games, results.planned
        ));
        Err(interrupted.into())
    }
}

/// Such as " of Russian draughts", to follow a number of games. English checkers goes without saying.
pub(crate) fn of_game(rules: Rules) -> String {
    rules.unless_default().map(|rules| format!(" of {}", rules.title())).unwrap_or_default()
}
