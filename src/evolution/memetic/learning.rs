//! Gradient descent on a generation's games.

use std::borrow::Cow;

use rand::seq::SliceRandom;

use super::Memetic;
use super::self_play::GameBatch;
use crate::evolution::{Cancelled, Generation, Member};
use crate::network::kernel::Kernel;
use crate::network::{Example, Half, Learner};
use crate::search::Stop;
use crate::seed::Purpose;

/// The share of a generation's steps over which the learning rate rises to its peak.
const WARM_UP: f32 = 0.1;

/// One job's examples, batch of games by batch, and how many batches to go through, which may be more.
type Shard<'a> = (Vec<Cow<'a, [Example]>>, usize);

impl Memetic {
    /// Buckets share no weights, so each bucket of each learner is a job of its own.
    pub(super) fn learn(
        &self,
        mut learners: Vec<Member>,
        batches: &[GameBatch],
        generation: &Generation,
    ) -> Result<Vec<Member>, Cancelled> {
        let (count, buckets) = (learners.len(), generation.architecture.bucket_count());
        // One circular order for all, in which the learners start evenly apart.
        let mut order: Vec<&GameBatch> = batches.iter().collect();
        order.shuffle(&mut generation.seed.stream(Purpose::Learn, 0));
        let length = (self.passes * batches.len() as f32).ceil() as usize;
        let slowing =
            if self.rate_halving > 0.0 { 1.0 + generation.number as f32 / self.rate_halving } else { 1.0 };

        // Jobs of one bucket take equally long, so side by side they are dealt out evenly.
        let shard = |index: usize| -> Shard {
            let start = index % count * order.len() / count;
            let batches = order.iter().cycle().skip(start).take(length.min(order.len()));
            (batches.map(|batch| Cow::from(&batch.examples[index / count])).collect(), length)
        };
        let job = |index: usize, (examples, length): Shard| -> Vec<Half> {
            let examples: Vec<&[Example]> = examples.iter().map(Cow::as_ref).cycle().take(length).collect();
            let genes = self.genes(&learners[index % count]);
            let mut learner = Learner::new(&learners[index % count].genome, index / count);
            self.fit(
                &mut learner,
                &examples,
                genes.learning_rate / slowing,
                genes.weight_decay,
                generation.stop(),
            );
            learner.weights().into_iter().map(Half::from).collect()
        };
        let learnt = generation.executor.map_reduce_with(count * buckets, shard, job, |learnt| learnt)?;
        for (index, learner) in learners.iter_mut().enumerate() {
            let weights = learnt[index..].iter().step_by(count).flatten();
            learner.genome.weights = weights.map(|&weight| f32::from(weight)).collect();
        }
        Ok(learners)
    }

    /// One cycle of warm-up and linear decay to zero in each generation. So the networks that play have
    /// converged, and no schedule needs to know when the run will end.
    fn fit(&self, learner: &mut Learner, examples: &[&[Example]], peak_rate: f32, decay: f32, stop: &Stop) {
        if peak_rate == 0.0 {
            return;
        }
        let steps = examples.iter().map(|part| part.len()).sum::<usize>() / self.batch;
        let mut examples = examples.iter().copied().flatten().copied();
        let mut minibatch = Vec::with_capacity(self.batch);
        for step in (0..steps).take_while(|_| !stop.is_raised()) {
            minibatch.clear();
            minibatch.extend(examples.by_ref().take(self.batch));
            let done = (step as f32 + 0.5) / steps as f32;
            let rate = peak_rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
            learner.step(Kernel::active(), &minibatch, rate, decay);
        }
    }
}
