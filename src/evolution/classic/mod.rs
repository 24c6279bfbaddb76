//! Chellapilla and Fogel's evolutionary programming: self-adaptive mutation, a tournament, and truncation selection.
//! Its options are those of later papers, which `docs/strategies.md` cites.
//!
//! A member's genes are the step sizes of its weights. The population's state is its hall of fame, if it has one.

mod breeding;
mod games;
mod hall;
mod settings;
mod survival;
#[cfg(test)]
mod tests;

pub(crate) use settings::Classic;

use super::statistics::{mean, standard_deviation};
use super::{
    BuiltIn, Generation, GenerationStats, Member, Population, SettingError, Strategy, StrategyError, Unused,
    lengthening,
};
use crate::network::{Architecture, Genome, Network};
use crate::support::seed::Seed;
use breeding::note_typical_step;
use hall::Hall;
use settings::{Crossover, Pairing, Survival};

/// A generation's results are held in memory, and this is the most that `population` and `opponents` allow.
const MOST_GAMES: usize = 10_000_000;

/// A player in a generation's tournament.
struct Candidate {
    member: Member,
    /// Their places in the last population.
    parents: Vec<usize>,
}

impl Strategy for Classic {
    fn name(&self) -> &str {
        "classic"
    }

    fn check(&self) -> Result<(), SettingError> {
        self.check_ranges()?;
        if self.crossover != Crossover::None && self.parents() < 2 {
            return Err(SettingError::new(
                "crossover",
                "needs two parents, and so a `population` of 4 or more",
            ));
        }
        match self.games(0) {
            ..=MOST_GAMES => Ok(()),
            games => Err(SettingError::new(
                "population",
                format!("would play {games} games in each generation, and the limit is {MOST_GAMES}"),
            )),
        }
    }

    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError> {
        let member = |index| {
            let genome = generation.new_genome(index, (self.initial_weight, self.king_value));
            let mut member = Member { genes: vec![self.mutation_size; genome.weights.len()], genome };
            note_typical_step(&mut member);
            member
        };
        Ok(Population::of(generation.map(self.parents(), member)?))
    }

    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let length = lengthening::length_of(generation.number, self.ordinary_generations);
        lengthening::repeated(length, population, generation, |population, own| self.breed(population, own))
    }
}

impl BuiltIn for Classic {
    fn unused_settings(&self, architecture: &Architecture) -> Vec<Unused> {
        let only_for_tanh = ["initial_weight", "king_value", "king_range", "king_mutation"];
        vec![
            Unused::when(architecture.kind.counts_men(), &only_for_tanh, "architecture"),
            Unused::when(self.pairing == Pairing::RoundRobin, &["opponents"], "pairing"),
            Unused::when(self.hall_opponents == 0, &["hall_size"], "hall_opponents"),
            Unused::when(self.hall_opponents > self.hall_size, &["hall_opponents"], "hall_size"),
            Unused::when(self.selection != Survival::Tournament, &["tournament_size"], "selection"),
        ]
    }

    fn restart(&self, key: &str, population: &mut Population, _: u64) -> Result<(), SettingError> {
        for member in &mut population.members {
            match key {
                "king_value" => member.genome.king = self.king_value,
                "king_range" => {
                    member.genome.king = member.genome.king.clamp(self.king_range[0], self.king_range[1])
                }
                "mutation_size" => {
                    member.genes.fill(self.mutation_size);
                    note_typical_step(member);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.population + if self.hall_opponents > 0 { self.hall_size } else { 0 }
    }

    fn games(&self, generation: u64) -> usize {
        let ordinary = self.games_among_members() + self.population * self.hall_opponents;
        ordinary * lengthening::length_of(generation, self.ordinary_generations)
    }

    fn most_founders(&self) -> usize {
        self.parents()
    }

    fn has_genes(&self, member: &Member) -> bool {
        member.genes.len() == member.genome.weights.len()
    }

    fn untrained(&self, generation: &Generation) -> Genome {
        generation.new_genome(0, (self.initial_weight, self.king_value))
    }

    /// New weights get the first step size.
    fn grown(&self, Member { genome, genes: steps }: &Member, untrained: &Genome) -> Member {
        let mut genes = vec![self.mutation_size; untrained.weights.len()];
        genome.architecture().transplant(steps, untrained.architecture(), &mut genes, self.mutation_size);
        Member { genome: genome.grown(untrained), genes }
    }

    #[cfg(feature = "cli")]
    fn evolved_settings(&self, member: &Member) -> Vec<(&'static str, f32)> {
        vec![("king_value", member.genome.king), ("mutation_size", mean(&member.genes))]
    }
}

impl Classic {
    /// One generation of the papers.
    fn breed(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let seed = generation.seed;
        let parents = &population.members[..population.members.len().min(self.parents())];
        let (candidates, networks): (Vec<Candidate>, Vec<Network>) = generation
            .map(self.population, |index| self.candidate(parents, index, seed))?
            .into_iter()
            .unzip();

        let hall =
            (self.hall_opponents > 0).then(|| Hall::after(population, self.hall_size, seed)).transpose()?;
        let veterans = match &hall {
            Some(hall) => hall.sample(self.hall_opponents, seed)?,
            None => Vec::new(),
        };
        let (scores, stats) = self.play_games(&candidates, &networks, &veterans, generation)?;

        let next = Population::of(self.select(candidates, &scores, generation));
        let step_size = mean(&next.members[0].genes);
        generation.record(GenerationStats { score_spread: standard_deviation(&scores), step_size, ..stats });
        generation.record_candidates(scores);
        Ok(match hall {
            Some(hall) => next.with_state(&hall)?,
            None => next,
        })
    }

    /// The first candidates are the parents themselves, and the rest their offspring. Each comes ready to play.
    fn candidate(&self, parents: &[Member], index: usize, seed: Seed) -> (Candidate, Network) {
        let (member, parents) = match parents.get(index) {
            Some(parent) => (parent.clone(), vec![index]),
            None => self.offspring(parents, index, seed),
        };
        let network = Network::new(member.genome.clone());
        (Candidate { member, parents }, network)
    }

    /// The survivors, the leader first.
    fn select(&self, candidates: Vec<Candidate>, scores: &[f32], generation: &Generation) -> Vec<Member> {
        let mut waiting: Vec<Option<Candidate>> = candidates.into_iter().map(Some).collect();
        let mut survivors = Vec::new();
        for at in self.survivors(scores, generation.seed) {
            let Candidate { member, parents } = waiting[at].take().expect("no candidate survives twice");
            generation.record_fitness(survivors.len(), scores[at]);
            generation.record_parents(survivors.len(), parents);
            survivors.push(member);
        }
        survivors
    }
}
