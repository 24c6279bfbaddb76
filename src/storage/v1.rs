//! The payloads of format version 1, field by field as they lie on disk.
//!
//! These types are frozen: no field or variant may be added, removed or moved. They use no live type, so that
//! no change elsewhere can alter a file. A change of format gets a module of its own, and a new version.

use serde::{Deserialize, Serialize};

/// A `.crown` file.
#[derive(Serialize, Deserialize)]
pub(crate) struct Network {
    pub config: String,
    pub generation: u64,
    pub genome: Genome,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Genome {
    pub kind: Kind,
    pub hidden: Vec<usize>,
    pub buckets: Vec<u32>,
    pub king: f32,
    pub weights: Weights,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Kind {
    Plain,
    Spatial,
    PieceSquare,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Weights {
    Single(Vec<f32>),
    Half(Vec<u16>),
}

/// A `.ckpt` file.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub config: String,
    pub report: Report,
    pub populations: Vec<Vec<Member>>,
    pub ladder: Ladder,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub generation: u64,
    pub games: u64,
    pub nodes: u64,
    pub rating_nodes: u64,
    pub boards: u64,
    pub draw_rate: f32,
    pub score_spread: f32,
    pub step_size: f32,
    pub largest_weight: f32,
    /// On the ladder, then against `material` alone: the estimate, and the two ends of its interval.
    pub rating: Option<[[f64; 3]; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Member {
    pub genome: Genome,
    pub genes: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Ladder {
    pub sessions: u64,
    /// Each with its generation.
    pub hall: Vec<(u64, Genome)>,
    pub champion: usize,
    pub means: Vec<f64>,
    pub covariances: Vec<Vec<f64>>,
}

/// The start of an endgame table's file.
#[derive(Serialize, Deserialize)]
pub(crate) struct EndgameHeader {
    pub slot: u32,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub longest_win: u32,
    pub longest_loss: u32,
    pub example: [u32; 3],
}
