//! Reading the games of a PDN file that a command was given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::progress::Progress;
use crate::notation::{PdnError, PdnGame, PdnReader};

/// After this many of each, bad games and warnings are only counted.
const WARNINGS_SHOWN: u64 = 10;

/// `-` is standard input.
pub(super) fn open(path: &Path) -> Result<PdnReader<Box<dyn Read>>> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?),
    };
    Ok(PdnReader::new(source))
}

/// Hands over the legal games with their numbers, or `only` one, enough at a time to keep every thread busy.
pub(super) fn in_batches(
    path: &Path,
    only: Option<u64>,
    mut handle: impl FnMut(&[(u64, PdnGame)], &mut Progress) -> Result<()>,
) -> Result<()> {
    let (mut batch, mut legal, mut bad, mut progress) = (Vec::new(), 0, 0, Progress::new(false));
    let mut warnings = 0;
    for (number, game) in (1..=only.unwrap_or(u64::MAX)).zip(open(path)?) {
        match game {
            Ok(_) | Err(PdnError::Game(_)) if only.is_some_and(|only| number < only) => {}
            Ok(game) => {
                for warning in game.warnings() {
                    warnings += 1;
                    if warnings <= WARNINGS_SHOWN {
                        progress.warn(format!("{}: {warning}", path.display()));
                    }
                }
                batch.push((number, game));
                legal += 1;
            }
            Err(PdnError::Game(fault)) => {
                bad += 1;
                if bad <= WARNINGS_SHOWN {
                    progress.warn(format!("{}: skipping {fault}", path.display()));
                }
            }
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
        if batch.len() == 4 * rayon::current_num_threads() {
            handle(&std::mem::take(&mut batch), &mut progress)?;
        }
    }
    if warnings > WARNINGS_SHOWN {
        progress.warn(format!("there are {warnings} such warnings in all; `crownhead replay` shows them"));
    }
    if bad > WARNINGS_SHOWN {
        progress.warn(format!("{bad} games are skipped in all; `crownhead replay` names them"));
    }
    match (legal, only) {
        (0, Some(number)) => bail!("{} has no legal game {number}", path.display()),
        (0, None) => bail!("{} holds no legal games of English checkers", path.display()),
        _ => handle(&batch, &mut progress),
    }
}
