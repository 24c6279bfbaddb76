//! `checkerboard-host`: the process behind the player `checkerboard:FILE`, which speaks Hub for that engine.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::checkers::Rules;
use crate::cli::terminal::output;
use crate::protocol::checkerboard::{Guest, GuestPlayer};
use crate::protocol::hub::{Dialect, Log, Server};
use crate::search::Limit;

#[derive(Args)]
pub(crate) struct CheckerBoardHost {
    /// The engine's library
    file: PathBuf,
    /// Set one of its options
    #[arg(long, num_args = 2, value_names = ["OPTION", "VALUE"])]
    set: Vec<String>,
}

impl CheckerBoardHost {
    pub fn run(self) -> Result<()> {
        let guest: &'static Guest = Box::leak(Box::new(Guest::load(&self.file)?));
        self.set.chunks(2).try_for_each(|pair| guest.set(&pair[0], &pair[1]))?;
        let server = Server {
            name: &guest.name,
            token: None,
            dialect: Dialect { rules: guest.rules, ..Dialect::default() },
            variants: std::slice::from_ref::<Rules>(&guest.rules),
            options: None,
            own_limit: None,
            default_limit: Limit::Open,
            engine: &|_, _| Ok(Box::new(GuestPlayer::new(guest, output::note))),
            after_search: &|| {},
            log: &Log::default(),
        };
        server.serve(io::stdin(), OnNewLine);
        Ok(())
    }
}

/// Standard output, which the engine may print to as well. Each write starts a line, whatever the engine has left.
struct OnNewLine;

impl Write for OnNewLine {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write_all(&[b"\n", bytes].concat()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
