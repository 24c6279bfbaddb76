//! A generation's rounds. Each is played while the one before it is learnt, so neither leaves a core waiting.
//!
//! Only rank 0 learns. It sends the others the network that plays each round, and at the end all that has changed.

use serde::{Deserialize, Serialize};

use super::games::{Games, Round};
use super::schedule::Age;
use super::settings::{Genes, Memetic};
use crate::evolution::statistics::mean;
use crate::evolution::{Cancelled, Generation, GenerationStats};
use crate::executor::Executor;
use crate::network::{Genome, Learner, Network};

/// Saved pattern weights are multiples of these. The leader's is 1/128, which costs no strength.
const LEADERS_STEP: i16 = 16;
const SAVED_STEP: i16 = 4;

/// What a generation starts from, and ends with. The networks have one shape.
#[derive(Serialize, Deserialize)]
pub(super) struct Lineage {
    /// The average, rounded to a coarser step.
    pub leader: Genome,
    /// The moving average of the learner's weights.
    pub average: Genome,
    pub learner: Genome,
    /// AdaGrad's sum of squared gradients for each row of the patterns.
    pub squares: Vec<f32>,
}

/// Rank 0's side of the rounds.
struct Student<'a> {
    settings: &'a Memetic,
    generation: &'a Generation<'a>,
    genes: Genes,
    learner: Learner,
    /// The round that it learnt last.
    games: Games,
    age: Age,
    stats: GenerationStats,
    losses: Vec<f32>,
}

impl Memetic {
    pub(super) fn play_rounds(
        &self,
        start: &Lineage,
        genes: Genes,
        age: Age,
        generation: &Generation,
    ) -> Result<(Lineage, GenerationStats), Cancelled> {
        let executor = generation.executor;
        let mut student = None;
        if executor.is_first_rank() {
            let learner = Learner::new(&start.learner, &start.average, &start.squares, executor)?;
            let (games, stats, losses) = Default::default();
            student = Some(Student { settings: self, generation, genes, learner, games, age, stats, losses });
        }

        let mut player = Network::new(start.average.clone());
        let mut unlearnt = Vec::new();
        let (all, mut played) = (self.games_played_in(generation.number, age), 0);
        for index in 0.. {
            // Equal rounds leave no short one at the end.
            let left = all - played;
            let games = left.div_ceil(left.div_ceil(age.after(played as u64).games_in_round()));
            let round = Round {
                settings: self,
                generation,
                index,
                player: &player,
                games,
                is_sampled: games == left,
            };
            let learn = |executor: &Executor| {
                let Some(student) = student.as_mut().filter(|_| index > 0) else { return Ok(None) };
                student.learn(&unlearnt, executor)?;
                student.learner.average(1, executor).map(Some)
            };
            let (average, newest) = executor.join_local(learn, |executor| round.play(executor));
            let average = average?;
            unlearnt = newest?;
            played += games;
            if played == all {
                break;
            }
            player = executor.broadcast(|| average)?.map_or(player, Network::new);
        }

        let finished = student.map(|student| student.finish(&unlearnt)).transpose()?;
        executor.broadcast(|| finished.expect("rank 0 learns"))
    }
}

impl Student<'_> {
    fn learn(&mut self, jobs: &[Games], executor: &Executor) -> Result<(), Cancelled> {
        let Student { settings, generation, .. } = *self;
        self.games.gather(jobs, executor)?;
        let games = &self.games;
        games.add_to(&mut self.stats, generation);
        self.age = self.age.after(games.count as u64);
        self.losses
            .extend(self.learner.learn(settings.lesson(&games.examples, self.genes, self.age), executor)?);
        let share = settings.share_of_average(
            games.count,
            settings.games_played_in(generation.number, self.age),
            self.age,
        );
        self.learner.update_average(share, executor)
    }

    fn finish(mut self, last_round: &[Games]) -> Result<(Lineage, GenerationStats), Cancelled> {
        let executor = self.generation.executor;
        self.learn(last_round, executor)?;
        let mut lineage = Lineage {
            leader: self.learner.average(LEADERS_STEP, executor)?,
            average: self.learner.average(SAVED_STEP, executor)?,
            learner: self.learner.newest(SAVED_STEP, executor)?,
            squares: self.learner.squares(),
        };
        [&mut lineage.leader, &mut lineage.average, &mut lineage.learner]
            .into_iter()
            .for_each(Genome::round_to_half);
        let loss = (!self.losses.is_empty()).then(|| mean(&self.losses));
        Ok((lineage, GenerationStats { loss, ..self.stats }))
    }
}
