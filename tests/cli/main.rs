//! The program, tested from outside.

mod commands;
mod config;
#[cfg(unix)]
mod engines;
mod formats;
mod matches;
mod pdn;
mod remote;
mod runs;
mod sandbox;
mod strength;
#[cfg(unix)]
mod survival;
