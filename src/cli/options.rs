//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};

use crate::arena::{built_in_book, read_openings};
use crate::checkers::{Checkers, Position, Rules};
use crate::cli::terminal::output;
use crate::network::Network;
use crate::notation::parse_fen;
use crate::players::{
    EndgameOption, FileOption, HubSettings, NamedPlayer, PlayerConfig, PlayerOptions, parse_duration,
    parse_hash, parse_threads,
};
use crate::protocol::hub::Log;
use crate::search::Limit;
use crate::support::text::excerpt;

pub(crate) const PLAYER_HELP: &str = "\
A PLAYER is a shipped network (champion, evolved, blondie24, generation-284), material, count, greedy, random, \
a .crown file, a run's champion (DIR), one generation's leader (DIR@GEN), its member N (DIR@GEN:N), a Hub engine (hub:COMMAND) or a CheckerBoard engine (checkerboard:FILE). \
It may carry its own limit and name: champion,depth=6 or DIR,nodes=5000 or material,move-time=10ms,name=Quick. \
One that searches may also have a level, a database, a book, a trap memory, threads and a hash size in MB: champion,level=3 or \
champion,endgame=4,book=on,traps=on,threads=2,hash=256. \
champion is the one for the rules in use, and russian-champion and the like choose the rules too. \
A network can be lent to another game: english-champion,rules=russian.";

#[derive(Args, Clone, Copy)]
pub(crate) struct RulesArg {
    #[arg(long, global = true, value_name = "NAME", help = format!(
        "The game: {} [default: that of the players and files, or else english]", Rules::names()
    ))]
    rules: Option<Rules>,
}

impl RulesArg {
    pub fn given(self) -> Option<Rules> {
        self.rules
    }

    pub fn or_default(self) -> Rules {
        self.rules.unwrap_or_default()
    }
}

/// What `--fen` means.
pub(crate) fn position(rules: Rules, fen: Option<&str>) -> Result<Position> {
    let read = |fen| {
        parse_fen(rules, fen)
            .with_context(|| format!("'{}' is no position of {}", excerpt(fen), rules.title()))
    };
    fen.map_or(Ok(rules.start()), read)
}

/// What a command that the user is told to type needs for these rules.
pub(crate) fn rules_flag(rules: Rules) -> String {
    rules.unless_default().map_or_else(String::new, |rules| format!(" --rules {rules}"))
}

/// Any player but a Hub engine, for `rules` or else its own.
pub(crate) fn local_player(spec: &str, rules: Option<Rules>) -> Result<PlayerConfig> {
    Ok(named_player(spec, PlayerOptions::default(), None)?.open(rules, &mut output::warn)?)
}

/// The network that a run starts from. It may be that of another game, if `rules` ask for one.
pub(crate) fn starting_network(spec: &str, rules: Option<Rules>) -> Result<Network> {
    let named = named_player(spec, PlayerOptions::default(), None)?;
    let own = named.rules().or(rules);
    if let Some((own, rules)) = own.zip(rules).filter(|(own, rules)| own != rules) {
        output::note(&format!(
            "{} plays {}, and goes on to learn {}.",
            named.name,
            own.title(),
            rules.title()
        ));
    }
    Ok(named.open(own, &mut output::warn)?.network()?.clone())
}

/// The openings of a built-in book or a file, cut to `plies`. There is at least one.
pub(crate) fn read_book(path: &Path, rules: Option<Rules>, plies: Option<usize>) -> Result<Vec<Checkers>> {
    if let Some(book) = path.to_str().filter(|_| !path.is_file()).and_then(built_in_book) {
        book[0].rules().must_be(rules.unwrap_or_default(), format!("the book {}", path.display()))?;
        let plies = plies.unwrap_or(usize::MAX);
        return Ok(book.iter().map(|game| game.up_to(plies.min(game.moves().len()))).collect());
    }
    let warn = &mut |warning| output::warn(format!("{}: {warning}", path.display()));
    read_openings(path, rules, plies, warn)
        .with_context(|| format!("cannot read openings from {}", path.display()))
}

/// `host:port` as it is. A bare port, or `:port`, is on loopback.
pub(crate) fn socket_address(text: &str) -> Result<String, &'static str> {
    let (host, port) = text.trim().rsplit_once(':').unwrap_or(("", text.trim()));
    let port: u16 = port.parse().map_err(|_| "give a port or HOST:PORT, as in 127.0.0.1:4100")?;
    Ok(format!("{}:{port}", if host.is_empty() { "127.0.0.1" } else { host }))
}

/// Accepts only what a Hub message can carry.
pub(crate) fn parse_token(text: &str) -> Result<String, &'static str> {
    let fits =
        (1..=200).contains(&text.len()) && !text.contains(|c: char| c.is_control() || "\"=".contains(c));
    if fits { Ok(text.to_owned()) } else { Err("a token is 1 to 200 characters, with no \" or =") }
}

#[derive(Args)]
pub(crate) struct HubArgs {
    /// How long to wait for a Hub engine to start, to rejoin, or to make a move that has no time limit
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    timeout: Duration,
    /// Add all traffic with Hub engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl HubArgs {
    pub fn settings(&self) -> Result<HubSettings> {
        let open =
            |path: &PathBuf| Log::append_to(path).with_context(|| format!("cannot write {}", path.display()));
        Ok(HubSettings {
            timeout: self.timeout,
            own_command: super::OWN_COMMAND.get().cloned().unwrap_or_default(),
            log: self.log.as_ref().map(open).transpose()?.unwrap_or_default(),
        })
    }

    /// The same for a command that also writes games to `pdn`.
    pub fn settings_beside(&self, pdn: Option<&Path>) -> Result<HubSettings> {
        let settings = self.settings()?;
        let [log, pdn] = [self.log.as_deref(), pdn].map(|path| path?.canonicalize().ok());
        ensure!(
            log.is_none_or(|log| !log.is_file() || Some(log) != pdn),
            "--log and --pdn name the same file"
        );
        Ok(settings)
    }
}

/// It may be a Hub engine only if there are `hub` settings.
pub(crate) fn named_player(
    spec: &str,
    options: PlayerOptions,
    hub: Option<&HubSettings>,
) -> Result<NamedPlayer> {
    Ok(NamedPlayer::new(spec, options, hub, &mut output::warn)?)
}

#[derive(Args)]
pub(crate) struct Knowledge {
    /// Use the endgame database of up to N pieces, or none
    #[arg(long, value_name = "N|off")]
    endgame: Option<EndgameOption>,
    /// Use the trap memory, the traps in a file, or none
    #[arg(long, value_name = "on|FILE|off")]
    traps: Option<FileOption>,
}

impl Knowledge {
    pub fn options(&self) -> PlayerOptions {
        PlayerOptions { endgame: self.endgame, traps: self.traps.clone(), ..PlayerOptions::default() }
    }
}

#[derive(Args)]
pub(crate) struct BookArg {
    /// Use the built-in opening book, the one in a file, or none
    #[arg(long, value_name = "on|FILE|off")]
    pub book: Option<FileOption>,
}

/// What a command that runs one engine for a whole game lets it have.
#[derive(Args)]
pub(crate) struct EngineArgs {
    /// Threads for each search [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<usize>,
    /// The most megabytes for its hash table [default: 64]
    #[arg(long, value_name = "MB", value_parser = parse_hash)]
    hash: Option<u32>,
    #[command(flatten)]
    book: BookArg,
    #[command(flatten)]
    knowledge: Knowledge,
}

impl EngineArgs {
    pub fn options(&self) -> PlayerOptions {
        PlayerOptions {
            threads: self.threads,
            hash: self.hash,
            book: self.book.book.clone(),
            ..self.knowledge.options()
        }
    }
}

pub(crate) fn warn_of_unused_traps(player: &PlayerConfig, limit: Limit) {
    let exact =
        matches!(player.limit.unwrap_or(limit), Limit::Depth(_)) && player.resources.options.level.is_none();
    if exact && player.resources.memory.is_some() {
        output::warn(format!("at a fixed depth {} ignores traps; give it nodes or time", player.name));
    }
}

/// Warns of any endgame table or trap memory that has failed. The player has gone on without it.
pub(crate) fn warn_of_faults(player: &PlayerConfig) {
    player.resources.new_faults().for_each(output::warn);
}

pub(crate) fn warn_if_cut_short(log: &Log) {
    if let Some(reason) = log.failure() {
        output::warn(format!("the log ends early: {reason}"));
    }
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Threads {
    /// Threads to use; results do not depend on it [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    pub fn given(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }

    pub fn start(&self) -> Result<()> {
        Threads::start_with(self.given().unwrap_or(0))
    }

    /// 0 means every core.
    pub fn start_with(threads: usize) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()
            .context("cannot start the threads; try fewer with --threads")
    }
}

#[derive(Args)]
#[group(id = "limit", multiple = false)]
pub(crate) struct SearchLimit {
    /// Search every line exactly this many plies
    #[arg(long, value_name = "D", value_parser = value_parser!(u32).range(1..=i64::from(Limit::DEEPEST)))]
    depth: Option<u32>,
    /// Let the engine visit this many positions a move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Let the engine think this long a move, as in 10ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
}

impl SearchLimit {
    pub fn given(&self) -> Option<Limit> {
        self.depth.map(Limit::Depth).or(self.nodes.map(Limit::Nodes)).or(self.move_time.map(Limit::MoveTime))
    }
}
