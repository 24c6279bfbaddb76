//! The Hub protocol, at both ends. `docs/hub.md` describes it.
//!
//! Nothing that the other end says is ever run, opened or trusted.

mod child;
mod dialect;
mod engine;
mod exam;
mod level;
mod link;
mod log;
mod message;
mod server;

pub(crate) use dialect::{Dialect, Frame, Preferences};
pub(crate) use engine::{HubEngine, Introduction};
pub(crate) use exam::{Verdict, examine};
pub(crate) use link::Link;
pub(crate) use log::Log;
pub(crate) use message::Message;
pub(crate) use server::{Parting, Server};
