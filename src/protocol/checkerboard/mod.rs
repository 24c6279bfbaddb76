//! CheckerBoard's interface between a program and an engine's library, at both ends. `docs/protocols.md` describes it.
//!
//! `engine` makes our library such an engine, and `host` plays another.

mod cells;
#[cfg(feature = "checkerboard")]
mod engine;
#[cfg(feature = "cli")]
mod host;
mod squares;
mod timing;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[cfg(feature = "cli")]
pub(crate) use host::{Guest, GuestPlayer};

/// The size of the buffers for a reply and for the status line.
const REPLY_BYTES: usize = 1024;

/// How often the flag that hurries an engine is passed on.
const PLAY_NOW_POLL: Duration = Duration::from_millis(5);

/// Does `work`, while another thread calls `poll` again and again.
fn while_polling<T>(poll: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(PLAY_NOW_POLL) == Err(RecvTimeoutError::Timeout) {
                poll();
            }
        });
        let _working = working;
        work()
    })
}
