//! The Hub protocol, at both ends. `docs/hub.md` describes it.
//!
//! Nothing that the other end says is ever run, opened or trusted.

mod child;
mod conformance;
mod dialect;
mod engine;
mod error;
mod info;
mod level;
mod link;
mod log;
mod message;
#[cfg(test)]
mod properties;
mod server;
mod session;

pub(crate) use conformance::{CheckResult, check_engine};
pub(crate) use dialect::{Dialect, Frame, Preferences};
pub(crate) use engine::{HubEngine, Introduction};
pub(crate) use error::{HandshakeError, LinkError, MessageError};
pub(crate) use link::Link;
pub(crate) use log::Log;
pub(crate) use message::Message;
pub(crate) use server::{Disconnect, Server};
