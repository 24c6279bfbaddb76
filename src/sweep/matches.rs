//! The final matches of a sweep: each run's last leader against each opponent.

use std::fs;
use std::ops::ControlFlow;
use std::time::Duration;

use super::{Status, Sweep, SweepError, Trained, Watch};
use crate::arena::{Elo, Tally};
use crate::players::{PlayerConfig, Resources};
use crate::run::{Folder, pooled};
use crate::search::Limit;
use crate::support::Warn;
use crate::tournament::{Conditions, Event, Format, Openings};

pub(crate) enum Opponent {
    Player(Box<PlayerConfig>),
    /// The first cell's run with the same seed.
    Base,
}

pub(crate) struct Finals {
    pub opponents: Vec<Opponent>,
    pub limit: Limit,
    /// Openings, each of which is played from both sides.
    pub rounds: usize,
    /// Picks the openings, which are the same in every match.
    pub seed: u64,
}

/// One cell's results against one opponent.
pub(crate) struct Measured {
    pub cell: usize,
    pub opponent: usize,
    /// One for each seed.
    pub tallies: Vec<Tally>,
}

impl Measured {
    /// The mean lead, with its interval over the seeds.
    pub fn mean(&self) -> Elo {
        pooled(&self.tallies.iter().map(Tally::elo).collect::<Vec<_>>())
    }
}

impl Sweep {
    /// Plays the games that the folder does not have yet. The results come opponent by opponent.
    pub fn measure(
        &self,
        runs: &[Vec<Trained>],
        finals: &Finals,
        watch: Watch,
    ) -> Result<Vec<Measured>, SweepError> {
        let mut results = Vec::new();
        for (opponent, kind) in finals.opponents.iter().enumerate() {
            let cells = usize::from(matches!(kind, Opponent::Base))..self.cells.len();
            results.extend(cells.map(|cell| Measured { cell, opponent, tallies: Vec::new() }));
        }
        let (mut done, planned) = (0, results.len() * runs[0].len());
        for result in &mut results {
            for (run, base) in runs[result.cell].iter().zip(&runs[0]) {
                let mut watch = |share: f64, warnings| {
                    watch(Status { done, planned, share: (done as f64 + share) / planned as f64, warnings })
                };
                let opponent = match &finals.opponents[result.opponent] {
                    Opponent::Player(player) => (**player).clone(),
                    Opponent::Base => leader(base)?,
                };
                result.tallies.push(self.play([leader(run)?, opponent], finals, &mut watch)?);
                done += 1;
            }
        }
        Ok(results)
    }

    fn play(
        &self,
        players: [PlayerConfig; 2],
        &Finals { limit, rounds, seed, .. }: &Finals,
        watch: &mut dyn FnMut(f64, Vec<String>) -> ControlFlow<()>,
    ) -> Result<Tally, SweepError> {
        let (rules, players, openings) = (players[0].rules(), players.into(), Openings::Random);
        let mut event = Event::new(Conditions {
            kind: "match",
            format: Format::RoundRobin,
            rules,
            players,
            limit,
            clock: None,
            openings,
            seed,
            notes_thoughts: false,
        });
        let (folder, conditions) = (self.folder.join("matches"), &event.conditions);
        fs::create_dir_all(&folder).map_err(|cause| SweepError::Write { path: folder.clone(), cause })?;
        let checksum = crc32fast::hash(conditions.tag().as_bytes());
        let path = folder.join(format!("{}-{checksum:08x}.pdn", conditions.players[0].name));
        let mut earlier = Vec::new();
        let warn: Warn = &mut |warning| earlier.push(warning);
        event.open_log(&path, warn)?;
        let mut flow = ControlFlow::Continue(());
        // The timeout is for remote engines, and there are none.
        let results = event.play(Vec::new(), rounds, Duration::ZERO, |results, warnings| {
            flow = watch(
                results.games as f64 / results.planned as f64,
                earlier.drain(..).chain(warnings).collect(),
            );
            flow
        })?;
        if flow.is_break() { Err(SweepError::Interrupted) } else { Ok(results.standings.between(0, 1)) }
    }
}

/// Its name leaves out the sweep's folder, which may be moved or spelt another way.
fn leader(Trained { path, row, .. }: &Trained) -> Result<PlayerConfig, SweepError> {
    let name = format!("{}@{}", path.file_name().unwrap_or_default().display(), row.generation);
    let leader = Folder::new(path).at(row.generation)?.leader();
    let resources = Resources::none(leader.rules());
    Ok(PlayerConfig::of_network(&name, leader, resources))
}
