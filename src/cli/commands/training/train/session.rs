//! Training a run from the command line, until its goal or a signal.

use std::time::Duration;

use anyhow::Result;

use super::RunOptions;
use super::summary::{Ending, Summary};
use crate::cli::cluster::Workers;
use crate::cli::terminal::live::LiveView;
use crate::cli::terminal::output::{self, short, shown};
use crate::network::kernel::Kernel;
use crate::run::{Run, RunError};
use crate::support::Stop;

/// After a signal, a closing rating that takes longer than this is left to whatever next needs the champion.
const CLOSING_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Session<'a> {
    pub options: &'a RunOptions,
    pub workers: &'a Workers,
}

impl Session<'_> {
    /// Trains a run that was there already, unless it has reached its goal.
    pub fn go_on(&self, mut run: Run) -> Result<()> {
        run.take_warnings().into_iter().for_each(output::warn);
        let goal = self.options.goal(run.seconds()).unwrap_or(run.goal());
        if goal.is_reached(run.checkpoint().generation(), run.seconds()) {
            self.start_logging(&mut run)?;
            return self.close(run, Ending::AlreadyFinished);
        }
        run.set_goal(goal)?;
        self.train(run)
    }

    pub fn train(&self, mut run: Run) -> Result<()> {
        self.start_logging(&mut run)?;
        self.introduce(&run);
        run.set_executor(self.workers.executor.clone());
        let mut view = LiveView::new(&run);
        self.stop_after_signal(&mut run, Duration::ZERO);
        let ended = run.train(|run| view.update(run));
        drop(view);
        match ended {
            Ok(()) | Err(RunError::Cancelled) => self.close(run, Ending::Finished),
            Err(error) => Err(error.into()),
        }
    }

    fn start_logging(&self, run: &mut Run) -> Result<(), RunError> {
        self.options.tensorboard.iter().try_for_each(|folder| run.log_to_tensorboard(folder))
    }

    fn introduce(&self, run: &Run) {
        let config = run.checkpoint().config();
        let shape = run.checkpoint().architecture();
        let weights = short((shape.weight_count() + shape.pattern_weight_count()) as f64);
        output::note(&format!(
            "Training {} with the settings {}, seed {}.",
            shown(run.path()),
            config.recipe(),
            config.seed()
        ));
        output::note(&format!("The network has {weights} weights ({shape})."));
        output::note(&format!(
            "Every generation is saved in that folder. Past {} MB, older ones thin out.",
            config.disk_budget() as f64 / 1e6
        ));
        output::note(&format!(
            "Using {} and {} instructions. Ctrl-C stops, and `resume` goes on.",
            self.workers,
            Kernel::active().name()
        ));
        output::note("Strength is in Elo, with its 95% interval. A player that only counts pieces");
        output::note("is 0, and one who is 200 ahead takes three points in four.");
    }

    /// Rates the last generation, and says how the run stands.
    fn close(&self, mut run: Run, ending: Ending) -> Result<()> {
        let signals = &self.workers.signals;
        if signals.received().is_some() && run.checkpoint().needs_closing_rating() {
            output::note("Stopping, within a few seconds. Every generation is saved.");
        }
        self.stop_after_signal(&mut run, CLOSING_TIME);
        match run.rate_last_generation() {
            Ok(()) | Err(RunError::Cancelled) => run.take_warnings().into_iter().for_each(output::warn),
            Err(error) => return Err(error.into()),
        }
        let Some(interrupted) = signals.received() else { return self.summarize(&run, ending) };
        // The terminal may be gone, and the exit code must still tell of the signal.
        let _ = self.summarize(&run, Ending::Stopped);
        Err(interrupted.into())
    }

    /// Cancels what the run does next, once `grace` has passed since a signal.
    fn stop_after_signal(&self, run: &mut Run, grace: Duration) {
        let stop = Stop::default();
        run.set_stop(stop.clone());
        self.workers.signals.when_received(move |_| {
            std::thread::sleep(grace);
            stop.raise();
        });
    }

    fn summarize(&self, run: &Run, ending: Ending) -> Result<()> {
        let summary = Summary { run, ending };
        if self.options.json { output::json(&summary.json(self.workers)) } else { summary.print() }
    }
}
