//! One learner on all threads, with a moving average of its weights.
//!
//! A step is two batches of jobs. The first runs fixed shards of the examples forwards and backwards. In the second,
//! each job owns some weights, and adds up the shards' gradients for them in order.

use ndarray::Array1;

use super::dense::{Arrangement, Bucket};
use super::example::Example;
use super::gradient::{Gradient, Shard};
use super::patterns::{BLOCK_ROWS, BLOCKS, Block, Rounding};
use super::{adam, patterns};
use crate::executor::{Cancelled, Executor};
use crate::network::genome::Genome;
use crate::network::kernel::{Floats, Kernel, Simd, Work};
use crate::network::shape::Patterns;

/// The most examples of one job. Fewer would spend their time on clearing and adding up gradients.
const SHARD_SIZE: usize = 256;

/// The sizes of one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    pub dense: f32,
    pub patterns: f32,
    /// Each hidden weight also shrinks by `dense * decay` of itself.
    pub decay: f32,
}

/// What to learn, and how.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    /// For each bucket. One side's positions of one game should lie together, which is fastest.
    pub examples: &'a [Vec<Example>],
    /// About how many examples a step has.
    pub batch: usize,
    /// How often to go through them.
    pub passes: f32,
    pub rates: Rates,
}

pub(crate) struct Learner {
    /// The network that it began as, but for the patterns, which follow those of the `blocks`.
    genome: Genome,
    arrangement: Arrangement,
    buckets: Vec<Bucket>,
    blocks: Vec<Block>,
    shards: Vec<Shard>,
    /// The tables that it handed out last. They are filled again in turn, as new pages cost more than the filling.
    handed_out: [Patterns; 2],
    pub kernel: Kernel,
}

/// A job of a step's second batch.
enum Update<'a> {
    Dense(adam::Step<'a>),
    Patterns(patterns::Step<'a>),
}

impl Learner {
    /// `average` has the shape of `genome`. `squares` is from [`Learner::squares`], or empty.
    pub fn new(
        genome: &Genome,
        average: &Genome,
        squares: &[f32],
        executor: &Executor,
    ) -> Result<Learner, Cancelled> {
        let shape = genome.architecture();
        let arrangement = Arrangement::of(shape);
        let bucket = |index| Bucket::new(&arrangement, genome.bucket(index), average.bucket(index));
        let buckets = (0..shape.bucket_count()).map(bucket).collect();
        let block = |index| Block::new(index, &genome.patterns, &average.patterns, squares);
        let blocks = executor.map_locally(if shape.patterns > 0 { BLOCKS } else { 0 }, block)?;
        Ok(Learner {
            genome: genome.clone(),
            arrangement,
            buckets,
            blocks,
            shards: Vec::new(),
            handed_out: Default::default(),
            kernel: Kernel::active(),
        })
    }

    /// Returns the mean squared error in the first pass, when each example was new. `None` if it took no step.
    pub fn learn(&mut self, lesson: Lesson, executor: &Executor) -> Result<Option<f32>, Cancelled> {
        let count: usize = lesson.examples.iter().map(Vec::len).sum();
        let steps_per_pass = ((count + lesson.batch / 2) / lesson.batch).max(1);
        let (mut squared_error, mut judged) = (0.0, 0);
        for step in 0..(lesson.passes * steps_per_pass as f32).ceil() as usize {
            let edge = |all: &[Example], part: usize| all.len() * part / steps_per_pass;
            let part = step % steps_per_pass;
            let batch: Vec<_> =
                lesson.examples.iter().map(|all| &all[edge(all, part)..edge(all, part + 1)]).collect();
            let shard_buckets = self.find_gradients(&batch, executor)?;
            if step < steps_per_pass {
                squared_error +=
                    self.shards[..shard_buckets.len()].iter().map(|shard| shard.squared_error).sum::<f32>();
                judged += batch.iter().map(|examples| examples.len()).sum::<usize>();
            }
            self.update(&batch, &shard_buckets, lesson.rates, executor)?;
        }
        Ok((judged > 0).then(|| squared_error / judged as f32))
    }

    /// Fills the first shards from `batch`, which has a part for each bucket, and returns the bucket of each.
    fn find_gradients(&mut self, batch: &[&[Example]], executor: &Executor) -> Result<Vec<usize>, Cancelled> {
        let Learner { genome, arrangement, buckets, shards, kernel, .. } = self;
        let mut parts = Vec::new();
        for (bucket, examples) in batch.iter().enumerate().filter(|(_, examples)| !examples.is_empty()) {
            let size = examples.len().div_ceil(examples.len().div_ceil(SHARD_SIZE));
            parts.extend(examples.chunks(size).map(|examples| (bucket, examples)));
        }
        shards.resize_with(shards.len().max(parts.len()), Shard::default);
        executor.map_each(parts.iter().zip(shards), |(&(bucket, examples), shard)| {
            let (weights, patterns) = (&buckets[bucket].weights, &genome.patterns);
            kernel.run((Gradient { arrangement, weights, patterns, examples }, shard));
            bucket
        })
    }

    fn update(
        &mut self,
        batch: &[&[Example]],
        shard_buckets: &[usize],
        rates: Rates,
        executor: &Executor,
    ) -> Result<(), Cancelled> {
        let Learner { genome, buckets, blocks, shards, kernel, .. } = self;
        let mut dense = vec![Vec::new(); buckets.len()];
        let mut of_patterns = Vec::new();
        for (shard, &bucket) in shards.iter().zip(shard_buckets) {
            dense[bucket].push(&shard.dense[..]);
            of_patterns.push(&shard.patterns);
        }

        let mut jobs = Vec::new();
        for (block, stored) in blocks.iter_mut().zip(in_blocks(&mut genome.patterns)) {
            jobs.push(Update::Patterns(patterns::Step {
                block,
                stored,
                shards: &of_patterns,
                rate: rates.patterns,
            }));
        }
        for ((bucket, gradients), examples) in buckets.iter_mut().zip(&dense).zip(batch) {
            let (examples, rate, decay) = (examples.len(), rates.dense, rates.decay);
            let step = |(adam, weights)| adam::Step { adam, weights, gradients, examples, rate, decay };
            jobs.extend(bucket.parts().map(step).map(Update::Dense));
        }
        let run = |job| match job {
            Update::Dense(step) => kernel.run(step),
            Update::Patterns(step) => kernel.run(step),
        };
        executor.map_each(jobs.into_iter(), run).map(drop)
    }

    /// Moves the average by this share of the way to the weights.
    pub fn update_average(&mut self, share: f32, executor: &Executor) -> Result<(), Cancelled> {
        let dense = self.buckets.iter_mut().map(|bucket| (&mut bucket.average, &bucket.weights));
        let patterns = self.blocks.iter_mut().map(|block| (&mut block.average, &block.weights));
        let approach = |(average, weights): (&mut Vec<_>, &Vec<_>)| {
            self.kernel.run(Approach { average, weights, share })
        };
        executor.map_each(dense.chain(patterns), approach).map(drop)
    }

    /// The network as it is now, with pattern weights that are multiples of `step`.
    pub fn newest(&mut self, step: i16, executor: &Executor) -> Result<Genome, Cancelled> {
        self.rounded(|bucket| &bucket.weights, |block| &block.weights, step, executor)
    }

    /// The same for the moving average.
    pub fn average(&mut self, step: i16, executor: &Executor) -> Result<Genome, Cancelled> {
        self.rounded(|bucket| &bucket.average, |block| &block.average, step, executor)
    }

    /// AdaGrad's sum of squared gradients for each row of the patterns.
    pub fn squares(&self) -> Vec<f32> {
        self.blocks.iter().flat_map(|block| &block.squares).copied().collect()
    }

    fn rounded(
        &mut self,
        of_bucket: fn(&Bucket) -> &[Floats],
        of_block: fn(&Block) -> &[Floats],
        step: i16,
        executor: &Executor,
    ) -> Result<Genome, Cancelled> {
        let mut genome = self.genome.clone();
        let weights =
            self.buckets.iter().flat_map(|bucket| self.arrangement.in_genome_order(of_bucket(bucket)));
        genome.weights = Array1::from_iter(weights);
        self.handed_out.swap(0, 1);
        let table = &mut self.handed_out[0];
        if table.width() != genome.patterns.width() {
            *table = Patterns::zeros(genome.patterns.width());
        }
        let round = |(block, stored)| self.kernel.run(Rounding { weights: of_block(block), stored, step });
        executor.map_each(self.blocks.iter().zip(in_blocks(table)), round)?;
        genome.patterns = table.clone();
        Ok(genome)
    }

    /// The gradient of the first bucket's weights, in the genome's order.
    #[cfg(test)]
    pub fn gradient(&mut self, examples: &[Example]) -> Vec<f32> {
        self.find_gradients(&[examples], &Executor::default()).unwrap();
        self.arrangement.in_genome_order(&self.shards[0].dense).collect()
    }
}

fn in_blocks(table: &mut Patterns) -> impl Iterator<Item = &mut [i16]> {
    let length = BLOCK_ROWS * table.width().max(1);
    table.weights_mut().chunks_mut(length)
}

struct Approach<'a> {
    average: &'a mut [Floats],
    weights: &'a [Floats],
    share: f32,
}

impl Work for Approach<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for (average, &weight) in self.average.iter_mut().zip(self.weights) {
            *average = simd.mul_add(simd.splat(self.share), simd.sub(weight, *average), *average);
        }
    }
}
