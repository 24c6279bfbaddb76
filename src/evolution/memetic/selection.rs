//! Judging the trained learners on the held-out games: who survives, how the genes move, and whether a trial passes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::average::MovingAverage;
use super::games::Games;
use super::genes::Genes;
use super::held_out::{Errors, HeldOut};
use super::learners::{Learners, mean_of};
use super::learning::Learnt;
use super::parents::{AVERAGE, FIRST_SURVIVOR, LEADER, Parents, State};
use super::trials::Trial;
use crate::evolution::Cancelled;
use crate::evolution::statistics::distance;
use crate::network::Genome;

/// The leader's pattern weights are multiples of this, which is 1/128. That nearly halves its size on disk.
const LEADERS_STEP: i16 = 16;

const AVERAGING_DELAY: f32 = 15.0;

/// The candidates are the learners, and then any crossbreed. A score or a fitness is a loss, negated.
#[derive(Serialize, Deserialize)]
pub(super) struct Selected {
    pub next: Parents,
    pub is_trial_passed: bool,
    pub step_size: f32,
    /// Each candidate's, as selection saw it.
    pub scores: Vec<f32>,
    /// The candidates that survive, the best first.
    survivors: Vec<usize>,
    leaders_fitness: f32,
}

/// Keeps the candidates that predict the held-out games best, and moves the leader towards the best of them.
pub(super) fn select(
    learners: &Learners,
    trained: Vec<Learnt>,
    games: &Games,
) -> Result<Selected, Cancelled> {
    let Learners { settings, parents, generation, .. } = *learners;
    let (trained, twin) = trained.split_at(learners.count);
    let mut candidates: Vec<&Genome> = trained.iter().map(|learnt| &learnt.genome).collect();
    let crossbreed = settings.has_crossbreed().then(|| mean_of(&candidates));
    candidates.extend(crossbreed.as_deref());

    let held_out = HeldOut::new(&games.held_out);
    let errors = generation.map(candidates.len(), |index| held_out.errors_of(candidates[index]))?;
    let scores = scores(learners, &errors);
    let mut ranked = settings.selection.rank(&scores, generation.seed);
    ranked.truncate(settings.survivors.min(learners.count));
    let best = ranked[0];

    let (leader, average) = next_leader_and_average(learners, candidates[best]);
    let leaders_errors = held_out.errors_of(&leader);
    // The leader is a moving average, so it hides the noise of a high learning rate. Judge by the newest survivor too.
    let genes = selected_genes(learners, &leaders_errors.midway_to(&errors[best]), &errors);
    let is_trial_passed =
        twin.first().is_some_and(|twin| passes_trial(learners, games, &leader, &twin.genome, candidates[0]));

    let survivors = ranked.iter().map(|&at| candidates[at].clone()).collect();
    let state = State { squares: mean_squares(trained), ..parents.state };
    Ok(Selected {
        next: Parents { leader, average, survivors, genes, state },
        is_trial_passed,
        step_size: distance(&parents.survivors[0], candidates[learners.count - 1]),
        scores,
        survivors: ranked,
        leaders_fitness: -leaders_errors.loss(),
    })
}

/// A learner must beat the crossbreed by more than chance explains, so it has a handicap of `head_start` standard errors.
fn scores(learners: &Learners, errors: &[Errors]) -> Vec<f32> {
    let handicap = |own: &Errors| match errors.get(learners.count) {
        Some(crossbreed) => learners.settings.head_start * crossbreed.lead_over(own).standard_error,
        None => 0.0,
    };
    errors.iter().map(|own| -own.loss() - handicap(own)).collect()
}

fn next_leader_and_average(learners: &Learners, best: &Genome) -> (Genome, Genome) {
    let Learners { settings, parents, generation, .. } = *learners;
    let moving = MovingAverage::at_age(settings.age + generation.number, AVERAGING_DELAY, settings.averaging);
    let mut average = moving.updated(&parents.average, best);
    average.round_to_half();
    let mut leader = Genome::blend(&[(&average, 1.0)], LEADERS_STEP);
    leader.search_factors.clone_from(&parents.leader.search_factors);
    (leader, average)
}

/// Moves each changed gene towards the learner of its pair that would do more for `judge`.
fn selected_genes(learners: &Learners, judge: &Errors, errors: &[Errors]) -> Genes {
    let mut genes = learners.parents.genes;
    for (pair, &change) in learners.gene_changes.iter().enumerate() {
        let lead = judge.preference(&errors[2 * pair], &errors[2 * pair + 1]).z_score();
        let evidence = learners.settings.selection.evidence(lead, learners.generation.seed, pair);
        genes = genes.selected(change, evidence);
    }
    genes
}

/// Whether `twin` would do enough more for `leader` than the `first` learner would.
fn passes_trial(learners: &Learners, games: &Games, leader: &Genome, twin: &Genome, first: &Genome) -> bool {
    let Learners { settings, parents, generation, .. } = *learners;
    let Some(trial) = learners.trial else { return false };
    let held_out =
        HeldOut::new(if *trial == Trial::Depth { &games.deeper_held_out } else { &games.held_out });
    let [leader, twin, first] = [leader, twin, first].map(|genome| held_out.errors_of(genome));
    let lead = leader.preference(&twin, &first).as_share_of(leader.loss());
    let generations = parents.state.schedule.games as f32 / settings.games_in(generation.number) as f32;
    trial.is_passed(lead, parents.shape(), generations)
}

/// The learners' mean sums for AdaGrad.
fn mean_squares(trained: &[Learnt]) -> Vec<f32> {
    let total = |row: usize| trained.iter().map(|learnt| learnt.squares[row]).sum::<f32>();
    (0..trained[0].squares.len()).map(|row| total(row) / trained.len() as f32).collect()
}

impl Selected {
    /// Tells the run each member's role, parents and fitness.
    pub fn record(&self, learners: &Learners) {
        let generation = learners.generation;
        for (member, role) in [(LEADER, "leader"), (AVERAGE, "moving average")] {
            generation.record_role(member, role);
            generation
                .record_parents(member, [AVERAGE].into_iter().chain(parents_of(self.survivors[0], learners)));
        }
        generation.record_fitness(LEADER, self.leaders_fitness);
        for (&candidate, member) in self.survivors.iter().zip(FIRST_SURVIVOR..) {
            generation
                .record_role(member, if candidate == learners.count { "crossbreed" } else { "learner" });
            generation.record_parents(member, parents_of(candidate, learners));
            generation.record_fitness(member, self.scores[candidate]);
        }
        generation.record_candidates(self.scores.iter().copied());
    }
}

/// The members of the last population that a candidate comes from.
fn parents_of(candidate: usize, learners: &Learners) -> Range<usize> {
    let survivors = match candidate == learners.count {
        true => 0..learners.parents.survivors.len().min(learners.count),
        false => learners.parents_of(candidate),
    };
    FIRST_SURVIVOR + survivors.start..FIRST_SURVIVOR + survivors.end
}
