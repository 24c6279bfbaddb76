//! `engine`.

use std::cell::RefCell;
use std::io;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::checkers::{Numbering, Rules};
use crate::cli::options::{
    EngineArgs, HubArgs, PLAYER_HELP, RulesArg, named_player, parse_token, socket_address, warn_if_cut_short,
    warn_of_faults,
};
use crate::cli::terminal::output;
use crate::players::{DEFAULT_PLAYER, FileOption, PlayerConfig, PlayerOptions, parse_duration};
use crate::protocol::hub::{Dialect, Disconnect, EngineOptions, Frame, Server};
use crate::search::{DEFAULT_HASH_MEGABYTES, Limit};
use crate::support::seed::Seed;

/// For a `go` with no `level` before it.
const DEFAULT_LIMIT: Limit = Limit::MoveTime(Duration::from_secs(1));
const RETRY_PAUSE: Duration = Duration::from_millis(250);

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(crate) struct EngineCommand {
    /// Who plays. A limit of its own outranks the levels that are sent
    #[arg(default_value = DEFAULT_PLAYER)]
    player: String,
    #[command(flatten)]
    rules: RulesArg,
    /// Join the tournament at this address, and rejoin it if the connection drops
    #[arg(long, value_name = "[HOST:]PORT", value_parser = socket_address)]
    connect: Option<String>,
    /// Keep trying to connect for this long
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    retry: Duration,
    /// The tournament's join token
    #[arg(long, env = "CROWNHEAD_TOKEN", hide_env_values = true, value_parser = parse_token)]
    token: Option<String>,
    /// The name to give [default: Crownhead and the player]
    #[arg(long)]
    name: Option<String>,
    /// How positions are spelt: pydraughts or plain
    #[arg(long, default_value = "pydraughts")]
    frame: Frame,
    /// How squares are counted: standard, reversed or classroom
    #[arg(long, default_value = "standard")]
    numbering: Numbering,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    engines: HubArgs,
}

impl EngineCommand {
    pub fn run(self) -> Result<()> {
        let hub = self.engines.settings()?;
        let named = named_player(&self.player, self.engine.options(), Some(&hub))?;
        // Unless the rules are settled here, the other end may choose them.
        let settled = self.rules.given().or(named.rules());
        let player = RefCell::new(named.clone().open(settled, &mut output::warn)?);
        let options = engine_options(&player.borrow());
        let engine = |rules, wanted: Option<EngineOptions>| {
            if (player.borrow().rules(), engine_options(&player.borrow())) != (rules, wanted) {
                let changes =
                    wanted.map(|wanted| player_options(wanted, named.options())).unwrap_or_default();
                let opened = named.clone().with_options(changes).open(Some(rules), &mut output::warn);
                player.replace(opened.map_err(|error| error.to_string())?);
            }
            Ok(player.borrow().player(DEFAULT_LIMIT, Seed::fresh()))
        };
        let server = Server {
            name: &self.name.clone().unwrap_or_else(|| format!("Crownhead {}", named.name)),
            token: self.connect.as_ref().and(self.token.as_deref()),
            dialect: Dialect {
                frame: self.frame,
                numbering: self.numbering,
                rules: settled.unwrap_or_default(),
            },
            variants: settled.as_ref().map_or(Rules::ALL, std::slice::from_ref),
            options,
            own_limit: named.limit,
            default_limit: DEFAULT_LIMIT,
            engine: &engine,
            after_search: &|| warn_of_faults(&player.borrow()),
            log: &hub.log,
        };
        match &self.connect {
            Some(address) => self.join(&server, address)?,
            None => drop(server.serve(io::stdin(), io::stdout())),
        }
        warn_if_cut_short(&hub.log);
        Ok(())
    }

    fn join(&self, server: &Server, address: &str) -> Result<()> {
        let mut last_heard = Instant::now();
        loop {
            let failure = match TcpStream::connect(address) {
                Err(error) => error,
                Ok(stream) => {
                    stream.set_nodelay(true)?;
                    output::note(&format!("Connected to {address} as {}.", server.name));
                    match server.serve(stream.try_clone()?, stream) {
                        Disconnect::Quit => return Ok(()),
                        Disconnect::Refused(reason) => bail!("{address} refused us: {reason}"),
                        Disconnect::Dropped => last_heard = Instant::now(),
                        Disconnect::Unanswered => {}
                    }
                    io::Error::other("it hung up")
                }
            };
            if last_heard.elapsed() > self.retry {
                return Err(failure).context(format!(
                    "cannot join {address}; is `crownhead tournament --listen` running there?"
                ));
            }
            std::thread::sleep(RETRY_PAUSE);
        }
    }
}

/// What Hub's parameters show of a player. One that does not search has none.
fn engine_options(player: &PlayerConfig) -> Option<EngineOptions> {
    let options = &player.resources.options;
    player.searches().then(|| EngineOptions {
        hash_megabytes: options.hash.unwrap_or(DEFAULT_HASH_MEGABYTES),
        threads: options.threads.unwrap_or(1) as u32,
        uses_book: player.resources.book.is_some(),
    })
}

/// What those parameters ask of a player. Only the command line can name a book's file, which is among the `given`.
fn player_options(wanted: EngineOptions, given: &PlayerOptions) -> PlayerOptions {
    let book = match &given.book {
        _ if !wanted.uses_book => FileOption::Off,
        Some(file @ FileOption::File(_)) => file.clone(),
        _ => FileOption::Default,
    };
    let (hash, threads) = (Some(wanted.hash_megabytes), Some(wanted.threads as usize));
    PlayerOptions { hash, threads, book: Some(book), ..PlayerOptions::default() }
}
