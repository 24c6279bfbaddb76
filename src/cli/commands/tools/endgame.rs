//! `endgame`.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, value_parser};
use serde_json::{Value, json};

use crate::checkers::{Checkers, Position, Rules};
use crate::cli::options::{RulesArg, Threads, position, rules_flag};
use crate::cli::terminal::interrupt::PartialResult;
use crate::cli::terminal::output::{self, short, shown, span};
use crate::cli::terminal::progress::Progress;
use crate::endgame::{self, BuildEvent, Database, MOST_PIECES, TableStats};
use crate::notation::write_move;
use crate::players::{QUICK_PIECES, Resources, endgame_folder};
use crate::search::{Tablebase, Verdict};

/// The most positions that `probe` visits to check its results against the draw rules.
const PROBE_NODES: u64 = 3_000_000;

#[derive(Subcommand)]
pub(crate) enum Endgame {
    /// Solve every position of up to N pieces. It goes on after an interruption, mends damaged files and converts old ones
    Build {
        /// On one core 4 take a second, 6 take two minutes and 200 MB, and 7 half an hour and 4 GB
        #[arg(long, value_name = "N", default_value_t = QUICK_PIECES, value_parser = piece_count())]
        pieces: u32,
        #[command(flatten)]
        rules: RulesArg,
        #[command(flatten)]
        threads: Threads,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Look a position up
    Probe {
        fen: String,
        #[command(flatten)]
        rules: RulesArg,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Count the wins, losses and draws
    Stats {
        #[command(flatten)]
        scope: Scope,
        /// A row for each mix of kings and men
        #[arg(long)]
        classes: bool,
    },
    /// Check every entry against its successors
    Verify {
        #[command(flatten)]
        scope: Scope,
        #[command(flatten)]
        threads: Threads,
    },
}

#[derive(Args)]
pub(crate) struct Scope {
    /// Stop at this many pieces [default: all that has been built]
    #[arg(long, value_name = "N", value_parser = piece_count())]
    pieces: Option<u32>,
    #[command(flatten)]
    rules: RulesArg,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn piece_count() -> impl clap::builder::TypedValueParser<Value = u32> {
    value_parser!(u32).range(2..=i64::from(MOST_PIECES))
}

/// What to type to build a database.
pub(crate) fn build_command(rules: Rules, pieces: u32) -> String {
    format!("crownhead endgame build --pieces {pieces}{}", rules_flag(rules))
}

impl Scope {
    fn resolve(&self, folder: &Path) -> Result<(Rules, u32)> {
        let rules = self.rules.or_default();
        let pieces = self.pieces.or_else(|| Database::begun(folder, rules)).with_context(|| {
            let folder = endgame::folder_of(folder, rules);
            let command = build_command(rules, QUICK_PIECES);
            format!("{} holds no database; `{command}` builds one", folder.display())
        })?;
        Ok((rules, pieces))
    }
}

impl Endgame {
    pub fn run(self) -> Result<()> {
        let folder = endgame_folder()?;
        match self {
            Endgame::Build { pieces, rules, threads, json } => {
                threads.start()?;
                build(&folder, rules.or_default(), pieces, json)
            }
            Endgame::Probe { fen, rules, json } => {
                probe(&folder, &position(rules.or_default(), Some(&fen))?, json)
            }
            Endgame::Stats { scope, classes } => {
                let (rules, pieces) = scope.resolve(&folder)?;
                stats(&Database::open(&folder, rules, pieces)?, classes, scope.json)
            }
            Endgame::Verify { scope, threads } => {
                threads.start()?;
                let (rules, pieces) = scope.resolve(&folder)?;
                verify(&folder, rules, pieces, scope.json)
            }
        }
    }
}

fn build(folder: &Path, rules: Rules, pieces: u32, json: bool) -> Result<()> {
    let started = Instant::now();
    let advice = format!("`{}` goes on from the tables that are done.", build_command(rules, pieces));
    let built = with_progress("Solving", pieces, json, advice, |watch| {
        endgame::build(folder, rules, pieces, true, watch)
    })??;
    let [results, distances] = Database::bytes(folder, rules, pieces);
    let seconds = started.elapsed().as_secs_f64();
    let folder = &endgame::folder_of(folder, rules);
    if json {
        return output::json(&json!({
            "pieces": pieces,
            "folder": folder.to_string_lossy(),
            "files_built": built,
            "bytes": results + distances,
        "search_bytes": results,
            "interrupted": false,
        }));
    }
    let work = match built {
        0 => "Nothing was missing".to_owned(),
        1 => format!("Built 1 table in {}", span(seconds)),
        _ => format!("Built {built} tables in {}", span(seconds)),
    };
    let [all, read] = [results + distances, results].map(|bytes| short(bytes as f64));
    say!(
        "{work}. {} holds all endings of up to {pieces} pieces in {all}B, of which a search reads {read}B.",
        shown(folder)
    )
}

fn verify(folder: &Path, rules: Rules, pieces: u32, json: bool) -> Result<()> {
    let advice = "No wrong entry was found so far.".to_owned();
    let positions = with_progress("Checking", pieces, json, advice, |watch| {
        endgame::verify(folder, rules, pieces, watch)
    })??;
    match json {
        true => output::json(&json!({ "pieces": pieces, "positions": positions, "interrupted": false })),
        false => say!("All {positions} positions of up to {pieces} pieces agree with their successors."),
    }
}

/// Runs `work` under a progress line. A signal prints the share that is done, and `advice`.
fn with_progress<T>(
    verb: &'static str,
    pieces: u32,
    json: bool,
    advice: String,
    work: impl FnOnce(&mut dyn FnMut(BuildEvent)) -> T,
) -> Result<T> {
    let partial = PartialResult::new(0.0, move |done: f64| {
        output::note(&format!("Stopped at {:.0}%. {advice}", (100.0 * done).floor()));
        let summary = json!({ "pieces": pieces, "done": done, "interrupted": true });
        if json { output::json(&summary) } else { Ok(()) }
    })?;
    let mut show = progress_line(verb);
    let result = work(&mut |report| {
        if let BuildEvent::Progress(_, share) = report {
            partial.update(|done| *done = share);
        }
        show(report);
    });
    partial.finish();
    Ok(result)
}

/// [`Resources::add_defaults`], with a progress line if it has to build the database.
pub(crate) fn add_defaults(resources: &mut Resources) {
    let mut warnings = Vec::new();
    resources.add_defaults(&mut progress_line("Once only, solving endings of"), &mut |warning| {
        warnings.push(warning)
    });
    warnings.into_iter().for_each(output::warn);
}

fn progress_line(verb: &'static str) -> impl FnMut(BuildEvent) {
    let mut progress = Progress::new(true);
    let started = Instant::now();
    move |report| match report {
        BuildEvent::Waiting => progress.note("Waiting for another process that is building the database."),
        BuildEvent::Warning(warning) => progress.note(&warning),
        BuildEvent::Damaged(path, cause) => {
            progress.warn(format!("building {} again, as {cause}", path.display()))
        }
        BuildEvent::Progress(class, done) => progress.show(done, || {
            let left = started.elapsed().as_secs_f64() * (1.0 - done) / done;
            let left = if done > 0.02 { format!(", about {} left", span(left)) } else { String::new() };
            format!("{verb} {} pieces, {class}: {:.0}%{left}", class.pieces(), 100.0 * done)
        }),
    }
}

fn probe(folder: &Path, position: &Position, json: bool) -> Result<()> {
    let pieces = position.piece_count();
    ensure!(pieces <= MOST_PIECES, "{position} has {pieces} pieces, and the database ends at {MOST_PIECES}");
    ensure!(
        position.they_have_pieces(),
        "{} has no pieces, so the game was over before this turn",
        !position.turn()
    );
    let database = Database::open(folder, position.rules(), pieces)?;
    let table = database.probe(position);
    let game = Checkers::new(*position);
    let mut solver = <dyn Tablebase>::solver(&database, &game, PROBE_NODES);
    let verdict = solver.verdict(&game);
    let ranked = solver.rank_moves(&game, &position.legal_moves(), usize::MAX).unwrap_or_default();
    if let Some(fault) = database.take_fault() {
        return Err(fault.into());
    }
    let table = table.context("a man stands on his crowning row; write him as a king, with K")?;
    let result = Probed { table, verdict };
    let mut moves = Vec::new();
    for ranked in ranked {
        moves.push((
            write_move(position, ranked.played),
            Probed { table: ranked.table, verdict: ranked.verdict },
        ));
    }
    if json {
        let mut answer = result.json("fen", &position.fen());
        answer["best_move"] = json!(moves.first().map(|(best, _)| best));
        answer["moves"] = moves.iter().map(|(played, result)| result.json("move", played)).collect();
        return output::json(&answer);
    }
    say!("{} to move: {}", position.turn(), result.words())?;
    let rows: Vec<_> =
        moves.iter().map(|(played, result)| vec![format!("  {played}"), result.words()]).collect();
    output::table(&rows, 2)
}

/// The result of a position or a move, without the draw rules and, if that was settled, with them.
struct Probed {
    table: Verdict,
    verdict: Option<Verdict>,
}

impl Probed {
    fn words(&self) -> String {
        match self.verdict {
            None => format!("{}, unless a count of moves comes first", self.table),
            Some(Verdict::DRAW) if self.table != Verdict::DRAW => {
                format!("draw, as a count of moves comes before the {}", self.table)
            }
            Some(verdict) => verdict.to_string(),
        }
    }

    fn json(&self, key: &str, subject: &str) -> Value {
        let verdict = self.verdict.unwrap_or(self.table);
        json!({ key: subject, "result": verdict.word(), "plies": verdict.plies(), "settled": self.verdict.is_some() })
    }
}

fn stats(database: &Database, by_class: bool, json: bool) -> Result<()> {
    if json {
        return output::json(&stats_json(database));
    }
    let named: Vec<(String, TableStats)> = match by_class {
        true => database.table_stats().map(|(class, stats)| (class.to_string(), stats)).collect(),
        false => totals(database).map(|(pieces, stats)| (pieces.to_string(), stats)).collect(),
    };
    let heading = ["Pieces", "Longest win", "Plies", "Positions", "Wins", "Losses", "Draws"];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for (name, stats) in named {
        let counts = [stats.longest_win.into(), stats.positions(), stats.wins, stats.losses, stats.draws];
        let mut row = vec![name, stats.longest_win_position(database.rules()).to_string()];
        row.extend(counts.map(|count| count.to_string()));
        rows.push(row);
    }
    output::table(&rows, 2)?;
    say!("These are the tables' own results. `probe` gives a position's result under the draw rules.")
}

/// For each number of pieces, all its classes together.
fn totals(database: &Database) -> impl Iterator<Item = (u32, TableStats)> {
    (2..=database.pieces()).map(|pieces| {
        let classes = database.table_stats().filter(|(class, _)| class.pieces() == pieces);
        (pieces, classes.map(|(_, stats)| stats).fold(TableStats::default(), TableStats::merged))
    })
}

fn stats_json(database: &Database) -> Value {
    let row = |pieces: u32, stats: TableStats| {
        json!({
            "pieces": pieces,
            "positions": stats.positions(),
            "wins": stats.wins,
            "losses": stats.losses,
            "draws": stats.draws,
            "longest_win_plies": stats.longest_win,
            "longest_loss_plies": (stats.losses > 0).then_some(stats.longest_loss),
            "longest_win_fen": stats.longest_win_position(database.rules()).fen(),
        })
    };
    let mut classes = Vec::new();
    for (class, stats) in database.table_stats() {
        let mut row = row(class.pieces(), stats);
        for (side, name) in ["mover", "other"].into_iter().enumerate() {
            row[format!("{name}_kings")] = class.kings[side].into();
            row[format!("{name}_men")] = class.men[side].into();
        }
        classes.push(row);
    }
    let totals: Value = totals(database).map(|(pieces, stats)| row(pieces, stats)).collect();
    json!({ "pieces": database.pieces(), "totals": totals, "classes": classes })
}
