//! All of a run's state after one generation, and the pure function that makes the next.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::Config;
use super::ladder::{Ladder, Laureate, Rating};
use crate::arena::Elo;
use crate::evolution::Population;
use crate::executor::Executor;
use crate::network::{Genome, Network, Origin};
use crate::search::SearchStats;
use crate::seed::{Purpose, Seed};
use crate::storage::{FileError, Format};

const FORMAT: Format = Format { name: "checkpoint", magic: *b"CROWNRUN", version: 1 };

/// A generation's figures. Counts are totals since the run began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    pub generation: u64,
    /// Training games only.
    pub games: u64,
    /// Positions searched, in training and rating.
    pub nodes: u64,
    pub rating_nodes: u64,
    /// Leaves scored, in training and rating.
    pub boards: u64,
    pub draw_rate: f32,
    pub score_spread: f32,
    pub step_size: f32,
    pub largest_weight: f32,
    /// If this generation's leader was rated.
    pub rating: Option<Rating>,
}

/// It holds no time or path, so equal runs have equal checkpoints.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    pub config: Config,
    pub report: Report,
    populations: Vec<Population>,
    ladder: Ladder,
}

impl Checkpoint {
    /// Generation 0.
    pub fn found(config: Config, founder: Option<&Genome>) -> Checkpoint {
        let seed = Seed(config.seed()).part(0);
        let populations = config.islands.found(&*config.strategy, &config.architecture, founder, seed);
        Checkpoint { config, report: Report::default(), populations, ladder: Ladder::new() }
    }

    /// The same state under another config.
    pub fn forked(self, config: Config) -> Checkpoint {
        // Ratings at one depth say nothing about another.
        let ladder =
            if config.rating_depth() == self.config.rating_depth() { self.ladder } else { Ladder::new() };
        Checkpoint { config, ladder, ..self }
    }

    pub fn advance(&self, executor: Executor) -> Checkpoint {
        let (config, before) = (self.config.clone(), &self.report);
        let generation = before.generation + 1;
        let seed = Seed(config.seed()).part(generation);
        let (populations, census) =
            config.islands.advance(&*config.strategy, &self.populations, generation, seed, executor);
        let leader = &populations[0][0].genome;
        let mut report = Report {
            generation,
            games: before.games + census.games,
            nodes: before.nodes + census.stats.nodes,
            rating_nodes: before.rating_nodes,
            boards: before.boards + census.stats.leaves,
            draw_rate: census.draws as f32 / census.games as f32,
            score_spread: census.score_spread,
            step_size: census.step_size,
            largest_weight: leader.largest_weight(),
            rating: None,
        };

        let mut ladder = self.ladder.clone();
        if (report.rating_nodes as f64) < config.ladder.rating_share * report.nodes as f64 {
            let (rating, stats) = rate(&mut ladder, &config, generation, leader, executor);
            report.rating = Some(rating);
            report.nodes += stats.nodes;
            report.rating_nodes += stats.nodes;
            report.boards += stats.leaves;
        }
        Checkpoint { config, report, populations, ladder }
    }

    /// Rates the leader of a young run, which gains fast between ratings. It is for naming the champion: a
    /// run that went on from here would depend on where it had stopped.
    pub fn with_title_settled(mut self) -> Checkpoint {
        if self.report.rating.is_none() && self.ladder.is_young() {
            let leader = &self.populations[0][0].genome;
            rate(&mut self.ladder, &self.config, self.report.generation, leader, Executor::ALONE);
        }
        self
    }

    pub fn generation(&self) -> u64 {
        self.report.generation
    }

    /// This generation's top scorer.
    pub fn leader(&self) -> Network {
        self.network(&self.populations[0][0].genome, self.generation())
    }

    /// The settings that have evolved in the leader.
    pub fn genes(&self) -> Vec<(&'static str, f32)> {
        self.config.strategy.traits(&self.populations[0][0])
    }

    /// The strongest leader so far by rating matches, or this generation's if none was rated.
    pub fn champion(&self) -> Network {
        match self.ladder.champion() {
            Some((laureate, _)) => self.network(&laureate.genome, laureate.generation),
            None => self.leader(),
        }
    }

    /// The champion's generation and rating.
    pub fn title(&self) -> Option<(u64, Elo)> {
        self.ladder.champion().map(|(laureate, elo)| (laureate.generation, elo))
    }

    /// The generation and rating of each past champion that is kept.
    pub fn hall_of_fame(&self) -> Vec<(u64, Elo)> {
        self.ladder.hall().map(|(laureate, elo)| (laureate.generation, elo)).collect()
    }

    fn network(&self, genome: &Genome, generation: u64) -> Network {
        Network::with_origin(genome.clone(), Origin { config: self.config.to_toml(), generation })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        FORMAT.encode(&(self.config.to_toml(), &self.report, &self.populations, &self.ladder))
    }

    pub(super) fn read(source: impl Read) -> Result<Checkpoint, FileError> {
        let (config, report, populations, ladder): (String, Report, Vec<Population>, Ladder) =
            FORMAT.decode(source)?;
        let config = Config::from_toml(&config).map_err(FileError::Damaged)?;
        let genes = config.strategy.gene_count(&config.architecture);
        let fits = |population: &Population| {
            !population.is_empty()
                && population
                    .iter()
                    .all(|m| *m.genome.architecture() == config.architecture && m.genes.len() == genes)
        };
        if populations.is_empty() || !populations.iter().all(fits) || !ladder.is_sound() {
            return Err(FileError::Damaged("its networks do not match its config".to_owned()));
        }
        Ok(Checkpoint { config, report, populations, ladder })
    }
}

fn rate(
    ladder: &mut Ladder,
    config: &Config,
    generation: u64,
    leader: &Genome,
    executor: Executor,
) -> (Rating, SearchStats) {
    let seed = Seed(config.seed()).part(generation).part(u64::MAX).part(Purpose::Rate as u64);
    ladder.rate(&config.ladder, Laureate { generation, genome: leader.clone() }, seed, executor)
}
