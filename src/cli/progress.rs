//! A progress bar on a terminal, and a plain line now and then anywhere else.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;

const PLAIN_INTERVAL: Duration = Duration::from_secs(10);
const STEPS: f64 = 1000.0;

pub(super) struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    /// Work that is not `bounded` gets a spinner.
    pub fn new(bounded: bool) -> Progress {
        let template = if bounded { "{bar:12.cyan/blue} {msg}" } else { "{spinner:.cyan} {msg}" };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Progress { bar: ProgressBar::new(STEPS as u64).with_style(style), last_line: Instant::now() }
    }

    /// `done` runs from 0 to 1.
    pub fn show(&mut self, done: f64, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_position((done * STEPS) as u64);
            self.bar.set_message(message());
        } else if self.last_line.elapsed() >= PLAIN_INTERVAL {
            self.last_line = Instant::now();
            output::note(&message());
        }
    }

    /// Leaves a line above the bar. Off a terminal, the plain lines say enough.
    pub fn milestone(&self, line: &str) {
        self.bar.println(line);
    }

    /// Keeps the bar out of the way of what `print` writes.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn note(&self, message: &str) {
        self.bar.suspend(|| output::note(message));
    }

    pub fn warn(&self, message: String) {
        self.bar.suspend(|| output::warn(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
