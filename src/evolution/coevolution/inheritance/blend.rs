//! The sum of a round's mutations, each cut down to the part that showed, and weighted by its credit.
//!
//! A mutation moves all the weights of a row alike, each in the direction that raises the score. The part that showed
//! for a board is therefore known without the mutation itself, up to a size, which is taken as 1.

use bytemuck::cast_slice;

use crate::evolution::Cancelled;
use crate::evolution::coevolution::credit::Credit;
use crate::executor::Executor;
use crate::network::kernel::{Floats, Kernel, Simd, Work};
use crate::network::{FEATURES, PATTERNS_PER_REGION, Parent, REGIONS, nearest};

/// Each job sums its credits in a list as long as the genome. These limit the jobs, and their lists together.
const MOST_JOBS: usize = 64;
const MOST_SUMS: usize = 1 << 20;

/// About how far a mutation moves a unit's sum.
const NUDGE: f32 = 0.04;

/// Makes the effect on a typical unit about 1.
const EFFECT_SCALE: f32 = 3.0 / NUDGE;

/// Effects are kept in a byte each, as all regions read them.
pub(super) const EFFECT_STEP: f32 = 1.0 / 40.0;

pub(super) struct Blend {
    /// For each weight of the genome.
    pub weights: Vec<f32>,
    /// Patterns are too many for each job to have a list of them, so these are left to be summed region by region.
    pub patterns: Vec<PatternCredits>,
}

/// Credits, with what is needed to pass them to the patterns.
#[derive(Default)]
pub(super) struct PatternCredits {
    pub amounts: Vec<f32>,
    /// For each region, each board's pattern.
    pub patterns: [Vec<u16>; REGIONS],
    /// For each board, the effect on each unit that reads patterns, in steps of [`EFFECT_STEP`].
    pub effects: Vec<i8>,
}

impl Blend {
    pub fn of(parent: &Parent, credits: &[&[Credit]], executor: &Executor) -> Result<Blend, Cancelled> {
        let weight_count = parent.network().weights().len();
        let per_job = credits.len().div_ceil((MOST_SUMS / weight_count).clamp(1, MOST_JOBS));
        let shares: Vec<_> = credits.chunks(per_job).collect();
        let job = |index: usize| Kernel::active().run(SumCredits { parent, credits: shares[index] });
        let (sums, patterns): (Vec<Vec<f32>>, _) =
            executor.map_locally(shares.len(), job)?.into_iter().unzip();
        let weights = sums.into_iter().reduce(|mut total, sums| {
            add(&mut total, &sums);
            total
        });
        Ok(Blend { weights: weights.expect("a round has a pair"), patterns })
    }
}

struct SumCredits<'a> {
    parent: &'a Parent,
    credits: &'a [&'a [Credit]],
}

impl Work for SumCredits<'_> {
    type Output = (Vec<f32>, PatternCredits);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let network = self.parent.network();
        let shape = network.genome().architecture();
        let layout = shape.layout();
        let mut pass = network.forward_pass(Kernel::active());
        let mut sums = vec![0.0; layout.weight_count()];
        let mut for_patterns = PatternCredits::default();
        let mut effects = vec![Floats::default(); self.parent.outputs(0).len()];
        let mut changes = effects.clone();
        for &Credit { board, amount } in self.credits.iter().copied().flatten() {
            let position = board.position();
            let bucket = shape.bucket_of(&position);
            let sums = &mut sums[layout.bucket(bucket)];
            board.for_each(|feature| sums[feature] += amount);
            if let Some(tuples) = shape.tuple_tables() {
                tuples.entries(board).iter().for_each(|entry| sums[layout.tables().start + entry] += amount);
            }
            if effects.is_empty() {
                continue;
            }
            let reading = pass.read(simd, &position);
            for (at, (&sum, &link)) in reading.sums.iter().zip(self.parent.outputs(bucket)).enumerate() {
                effects[at] = effect_of_nudge(simd, sum, link);
                changes[at] = simd.mul(effects[at], simd.splat(amount));
            }
            for input in board.chain([FEATURES]) {
                add(&mut sums[layout.layers[0].row(input)], cast_slice(&changes));
            }
            if shape.patterns > 0 {
                for_patterns.push(amount, &reading.rows.0, cast_slice(&effects), shape.patterns);
            }
        }
        (sums, for_patterns)
    }
}

impl PatternCredits {
    #[inline(always)]
    fn push(&mut self, amount: f32, rows: &[i32], effects: &[f32], width: usize) {
        self.amounts.push(amount);
        for (region, (patterns, &row)) in self.patterns.iter_mut().zip(rows).enumerate() {
            patterns.push((row as usize - region * PATTERNS_PER_REGION) as u16);
        }
        self.effects
            .extend(effects.iter().take(width).map(|&effect| nearest(effect / EFFECT_STEP, 127.0) as i8));
        self.effects.resize(self.amounts.len() * width, 0);
    }
}

/// How far apart each unit puts the scores of two mirrored mutants. A unit that is off, or saturated, has no effect.
#[inline(always)]
fn effect_of_nudge<S: Simd>(simd: S, sums: Floats, links: Floats) -> Floats {
    let raised = simd.square_clipped(simd.add(sums, simd.splat(NUDGE)));
    let lowered = simd.square_clipped(simd.sub(sums, simd.splat(NUDGE)));
    simd.mul(simd.sub(raised, lowered), simd.mul(links, simd.splat(EFFECT_SCALE)))
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
