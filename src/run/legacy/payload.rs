//! The payloads of checkpoints of versions 1 to 5, field by field as they lie on disk. These types are frozen.

use serde::Deserialize;

use crate::network::legacy::{Extras, Genome, Options};
use crate::storage::{FileError, Frame};

/// Version 5. Each earlier version lacks one more field, counted from the end.
#[derive(Deserialize)]
pub(super) struct Payload {
    pub base: Base,
    /// One for each island.
    pub states: Vec<Vec<u8>>,
    /// One for each member, island by island, and then for each network of the hall of fame.
    pub extras: Vec<Extras>,
    pub options: Options,
    pub rules: String,
}

#[derive(Deserialize)]
pub(super) struct Base {
    pub config: String,
    pub report: Report,
    /// Each island's members, each with its genes.
    pub populations: Vec<Vec<(Genome, Vec<f32>)>>,
    pub ladder: Ladder,
}

/// Versions 6 and 7 have it too.
#[derive(Deserialize)]
pub(super) struct Report {
    pub generation: u64,
    pub games: u64,
    pub nodes: u64,
    pub rating_nodes: u64,
    pub boards: u64,
    pub draw_rate: f32,
    pub score_spread: f32,
    pub step_size: f32,
    pub largest_weight: f32,
    /// From all games, then against `material` alone: the estimate, and the two ends of its interval.
    pub rating: Option<[[f64; 3]; 2]>,
}

#[derive(Deserialize)]
pub(super) struct Ladder {
    pub sessions: u64,
    /// Each with its generation.
    pub hall: Vec<(u64, Genome)>,
    pub champion: usize,
    pub means: Vec<f64>,
    pub covariances: Vec<Vec<f64>>,
}

impl Payload {
    pub fn decode(frame: &Frame) -> Result<Payload, FileError> {
        Ok(match frame.version {
            1 => Payload::with_defaults(frame.decode()?),
            2 => {
                let (base, states) = frame.decode()?;
                Payload { states, ..Payload::with_defaults(base) }
            }
            3 => {
                let (base, states, extras) = frame.decode()?;
                Payload { states, extras, ..Payload::with_defaults(base) }
            }
            4 => {
                let (base, states, extras, options) = frame.decode()?;
                Payload { states, extras, options, ..Payload::with_defaults(base) }
            }
            _ => frame.decode()?,
        })
    }

    fn with_defaults(base: Base) -> Payload {
        let networks = base.populations.iter().map(Vec::len).sum::<usize>() + base.ladder.hall.len();
        Payload {
            states: vec![Vec::new(); base.populations.len()],
            extras: std::iter::repeat_with(Extras::default).take(networks).collect(),
            options: Options::default(),
            rules: "english".to_owned(),
            base,
        }
    }
}
