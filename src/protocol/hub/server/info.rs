//! The `info` lines of one search.

use std::cell::{Cell, RefCell};
use std::slice;
use std::time::{Duration, Instant};

use super::output::Output;
use crate::checkers::Move;
use crate::protocol::hub::wire::{Dialect, Message};
use crate::search::Analysis;

/// In a game, iterations before this are not reported, since fast matches would spend their time on the lines.
const SILENT_START: Duration = Duration::from_millis(100);

pub(super) struct InfoWriter<'a> {
    output: &'a Output,
    dialect: Dialect,
    analyzing: bool,
    started: Instant,
    /// The latest result, if it has not been sent.
    unsent: Cell<Option<Analysis>>,
    last_sent: RefCell<Option<Analysis>>,
}

impl InfoWriter<'_> {
    pub fn new(output: &Output, dialect: Dialect, analyzing: bool) -> InfoWriter<'_> {
        let (unsent, last_sent) = Default::default();
        InfoWriter { output, dialect, analyzing, started: Instant::now(), unsent, last_sent }
    }

    pub fn iteration(&self, analysis: &Analysis) {
        self.unsent.set(Some(analysis.clone()));
        if self.analyzing || self.started.elapsed() >= SILENT_START {
            self.flush();
        }
    }

    /// The second move of the line that was sent last.
    pub fn expected_reply(&self) -> Option<Move> {
        self.last_sent.borrow().as_ref()?.lines.first()?.moves.get(1).copied()
    }

    /// Sends the latest result, unless it says nothing new.
    pub fn flush(&self) {
        let Some(analysis) = self.unsent.take() else { return };
        if self.last_sent.replace(Some(analysis.clone())).as_ref() == Some(&analysis) {
            return;
        }
        let line = analysis.lines.first().map_or(slice::from_ref(&analysis.best_move), |line| &line.moves);
        let pv: Vec<String> = line.iter().map(|&played| self.dialect.write_move(played)).collect();
        let info = Message::new("info")
            .with("depth", analysis.depth)
            .with("score", format_args!("{:.2}", analysis.score.bounded_men()))
            .with("nodes", analysis.nodes)
            .with("time", format_args!("{:.3}", self.started.elapsed().as_secs_f64()))
            .with("pv", pv.join(" "));
        // A closed connection is noticed when `done` is sent.
        let _ = self.output.send(&info);
    }
}
