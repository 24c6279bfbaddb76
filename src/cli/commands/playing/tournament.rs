//! `tournament`.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::net::TcpListener;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, value_parser};
use serde_json::{Value, json};

use crate::arena::Elo;
use crate::checkers::Rules;
use crate::cli::event::{EventArgs, Prepared, of_game};
use crate::cli::options::{PLAYER_HELP, parse_token, socket_address};
use crate::cli::terminal::output::{self, shown};
use crate::cli::terminal::progress::Progress;
use crate::players::parse_duration;
use crate::support::text::excerpt;
use crate::tournament::{Entrant, Format, Lobby, LobbyConfig, MOST_ENGINES, Results};
use crate::web::api::report::with_elo;

const DEFAULT_GAMES: usize = 20;

/// How long engines have to join if no flag says, and there is no terminal on which to press Enter.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(crate) struct Tournament {
    /// The local players. They search to depth 4 unless told otherwise
    #[arg(value_name = "PLAYER", num_args = 0..=MOST_ENGINES)]
    players: Vec<String>,
    /// Games between each two players, rounded up to whole pairs [default: 20, or all of --openings]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: Option<u32>,
    /// Let the first player meet each of the others, who do not meet each other
    #[arg(long, requires = "players")]
    gauntlet: bool,
    /// Let engines join over TCP. A bare port is on loopback; any other address needs a token to join
    #[arg(long, value_name = "[HOST:]PORT", value_parser = socket_address)]
    listen: Option<String>,
    /// Start as soon as this many engines have joined
    #[arg(long, value_name = "N", requires = "listen", value_parser = value_parser!(u16).range(1..=MOST_ENGINES as i64))]
    engines: Option<u16>,
    /// Start after this long, with whoever has joined [default: on Enter, or after 60s off a terminal]
    #[arg(long, value_name = "TIME", requires = "listen", value_parser = parse_duration)]
    wait: Option<Duration>,
    /// The token that engines must give [default: none on loopback, and a random one elsewhere]
    #[arg(long, env = "CROWNHEAD_TOKEN", hide_env_values = true, value_parser = parse_token)]
    token: Option<String>,
    #[command(flatten)]
    args: EventArgs,
}

impl Tournament {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.players.len() >= 2 || self.listen.is_some(),
            "a tournament needs two players, or --listen"
        );
        let bind =
            |address| TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"));
        let listener = self.listen.as_ref().map(bind).transpose()?;
        let format = if self.gauntlet { Format::Gauntlet } else { Format::RoundRobin };
        let mut prepared = self.args.prepare("tournament", format, &self.players)?;
        let lobby = listener.map(|listener| self.open_lobby(listener, &prepared)).transpose()?;
        let remotes = lobby.as_ref().map(|lobby| self.wait_for_engines(lobby, &prepared));
        let remotes = remotes.transpose()?.unwrap_or_default();
        ensure!(
            self.players.len() + remotes.len() >= 2,
            "a tournament needs two players, and too few have joined"
        );

        let path = match &self.args.pdn {
            Some(path) => path.clone(),
            None => open_new_log(&mut prepared)?,
        };
        output::note(&format!("Saving the games to {}.", shown(&path)));
        let time_control = prepared.event.conditions.time_control();
        let rules = prepared.event.conditions.rules;
        let watch = |_: &Results, progress: &Progress| {
            lobby.iter().flat_map(Lobby::news).for_each(|news| progress.note(&news));
            ControlFlow::Continue(String::new())
        };
        prepared.play(remotes, prepared.rounds(self.games, DEFAULT_GAMES), watch, |results, interrupted| {
            // Engines that are not dismissed keep trying to rejoin, ready for the tournament to be resumed.
            if !interrupted {
                lobby.iter().for_each(Lobby::dismiss);
            }
            let ranking = results.standings.ranking();
            if self.args.json {
                return output::json(&to_json(results, format, rules, &ranking, &path, interrupted));
            }
            let meaning = match format {
                Format::RoundRobin => {
                    print_cross_table(results, &ranking).map(|()| "Ratings average 0".to_owned())?
                }
                Format::Gauntlet => print_gauntlet(results)
                    .map(|()| format!("The figures are for {}", excerpt(&results.names[0])))?,
            };
            say!(
                "{} games{} at {time_control}. {meaning}, with 95% intervals.",
                results.games,
                of_game(rules)
            )
        })
    }

    fn open_lobby(&self, listener: TcpListener, prepared: &Prepared) -> Result<Lobby> {
        let exposed = !listener.local_addr()?.ip().is_loopback();
        let random = || {
            getrandom::u64()
                .map(|bits| format!("{bits:016x}"))
                .map_err(|error| anyhow!("cannot make a token: {error}"))
        };
        let token = self.token.clone().map(Ok).or_else(|| exposed.then(random)).transpose()?;
        let option = match (&self.token, &token) {
            (None, Some(made)) => format!(" --token {made}"),
            (Some(_), _) => " --token TOKEN".to_owned(),
            _ => String::new(),
        };
        let config = LobbyConfig {
            rules: prepared.event.conditions.rules,
            token,
            timeout: prepared.hub.timeout,
            log: prepared.hub.log.clone(),
            local_names: prepared.event.local_names(),
            expected: prepared.event.saved_remote_names(),
        };
        let lobby = Lobby::open(listener, config)?;
        let address = lobby.address;
        let reachable = if address.ip().is_unspecified() {
            format!("THIS-HOST:{}", address.port())
        } else {
            address.to_string()
        };
        output::note(&format!("Listening on {address}"));
        output::note(&format!("Join with: crownhead engine --connect {reachable}{option} --name NAME"));
        Ok(lobby)
    }

    /// Waits for the engines, and returns them once the games may start.
    fn wait_for_engines(&self, lobby: &Lobby, prepared: &Prepared) -> Result<Vec<Arc<dyn Entrant>>> {
        // A job in the background would be suspended for reading the terminal, so it is read only if need be.
        let no_start_given = self.engines.is_none() && self.wait.is_none();
        let read_line = || std::thread::spawn(|| io::stdin().read_line(&mut String::new()));
        let enter = (no_start_given && io::stdin().is_terminal()).then(read_line);
        let wait = self.wait.or((no_start_given && enter.is_none()).then_some(DEFAULT_WAIT));
        let triggers = [
            self.engines.map(|count| format!("when {count} have joined")),
            wait.map(|wait| format!("in {}", humantime::format_duration(wait))),
            enter.as_ref().map(|_| "when you press Enter".to_owned()),
        ];
        output::note(&format!(
            "The games start {}.",
            triggers.into_iter().flatten().collect::<Vec<_>>().join(", or ")
        ));
        let opened = Instant::now();
        while !(self.engines.is_some_and(|count| lobby.connected() >= count.into())
            || wait.is_some_and(|wait| opened.elapsed() >= wait)
            || enter.as_ref().is_some_and(|enter| enter.is_finished()))
        {
            prepared.signals.received().map_or(Ok(()), Err)?;
            lobby.news().for_each(|news| output::note(&news));
            std::thread::sleep(Duration::from_millis(20));
        }
        let remotes = lobby.close();
        lobby.news().for_each(|news| output::note(&news));
        Ok(remotes)
    }
}

/// Saves the games to the first `tournament-N.pdn` that does not exist yet.
fn open_new_log(prepared: &mut Prepared) -> Result<PathBuf> {
    let mut paths = (1..).map(|number| PathBuf::from(format!("tournament-{number}.pdn")));
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    prepared.event.open_log(&path, &mut output::warn)?;
    Ok(path)
}

fn to_json(
    results: &Results,
    format: Format,
    rules: Rules,
    ranking: &[(usize, Elo)],
    path: &Path,
    interrupted: bool,
) -> Value {
    let players = ranking.iter().map(|&(entrant, elo)| {
        let total = results.standings.total(entrant);
        let against = ranking.iter().map(|&(other, _)| {
            let is_met = other != entrant && (format == Format::RoundRobin || entrant.min(other) == 0);
            is_met.then(|| results.standings.between(entrant, other).points())
        });
        let player = json!({
            "name": results.names[entrant],
            "games": total.games(),
            "points": total.points(),
            "wins": total.wins(),
            "draws": total.draws(),
            "losses": total.losses(),
            "forfeits": results.standings.forfeits(entrant),
            "points_against": against.collect::<Vec<_>>(),
        });
        let mut player = with_elo(player, Some(elo));
        if format == Format::Gauntlet && entrant > 0 {
            player["against_first"] = with_elo(json!({}), (total.games() > 0).then(|| total.elo()));
        }
        player
    });
    json!({
        "rules": rules.name(),
        "games": results.games,
        "pdn": path.to_string_lossy(),
        "players": players.collect::<Value>(),
        "interrupted": interrupted,
    })
}

fn print_cross_table(results: &Results, ranking: &[(usize, Elo)]) -> Result<()> {
    let names = short_names(&results.names);
    let headings = ["", "Player", "Elo", "Points", "Won", "Drawn", "Lost", "Forfeits"].map(String::from);
    let mut rows =
        vec![headings.into_iter().chain((1..=ranking.len()).map(|place| place.to_string())).collect()];
    for (place, &(entrant, elo)) in (1..).zip(ranking) {
        let total = results.standings.total(entrant);
        let mut row =
            vec![format!("{place}"), names[entrant].clone(), elo.to_string(), total.points().to_string()];
        row.extend(
            [total.wins(), total.draws(), total.losses(), results.standings.forfeits(entrant)]
                .map(|count| count.to_string()),
        );
        row.extend(ranking.iter().map(|&(other, _)| match other == entrant {
            true => "-".to_owned(),
            false => results.standings.between(entrant, other).points().to_string(),
        }));
        rows.push(row);
    }
    output::table(&rows, 2)
}

/// The first player's results against each of the others, and against them all.
fn print_gauntlet(results: &Results) -> Result<()> {
    let mut rows = vec![["Against", "Elo", "Points", "Won", "Drawn", "Lost"].map(String::from).to_vec()];
    let each = short_names(&results.names).into_iter().enumerate().skip(1);
    let each = each.map(|(opponent, name)| (name, results.standings.between(0, opponent)));
    for (name, tally) in each.chain([("All".to_owned(), results.standings.total(0))]) {
        let elo = if tally.games() > 0 { tally.elo().to_string() } else { "-".to_owned() };
        let counts = [tally.wins(), tally.draws(), tally.losses()].map(|count| count.to_string());
        rows.push([name, elo, tally.points().to_string()].into_iter().chain(counts).collect());
    }
    output::table(&rows, 1)
}

/// The names cut short, unless that would make two of them alike.
fn short_names(names: &[String]) -> Vec<String> {
    let short: Vec<String> = names.iter().map(|name| excerpt(name)).collect();
    if short.iter().collect::<HashSet<_>>().len() == names.len() { short } else { names.to_vec() }
}
