//! Inheritance in the patterns.
//!
//! Most are met too seldom to evolve alone. So a row takes two steps: one that it shares with its twin, which sees the
//! same pieces from the other side, and one that both share with the same pattern in every other region.

use std::sync::LazyLock;

use bytemuck::cast_slice;

use super::blend::{EFFECT_STEP, PatternCredits};
use super::{FIRST_SQUARES, Pace};
use crate::evolution::Cancelled;
use crate::executor::Executor;
use crate::network::kernel::{Floats, Kernel, LANES, Simd, Work};
use crate::network::{PATTERN_ONE, PATTERN_ROWS, PATTERNS_PER_REGION, Patterns, REGIONS, twin_pattern};

/// The relative sizes of the two steps.
const OWN_RATE: f32 = 1.1;
const SHARED_RATE: f32 = 0.55;

/// The rows of one job. A region has a whole number of such blocks.
const BLOCK: usize = PATTERNS_PER_REGION / 9;

static TWINS: LazyLock<Vec<usize>> = LazyLock::new(|| (0..PATTERNS_PER_REGION).map(twin_pattern).collect());

/// The patterns of the parent and of the leader. They are floats for a generation, as a round's step may be finer than a table.
pub(super) struct PatternSteps {
    /// Vectors in a row.
    width: usize,
    blocks: Vec<Block>,
    /// For each region and each vector of a row, the blend of that vector in every pattern. Each is one job's.
    sums: Vec<Vec<Floats>>,
    /// For each row, and then for each pattern in all regions.
    squares: Vec<f32>,
}

struct Block {
    leader: Vec<Floats>,
    parent: Vec<Floats>,
}

impl PatternSteps {
    pub fn new(
        tables: [&Patterns; 2],
        mut squares: Vec<f32>,
        executor: &Executor,
    ) -> Result<PatternSteps, Cancelled> {
        let width = tables[0].width() / LANES;
        let rows = if width > 0 { PATTERN_ROWS } else { 0 };
        if squares.len() != rows + rows / REGIONS {
            squares = vec![FIRST_SQUARES; rows + rows / REGIONS];
        }
        let blocks = executor.map_locally(rows / BLOCK, |block| {
            let [leader, parent] = tables.map(|table| {
                let vectors =
                    &table.weights().as_chunks::<LANES>().0[block * BLOCK * width..][..BLOCK * width];
                vectors
                    .iter()
                    .map(|vector| Floats(vector.map(|weight| f32::from(weight) / PATTERN_ONE)))
                    .collect()
            });
            Block { leader, parent }
        })?;
        Ok(PatternSteps { width, blocks, sums: vec![Vec::new(); REGIONS * width], squares })
    }

    /// Takes one round's steps, and returns the parent's new table.
    pub fn apply(
        &mut self,
        credits: &[PatternCredits],
        pace: Pace,
        executor: &Executor,
    ) -> Result<Patterns, Cancelled> {
        let PatternSteps { width, blocks, sums, squares } = self;
        let (kernel, width) = (Kernel::active(), *width);
        if width == 0 {
            return Ok(Patterns::default());
        }
        executor.map_each(sums.iter_mut().enumerate(), |(index, sums)| {
            kernel.run(SumRegion { credits, region: index / width, vector: index % width, width, sums })
        })?;
        let sums = &Sums { regions: sums, width };
        let (own_squares, shared_squares) = squares.split_at_mut(PATTERN_ROWS);
        let shared =
            &executor.map_each(shared_squares.chunks_mut(BLOCK).enumerate(), |(block, squares)| {
                kernel.run(SharedSteps { sums, first: block * BLOCK, squares, step: pace.step * SHARED_RATE })
            })?;
        let blocks = blocks.iter_mut().zip(own_squares.chunks_mut(BLOCK)).enumerate();
        table_of(width, blocks, executor, |(index, (block, squares)), stored| {
            let shared = &shared[index % shared.len()];
            kernel.run(StepBlock { sums, first: index * BLOCK, block, squares, shared, pace, stored })
        })
    }

    pub fn leaders(&self, executor: &Executor) -> Result<Patterns, Cancelled> {
        table_of(self.width, self.blocks.iter(), executor, |block, stored| store(&block.leader, stored))
    }

    pub fn into_squares(self) -> Vec<f32> {
        self.squares
    }
}

/// A table that is filled block by block.
fn table_of<B: Send>(
    width: usize,
    blocks: impl Iterator<Item = B> + Send,
    executor: &Executor,
    fill: impl Fn(B, &mut [i16]) + Sync,
) -> Result<Patterns, Cancelled> {
    let mut filled = Ok(Vec::new());
    let table = Patterns::filled(width * LANES, |table| {
        let parts = blocks.zip(table.chunks_mut(BLOCK * width.max(1) * LANES));
        filled = executor.map_each(parts, |(block, stored)| fill(block, stored));
    });
    filled.map(|_| table)
}

#[inline(always)]
fn store(weights: &[Floats], stored: &mut [i16]) {
    for (stored, &weight) in stored.iter_mut().zip(cast_slice::<_, f32>(weights)) {
        *stored = Patterns::stored(weight);
    }
}

struct SumRegion<'a> {
    credits: &'a [PatternCredits],
    region: usize,
    vector: usize,
    width: usize,
    sums: &'a mut Vec<Floats>,
}

impl Work for SumRegion<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let SumRegion { credits, region, vector, width, sums } = self;
        sums.clear();
        sums.resize(PATTERNS_PER_REGION, Floats::default());
        for PatternCredits { amounts, patterns, effects } in credits {
            let effects = effects.as_chunks::<LANES>().0.chunks_exact(width);
            for ((&amount, &pattern), effects) in amounts.iter().zip(&patterns[region]).zip(effects) {
                let mut floats = Floats::default();
                floats.0.iter_mut().zip(effects[vector]).for_each(|(float, effect)| *float = effect.into());
                let sum = &mut sums[usize::from(pattern)];
                *sum = simd.mul_add(simd.splat(amount * EFFECT_STEP), floats, *sum);
            }
        }
    }
}

/// The blend of every row.
struct Sums<'a> {
    regions: &'a [Vec<Floats>],
    width: usize,
}

impl Sums<'_> {
    /// Adds the blend of a row and that of its twin to `change`. Each unit's twin is its neighbour.
    #[inline(always)]
    fn add_with_twin<S: Simd>(&self, simd: S, region: usize, pattern: usize, change: &mut [Floats]) {
        let own = &self.regions[region * self.width..];
        let twins = &self.regions[(REGIONS - 1 - region) * self.width..];
        let twin_pattern = TWINS[pattern];
        for ((change, own), twins) in change.iter_mut().zip(own).zip(twins) {
            let (own, twin) = (own[pattern], &twins[twin_pattern]);
            let mut swapped = Floats::default();
            (0..LANES).for_each(|unit| swapped.0[unit] = twin.0[unit ^ 1]);
            *change = simd.add(*change, simd.add(own, swapped));
        }
    }
}

/// The factor that turns the `change` that is proposed for a row into its step.
#[inline(always)]
fn step_factor<S: Simd>(simd: S, change: &[Floats], squares: &mut f32, step: f32) -> f32 {
    *squares += simd.dot(change, change) / (change.len() * LANES) as f32;
    step / squares.sqrt()
}

/// The steps that a block of patterns takes in all regions.
struct SharedSteps<'a> {
    sums: &'a Sums<'a>,
    first: usize,
    squares: &'a mut [f32],
    step: f32,
}

impl Work for SharedSteps<'_> {
    type Output = Vec<Floats>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Floats> {
        let SharedSteps { sums, first, squares, step } = self;
        let mut steps = vec![Floats::default(); BLOCK * sums.width];
        for ((row, squares), pattern) in steps.chunks_exact_mut(sums.width).zip(squares).zip(first..) {
            for region in 0..REGIONS {
                sums.add_with_twin(simd, region, pattern, row);
            }
            let factor = simd.splat(step_factor(simd, row, squares, step));
            for vector in row {
                *vector = simd.mul(*vector, factor);
            }
        }
        steps
    }
}

/// Moves one block of the parent and of the leader, and stores the parent's.
struct StepBlock<'a> {
    sums: &'a Sums<'a>,
    first: usize,
    block: &'a mut Block,
    squares: &'a mut [f32],
    shared: &'a [Floats],
    pace: Pace,
    stored: &'a mut [i16],
}

impl Work for StepBlock<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let StepBlock { sums, first, block: Block { leader, parent }, squares, shared, pace, stored } = self;
        let mut change = vec![Floats::default(); sums.width];
        for ((weights, squares), row) in parent.chunks_exact_mut(sums.width).zip(squares).zip(first..) {
            change.fill(Floats::default());
            sums.add_with_twin(simd, row / PATTERNS_PER_REGION, row % PATTERNS_PER_REGION, &mut change);
            simd.add_scaled(weights, step_factor(simd, &change, squares, pace.step * OWN_RATE), &change);
        }
        for ((leader, parent), &shared) in leader.iter_mut().zip(parent.iter_mut()).zip(shared) {
            *parent = simd.add(*parent, shared);
            *leader = simd.mul_add(simd.splat(pace.leaders_share), simd.sub(*parent, *leader), *leader);
        }
        store(parent, stored);
    }
}
