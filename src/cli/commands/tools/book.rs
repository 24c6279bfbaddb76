//! `book`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand, value_parser};
use serde_json::{Value, json};

use crate::book::Book;
use crate::checkers::{Position, Rules};
use crate::cli::force::Force;
use crate::cli::options::{RulesArg, Threads, local_player, position, read_book};
use crate::cli::terminal::interrupt::stop_on_signal;
use crate::cli::terminal::output::{self, shown, span};
use crate::cli::terminal::progress::Progress;
use crate::network::Network;
use crate::notation::{Ballot, parse_move, write_line};
use crate::players::{DEFAULT_PLAYER, FileOption, open_book, parse_duration};
use crate::storage::FileError;
use crate::support::text::shell_path;
use crate::web::api::report;

const DEFAULT_NODES: u64 = 1_000_000;

/// A crash loses at most this much, and the step in hand.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

/// Its file then has 800 MB, and a reader takes no more than 1 GiB.
const MOST_POSITIONS: u32 = 50_000_000;

const PLIES_SHOWN: usize = 8;

#[derive(Subcommand)]
pub(crate) enum BookCommand {
    /// Grow an opening book until it is stopped. The same command goes on with it
    Build(Build),
    /// Show a book's moves and scores in a position
    Probe(Probe),
}

#[derive(Args)]
pub(crate) struct Build {
    /// The network whose searches fill it: a shipped one, a .crown file or a run
    #[arg(default_value = DEFAULT_PLAYER)]
    player: String,
    /// The book's file, as in mine.book
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    rules: RulesArg,
    /// The positions that each search visits [default: 1000000, or as the book began]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(100..))]
    nodes: Option<u64>,
    /// Grow from these openings too [default: three-move for a new English book]
    #[arg(long, value_name = "three-move|eleven-man|FILE")]
    openings: Option<PathBuf>,
    /// Stop after this much time, as in 10m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Stop once the book has at least this many positions
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_POSITIONS)))]
    positions: Option<u32>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(crate) struct Probe {
    /// The moves that lead to the position, as in 11-15 23-19
    moves: Vec<String>,
    /// Where those moves start [default: the start of a game]
    #[arg(long)]
    fen: Option<String>,
    /// The book [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArg,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl BookCommand {
    pub fn run(self) -> Result<()> {
        match self {
            BookCommand::Build(build) => build.run(),
            BookCommand::Probe(probe) => probe.run(),
        }
    }
}

impl Build {
    fn run(self) -> Result<()> {
        self.threads.start()?;
        let saved = self.saved()?;
        let rules = self
            .rules
            .given()
            .or(saved.as_ref().filter(|_| !self.force.is_given()).map(|book| book.recipe.rules));
        let network = local_player(&self.player, rules)?.network()?.clone();
        let mut on_disk = saved.as_ref().map(Book::to_bytes);
        let mut book = self.book_to_grow(saved, &network)?;
        let mut save = |book: &Book| {
            let bytes = book.to_bytes();
            let is_ours = |old: &[u8]| on_disk.as_deref() == Some(old);
            self.force.save(&self.out, &bytes, |old| {
                is_ours(old).then_some(()).ok_or("another process has changed it".to_owned())
            })?;
            on_disk = Some(bytes);
            anyhow::Ok(())
        };
        let (signals, stop) = stop_on_signal()?;
        save(&book)?;

        if let Some(time) = self.time {
            let stop = stop.clone();
            std::thread::spawn(move || {
                std::thread::sleep(time);
                stop.raise();
            });
        }
        output::note(&format!(
            "Growing {} from {} positions. Ctrl-C stops.",
            shown(&self.out),
            book.positions()
        ));
        let (started, before) = (Instant::now(), book.positions());
        let mut last_saved = started;
        let mut progress = Progress::new(self.time.is_some() || self.positions.is_some());
        let most = self.positions.unwrap_or(MOST_POSITIONS) as usize;
        while book.positions() < most && !stop.is_raised() && book.grow(&network, &stop) {
            let of_time = self.time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
            let done = of_time.max(book.positions() as f64 / most as f64).min(1.0);
            progress.show(done, || {
                format!("{} positions after {}", book.positions(), span(started.elapsed().as_secs_f64()))
            });
            if last_saved.elapsed() > SAVE_INTERVAL {
                save(&book)?;
                last_saved = Instant::now();
            }
        }
        drop(progress);
        save(&book)?;
        self.report(&book, book.positions() - before, signals.received().is_some())?;
        Ok(signals.received().map_or(Ok(()), Err)?)
    }

    /// The book that the file holds, if it holds one.
    fn saved(&self) -> Result<Option<Book>> {
        ensure!(!self.out.exists() || self.out.is_file(), "{} is not a plain file", self.out.display());
        match Book::load(&self.out) {
            Ok(book) => Ok(Some(book)),
            Err(FileError::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(_) if self.force.is_given() || self.out.metadata()?.len() == 0 => Ok(None),
            Err(error) => bail!("cannot go on with {}: {error}. {}", self.out.display(), Force::HINT),
        }
    }

    /// The saved book if these options go on with it, and else a new one.
    fn book_to_grow(&self, saved: Option<Book>, network: &Network) -> Result<Book> {
        let (rules, checksum) = (network.rules(), network.genome().checksum());
        let obstacle = saved.as_ref().and_then(|Book { recipe, .. }| match self.nodes {
            _ if (recipe.rules, recipe.network) != (rules, checksum) => Some("by another network".to_owned()),
            Some(nodes) if nodes != recipe.nodes => Some(format!("with --nodes {}", recipe.nodes)),
            _ => None,
        });
        let mut book = match (saved, obstacle) {
            (Some(book), None) => book,
            (_, Some(how)) if !self.force.is_given() => {
                bail!("cannot go on with {}: it was grown {how}. {}", self.out.display(), Force::HINT)
            }
            _ => {
                let mut book = Book::begin(network, self.nodes.unwrap_or(DEFAULT_NODES));
                if rules == Rules::English && self.openings.is_none() {
                    book.add_roots(Ballot::all().iter().map(|ballot| *ballot.opening.position()));
                }
                book
            }
        };
        if let Some(path) = &self.openings {
            book.add_roots(read_book(path, Some(rules), None)?.iter().map(|opening| *opening.position()));
        }
        Ok(book)
    }

    fn report(&self, book: &Book, added: usize, interrupted: bool) -> Result<()> {
        let positions = book.positions();
        if self.json {
            let file = self.out.to_string_lossy();
            return output::json(
                &json!({ "file": file, "positions": positions, "added": added, "interrupted": interrupted }),
            );
        }
        let path = shell_path(&self.out);
        say!(
            "{} has {positions} positions, of which {added} are new. The same command goes on.",
            shown(&self.out)
        )?;
        say!("  Look at it:  crownhead book probe --book {path}")?;
        say!("  Play it:     crownhead play {} --book {path}", shell_path(Path::new(&self.player)))
    }
}

impl Probe {
    fn run(self) -> Result<()> {
        let book = self.open()?;
        let mut position = position(book.recipe.rules, self.fen.as_deref())?;
        for text in self.moves.iter().flat_map(|moves| moves.split_whitespace()) {
            position = position.after(parse_move(&position, text)?);
        }
        match self.json {
            true => output::json(
                &json!({ "fen": position.fen(), "moves": Value::from(report::book_moves(&book, &position)) }),
            ),
            false => print_moves(&book, &position),
        }
    }

    fn open(&self) -> Result<Arc<Book>> {
        let Some(path) = &self.book else {
            return Ok(open_book(&FileOption::Default, self.rules.or_default())?.expect("it is not off"));
        };
        let book = Book::load(path).with_context(|| format!("cannot read {}", path.display()))?;
        book.recipe.rules.must_be(self.rules.given().unwrap_or(book.recipe.rules), path.display())?;
        Ok(Arc::new(book))
    }
}

fn print_moves(book: &Book, position: &Position) -> Result<()> {
    let moves = book.moves(position);
    if moves.is_empty() {
        return say!("The book has no move for {position}.");
    }
    let mut rows = vec![["Move", "Then", "Score", "Searches"].map(str::to_owned).to_vec()];
    for listed in moves {
        let line = write_line(position, &book.line(position, listed).moves);
        let then = line[1..line.len().min(PLIES_SHOWN)].join(" ");
        rows.push(vec![line[0].clone(), then, listed.score.to_string(), listed.searches.to_string()]);
    }
    output::table(&rows, 2)?;
    say!(
        "Scores are in men, for {}. A move that is not listed scored no better than the last.",
        position.turn()
    )
}
