//! What one generation of `memetic` hands to the next.

use serde::{Deserialize, Serialize};

use super::genes::Genes;
use super::trials::{PLIES_PER_STEP, Trial, TrialSchedule};
use crate::evolution::{Generation, Member, Population, StrategyError};
use crate::network::{Architecture, Genome};
use crate::storage::FileError;
use crate::support::seed::Purpose;

/// The members of a population are the leader, the average and then the survivors.
pub(super) const LEADER: usize = 0;
pub(super) const AVERAGE: usize = 1;
pub(super) const FIRST_SURVIVOR: usize = 2;

/// A population, taken apart. All its networks have one shape.
#[derive(Serialize, Deserialize)]
pub(super) struct Parents {
    pub leader: Genome,
    /// The moving average of the best survivors, which the leader is rounded from.
    pub average: Genome,
    /// The best first.
    pub survivors: Vec<Genome>,
    pub genes: Genes,
    pub state: State,
}

/// What a checkpoint holds beside the members. A change to its fields needs a new format version.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct State {
    pub schedule: TrialSchedule,
    /// The nodes that tuning the engine is owed, or has overspent.
    pub tuning_credit: i64,
    /// AdaGrad's sum of squared gradients for each row of the patterns.
    pub squares: Vec<f32>,
}

impl Parents {
    pub fn from_founder(founder: Genome, schedule: TrialSchedule) -> Parents {
        Parents {
            leader: founder.clone(),
            average: founder.clone(),
            survivors: vec![founder],
            genes: Genes::CONFIGURED,
            state: State { schedule, ..State::default() },
        }
    }

    /// An older checkpoint may hold a migrant that has grown differently,
    /// so all take the smallest shape that holds each of them.
    pub fn of(population: &Population, generation: &Generation) -> Result<Parents, StrategyError> {
        let members = &population.members;
        let best_survivor = members.get(FIRST_SURVIVOR).ok_or("the population has no survivor")?;
        let shapes = members.iter().map(|member| member.genome.architecture());
        let shape = shapes.fold(generation.architecture.clone(), |all, shape| all.union(shape));
        let in_shape = |member: &Member| grown(&member.genome, &shape, generation);
        Ok(Parents {
            leader: in_shape(&members[LEADER]),
            average: in_shape(&members[AVERAGE]),
            survivors: members[FIRST_SURVIVOR..].iter().map(in_shape).collect(),
            genes: Genes::of(best_survivor),
            state: population.state()?,
        })
    }

    pub fn into_population(self) -> Result<Population, FileError> {
        let genomes = [self.leader, self.average].into_iter().chain(self.survivors);
        let members = genomes.map(|genome| Member { genome, genes: self.genes.to_vec() });
        Population::of(members.collect()).with_state(&self.state)
    }

    pub fn shape(&self) -> &Architecture {
        self.leader.architecture()
    }

    /// Adopts the trial's change if it has passed, and sets the time of the next such trial.
    pub fn conclude_trial(&mut self, trial: &Trial, is_passed: bool, generation: &Generation) {
        self.state.schedule.put_off(trial, is_passed);
        match trial {
            _ if !is_passed => {}
            Trial::Depth => self.genes.extra_depth += PLIES_PER_STEP,
            Trial::Growth(shape) => {
                for genome in [&mut self.leader, &mut self.average].into_iter().chain(&mut self.survivors) {
                    *genome = grown(genome, shape, generation);
                }
            }
        }
    }
}

/// All that grow in one generation get the same new units, and so can still be averaged.
pub(super) fn grown(genome: &Genome, shape: &Architecture, generation: &Generation) -> Genome {
    if genome.architecture() == shape {
        return genome.clone();
    }
    let mut untrained = Genome::untrained(shape, &mut generation.seed.stream(Purpose::Grow, 0));
    untrained.round_to_half();
    genome.grown(&untrained)
}
