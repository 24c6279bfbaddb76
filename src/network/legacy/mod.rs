//! Networks as earlier releases stored them, in `.crown` files of versions 1 to 4 and in their checkpoints.
//!
//! These types are frozen: no field may be added, removed or moved. They are read, and never written.

pub(super) mod bit_planes;

use serde::Deserialize;

use super::genome;
use super::origin::{Origin, run_id};
use super::shape::{DEFAULT_TUPLE_STATES, Kind, PieceDifference, TupleSet};
use super::stored::{StoredGenome, Weights};
use crate::checkers::Rules;
use crate::storage::{FileError, Frame};

/// What every version holds of a genome.
#[derive(Deserialize)]
pub(crate) struct Genome {
    kind: Kind,
    hidden: Vec<usize>,
    buckets: Vec<u32>,
    king: f32,
    weights: Weights,
}

/// What version 2 added.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct Extras {
    pattern_width: u32,
    #[serde(with = "serde_bytes")]
    patterns: Vec<u8>,
    search_factors: Vec<f32>,
}

/// What version 3 added.
#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct Options {
    /// The set and its states. An n-tuple network was stored as a piece-square network that has these.
    tuples: Option<(TupleSet, u32)>,
    piece_difference: PieceDifference,
    root_view: bool,
    lead_buckets: bool,
}

/// A whole file of version 1, and the start of every later one.
#[derive(Deserialize)]
struct Base {
    config: String,
    generation: u64,
    genome: Genome,
}

impl Genome {
    pub fn upgrade(
        self,
        extras: Extras,
        options: Options,
        rules: Rules,
    ) -> Result<genome::Genome, FileError> {
        let kind = match (self.kind, options.tuples) {
            (kind, None) => kind,
            (Kind::PieceSquare, Some(_)) => Kind::NTuple,
            (_, Some(_)) => return Err(FileError::damaged("it has n-tuples in one of the papers' networks")),
        };
        let (tuples, tuple_states) =
            options.tuples.unwrap_or((TupleSet::default(), DEFAULT_TUPLE_STATES as u32));
        let stored = StoredGenome {
            rules: rules.name().to_owned(),
            kind,
            hidden: self.hidden,
            buckets: self.buckets,
            lead_buckets: options.lead_buckets,
            pattern_width: extras.pattern_width,
            tuples,
            tuple_states,
            piece_difference: options.piece_difference,
            root_view: options.root_view,
            king: self.king,
            weights: self.weights,
            patterns: extras.patterns,
            search_factors: extras.search_factors,
            training: Vec::new(),
        };
        stored.into_genome()
    }
}

/// The network in a `.crown` file of version 1 to 4. Each version adds one part to the end of the one before.
pub(super) fn read(frame: &Frame) -> Result<(genome::Genome, Origin), FileError> {
    let base: Base;
    let mut extras = Extras::default();
    let mut options = Options::default();
    let mut rules = "english".to_owned();
    match frame.version {
        1 => base = frame.decode()?,
        2 => (base, extras) = frame.decode()?,
        3 => (base, extras, options) = frame.decode()?,
        _ => (base, extras, options, rules) = frame.decode()?,
    }
    let Base { config, generation, genome } = base;
    let origin = Origin { run: run_id(&config, &[]), config, generation, ..Origin::default() };
    Ok((genome.upgrade(extras, options, rules.parse()?)?, origin))
}
