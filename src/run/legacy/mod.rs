//! Upgrades the checkpoints of earlier releases as they are loaded. Nothing here is ever written.

mod payload;

use payload::{Ladder, Payload, Report};

use super::checkpoint::Figures;
use super::rating::{Contender, HallOfFame, Rating, RatingFilter};
use super::{Checkpoint, Config, openings};
use crate::arena::Elo;
use crate::evolution::{Member, Population};
use crate::network::{self, Genome, legacy};
use crate::storage::{FileError, Frame};

/// An old ladder began with `material` at three depths.
const FIXED_RUNGS: usize = 3;

/// A checkpoint of version 1 to 7. Up to version 5 they did not keep the run's founder, so `first` is asked for
/// generation 0.
pub(super) fn upgrade(
    frame: &Frame,
    first: impl FnOnce() -> Option<Checkpoint>,
) -> Result<Checkpoint, FileError> {
    if frame.version < 6 {
        return Ok(with_founder(from_ladder(frame)?.validated()?, first));
    }
    let mut games = (String::new(), Vec::new());
    let (config, run_id, report, mut populations, hall): (String, _, Report, Vec<Population>, _);
    match frame.version {
        6 => (config, run_id, report, populations, hall) = frame.decode()?,
        _ => (config, run_id, report, populations, hall, games) = frame.decode()?,
    }
    let figures = figures(report);
    let (config, notice) =
        Config::upgrade(&config, figures.games, &mut populations).map_err(FileError::damaged)?;
    let (openings, samples) = games;
    let openings = openings::from_text(&openings, config.rules()).map_err(FileError::damaged)?.into();
    Checkpoint { notice, openings, samples, ..Checkpoint::of(config, run_id, figures, populations, hall) }
        .validated()
}

/// Versions 1 to 5, which rated on a ladder of their own.
fn from_ladder(frame: &Frame) -> Result<Checkpoint, FileError> {
    let Payload { base, states, extras, options, rules } = Payload::decode(frame)?;
    let rules = rules.parse()?;
    let mut extras = extras.into_iter();
    let mut upgrade_genome = |genome: legacy::Genome| {
        let extras = extras.next().ok_or_else(|| FileError::damaged("a network lacks its extras"))?;
        genome.upgrade(extras, options, rules)
    };

    if states.len() != base.populations.len() {
        return Err(FileError::damaged("an island lacks its state"));
    }
    let mut populations = Vec::new();
    for (old_members, state) in base.populations.into_iter().zip(states) {
        let mut members = Vec::new();
        for (genome, genes) in old_members {
            members.push(Member { genome: upgrade_genome(genome)?, genes });
        }
        populations.push(Population { members, state });
    }

    let figures = figures(base.report);
    let (config, notice) =
        Config::upgrade(&base.config, figures.games, &mut populations).map_err(FileError::damaged)?;
    let hall = hall_of_fame(base.ladder, &config, upgrade_genome)?;
    Ok(Checkpoint {
        notice,
        ..Checkpoint::of(config, network::run_id(&base.config, &[]), figures, populations, hall)
    })
}

/// Enters the network that the run started from, if it was given one, which earlier releases never rated.
fn with_founder(mut checkpoint: Checkpoint, first: impl FnOnce() -> Option<Checkpoint>) -> Checkpoint {
    let founder = match checkpoint.generation() {
        0 => given_network(&checkpoint),
        _ => first().and_then(|first| first.hall.contenders().find(|kept| kept.is_founder).cloned()),
    };
    let shape = checkpoint.config.architecture();
    if let Some(founder) = founder.filter(|founder| founder.genome.architecture() == shape) {
        checkpoint.hall.enter(founder);
    }
    checkpoint
}

/// The leader of generation 0, unless it is the untrained network that the config gives.
fn given_network(first: &Checkpoint) -> Option<Contender> {
    let untrained = Checkpoint::initialize(first.config.clone(), &[]).ok()?;
    let genome = &first.leading_member().genome;
    let is_given = genome.checksum() != untrained.leading_member().genome.checksum();
    is_given.then(|| Contender { generation: 0, genome: genome.clone(), is_founder: true })
}

fn figures(report: Report) -> Figures {
    let elo = |[elo, low, high]: [f64; 3]| Elo { elo, low, high };
    Figures {
        generation: report.generation,
        games: report.games,
        nodes: report.nodes,
        rating_nodes: report.rating_nodes,
        boards: report.boards,
        draw_rate: report.draw_rate,
        score_spread: report.score_spread,
        step_size: report.step_size,
        largest_weight: report.largest_weight,
        loss: None,
        rating: report
            .rating
            .map(|[overall, material]| Rating { overall: elo(overall), material: elo(material) }),
    }
}

/// The past champions keep their ratings, and the references take the place of the fixed rungs.
fn hall_of_fame(
    ladder: Ladder,
    config: &Config,
    mut upgrade_genome: impl FnMut(legacy::Genome) -> Result<Genome, FileError>,
) -> Result<HallOfFame, FileError> {
    let mut ratings = RatingFilter { means: ladder.means, covariances: ladder.covariances };
    if !ratings.is_sound_for(FIXED_RUNGS + ladder.hall.len()) {
        return Err(FileError::damaged("its ratings do not match its hall of fame"));
    }
    (0..FIXED_RUNGS).for_each(|_| ratings.remove(0));
    let mut entries = Vec::new();
    for (generation, genome) in ladder.hall {
        entries.push(Contender { generation, genome: upgrade_genome(genome)?, is_founder: false });
    }
    let hall = HallOfFame::new(config.rules(), config.rating_settings());
    Ok(hall.with_entries(entries, ratings, ladder.champion, ladder.sessions))
}
