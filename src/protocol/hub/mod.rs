//! The Hub protocol, at both ends. `docs/protocols.md` describes it.
//!
//! `client` asks another program for moves, `server` answers one, and `wire` is the text that passes between them.
//! Nothing that the other end says is ever run, opened or trusted.

mod client;
#[cfg(test)]
mod properties;
mod server;
mod wire;

pub(crate) use client::{CheckResult, HandshakeError, HubEngine, Introduction, Link, check_engine};
pub(crate) use server::{Disconnect, EngineOptions, Server};
pub(crate) use wire::{Dialect, Frame, Log, MessageError, Preferences};
