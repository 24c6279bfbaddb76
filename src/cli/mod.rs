//! The command line: the only part that prints or exits.

#[macro_use]
mod terminal;

mod cluster;
mod commands;
mod event;
mod force;
mod help;
mod hints;
mod judge;
mod options;
mod pdn_file;
mod plot;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::OnceLock;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::playing::{analyze, r#match, play, puzzles, replay, self_play, serve, tournament};
use commands::tools::{bench, book, check_engine, checkerboard_host, endgame, engine, eval, perft, traps};
use commands::training::{compare, config, export, inspect, rate, resume, status, sweep, train};
use terminal::{output, signals};

use crate::network::kernel::Kernel;

static OWN_COMMAND: OnceLock<Vec<String>> = OnceLock::new();

/// Evolves neural networks that play checkers
#[derive(Parser)]
#[command(name = "crownhead", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Train a player from nothing, in a new run
    Train(train::Train),
    /// Go on with a run, or fork it with other settings
    Resume(resume::Resume),
    /// Show a run's progress, strength and health
    Status(status::Status),
    /// Show a generation's members, with their fitness and parents
    Inspect(inspect::Inspect),
    /// Set runs side by side
    Compare(compare::Compare),
    /// Train a grid of settings, and measure each by matches
    Sweep(Box<sweep::SweepCommand>),
    /// Play a run's generations against each other
    Rate(rate::Rate),
    /// Write a run's champion, or any other network, to a file
    Export(export::Export),
    /// Play in the terminal, or practise an opening or an ending
    Play(play::Play),
    /// Open the web page, to play, watch runs and review games
    Serve(serve::Serve),
    /// Play two players against each other
    Match(r#match::Match),
    /// Play a round robin or a gauntlet, with engines that connect too
    Tournament(tournament::Tournament),
    /// Find best lines, mark the mistakes in games, or solve problems
    Analyze(analyze::Analyze),
    /// Turn your own mistakes into positions to solve
    Puzzles(puzzles::Puzzles),
    /// Check and show the games of a PDN file
    Replay(replay::Replay),
    /// Write the positions of a player's own games, to train on
    SelfPlay(self_play::SelfPlayCommand),
    /// Speak the Hub protocol, to another program or a tournament
    Engine(engine::EngineCommand),
    /// Be the engine of lidraughts-bot: `engine` with the plain frame
    #[command(mut_arg("frame", |frame| frame.default_value("plain")))]
    Hub(engine::EngineCommand),
    /// Tell an engine's author what it gets wrong
    CheckEngine(check_engine::CheckEngine),
    /// Build, probe and check the endgame database
    #[command(subcommand)]
    Endgame(endgame::Endgame),
    /// Grow an opening book, and look into one
    #[command(subcommand)]
    Book(book::BookCommand),
    /// Speak Hub for a CheckerBoard engine, as the player checkerboard:FILE needs
    #[command(name = "checkerboard-host", hide = true)]
    CheckerBoardHost(checkerboard_host::CheckerBoardHost),
    /// See and manage the traps that lost games have taught
    Traps(traps::Traps),
    /// Print a network's bare output for a position
    Eval(eval::Eval),
    /// Count the move sequences of a given length
    Perft(perft::Perft),
    /// Time the move generator, the kernels, the search and training
    Bench(bench::Bench),
    /// Print a preset, to start a config file from
    Config(config::Preset),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let program = std::env::current_exe().unwrap_or_else(|_| "crownhead".into());
    main_with(vec![program.to_string_lossy().into_owned()], std::env::args_os()).into()
}

/// Runs a command line, whose first word is the program's name, and returns the exit status. `own_command` is what
/// starts this program again.
///
/// It takes over the process's signals and may end it, so a process calls it once, as the last thing that it does.
pub fn main_with(own_command: Vec<String>, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    OWN_COMMAND.get_or_init(|| own_command);
    let matches = help::grouped(Cli::command()).get_matches_from(arguments);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Err(error) = run(cli.command) else { return 0 };
    if let Some(interrupted) = error.downcast_ref::<signals::Interrupted>() {
        return interrupted.exit_code();
    }
    if error.is::<output::Closed>() {
        return 0;
    }
    output::error(&hints::with_hint(error));
    1
}

fn run(command: Command) -> Result<()> {
    Kernel::requested()?;
    match command {
        Command::Train(command) => command.run(),
        Command::Resume(command) => command.run(),
        Command::Status(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Sweep(command) => command.run(),
        Command::Rate(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Tournament(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Puzzles(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::SelfPlay(command) => command.run(),
        Command::Engine(command) | Command::Hub(command) => command.run(),
        Command::CheckEngine(command) => command.run(),
        Command::Endgame(command) => command.run(),
        Command::Book(command) => command.run(),
        Command::CheckerBoardHost(command) => command.run(),
        Command::Traps(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Config(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "crownhead", &mut script);
            output::write(&String::from_utf8(script)?)
        }
    }
}
