//! What to type after an error of the library's, which knows no flags or commands.

use anyhow::anyhow;

use crate::arena::OpeningsError;
use crate::cli::commands::tools::endgame::build_command;
use crate::endgame::{Class, EndgameError};
use crate::notation::PdnError;
use crate::players::PlayerError;
use crate::run::{ConfigError, RunError};
use crate::support::text::shell_path;
use crate::sweep::SweepError;
use crate::tournament::EventError;
use crate::traps::TrapFileError;

pub(crate) fn with_hint(error: anyhow::Error) -> anyhow::Error {
    let hint = error.chain().find_map(|cause| {
        let of_player = || cause.downcast_ref().and_then(for_player);
        cause
            .downcast_ref()
            .and_then(for_run)
            .or_else(|| cause.downcast_ref().and_then(for_config))
            .or_else(|| cause.downcast_ref().and_then(for_event))
            .or_else(|| cause.downcast_ref().and_then(for_endgame))
            .or_else(|| cause.downcast_ref().and_then(for_traps))
            .or_else(|| cause.downcast_ref().and_then(for_sweep))
            .or_else(|| cause.downcast_ref().and_then(for_pdn))
            .or_else(|| cause.downcast_ref().and_then(for_openings))
            .or_else(of_player)
    });
    match hint {
        Some(hint) => anyhow!("{error:#}. {hint}"),
        None => error,
    }
}

fn for_player(error: &PlayerError) -> Option<String> {
    match error {
        PlayerError::Run(error) => for_run(error),
        PlayerError::Endgame(error) => for_endgame(error),
        PlayerError::Traps(error) => for_traps(error),
        PlayerError::NoBook(rules) => {
            Some(format!("`crownhead book build --rules {rules} -o FILE` grows one"))
        }
        PlayerError::NeedsTime(_) => Some("Give --move-time or --clock".to_owned()),
        PlayerError::DidNotStart { name, .. } if name.to_ascii_lowercase().starts_with("checkerboard:") => {
            None
        }
        PlayerError::DidNotStart { .. } => Some("`crownhead check-engine` tests an engine".to_owned()),
        _ => None,
    }
}

fn for_sweep(error: &SweepError) -> Option<String> {
    match error {
        SweepError::Run(error) => for_run(error),
        SweepError::TooManyRuns { .. } => Some("Lower --seeds, or vary less at once".to_owned()),
        SweepError::InsideRun(_) => Some("Choose another --out".to_owned()),
        _ => None,
    }
}

fn for_event(error: &EventError) -> Option<String> {
    match error {
        EventError::TooManyGames { .. } => Some("Lower --games".to_owned()),
        EventError::MissingPlayer(_) => Some("Give --listen, so that it can rejoin".to_owned()),
        EventError::Log { .. } => None,
    }
}

fn for_run(error: &RunError) -> Option<String> {
    Some(match error {
        RunError::Config(error) => return for_config(error),
        RunError::NotARun(path) => format!("`crownhead train --out {}` starts one", shell_path(path)),
        RunError::AlreadyARun(path) => {
            format!("Go on with `crownhead resume {}`, or choose another --out", shell_path(path))
        }
        RunError::OtherSettings { .. } => "Give the same ones, or choose another --out".to_owned(),
        RunError::NotEmpty(_) => "Choose another --out".to_owned(),
        RunError::NoSuchMember { path, generation, .. } => {
            format!("`crownhead inspect {}@{generation}` lists them", shell_path(path))
        }
        RunError::OneMember(path) => {
            format!("`crownhead train --from {}` starts a new run from it", shell_path(path))
        }
        RunError::NotReached { path, generation, .. } => {
            format!("`crownhead resume {} --generations {generation}` goes on", shell_path(path))
        }
        RunError::ThinnedOut { path, generation, before, .. } => format!(
            "`crownhead resume {}@{before} --generations {generation}` recomputes it in a new folder, \
             if this release trained it",
            shell_path(path)
        ),
        _ => return None,
    })
}

fn for_config(error: &ConfigError) -> Option<String> {
    Some(match error {
        ConfigError::Empty(_) => "`crownhead config` prints a file to start from".to_owned(),
        ConfigError::OtherStrategy { preset, .. } => format!("Start from it with --config {preset}"),
        ConfigError::StrategyChanged => "Start a new run with `crownhead train`".to_owned(),
        _ => return None,
    })
}

fn for_endgame(error: &EndgameError) -> Option<String> {
    let build = |class: &Class| format!("`{}`", build_command(class.rules, class.pieces()));
    Some(match error {
        EndgameError::Missing { class, .. } => format!("{} builds it", build(class)),
        EndgameError::Damaged { class, .. } => format!("{} rebuilds it", build(class)),
        EndgameError::Wrong { class, .. } => format!("Delete it, and {} rebuilds it", build(class)),
        _ => return None,
    })
}

fn for_traps(error: &TrapFileError) -> Option<String> {
    matches!(error, TrapFileError::Full(_)).then(|| "`crownhead traps forget` makes room".to_owned())
}

fn for_pdn(error: &PdnError) -> Option<String> {
    matches!(error, PdnError::SeveralRules(_)).then(|| "Say which with --rules".to_owned())
}

fn for_openings(error: &OpeningsError) -> Option<String> {
    if let OpeningsError::Pdn(error) = error { for_pdn(error) } else { None }
}
