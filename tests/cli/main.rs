//! The program, tested from outside.

mod analysis;
mod book;
mod commands;
mod compare;
mod config;
mod endgame;
#[cfg(unix)]
mod engines;
mod evolution;
mod formats;
mod given;
#[cfg(unix)]
mod interrupts;
mod matches;
mod outputs;
mod papers;
mod pdn;
mod population;
mod practice;
mod rate;
mod ratings;
mod remote;
mod reports;
mod rules;
mod runs;
mod sandbox;
mod strength;
#[cfg(unix)]
mod survival;
mod sweep;
mod traps;
