//! All randomness, derived from one seed.
//!
//! Each job has a stream of its own, so neither threads nor resuming can change what it draws.

/// A named generator: its output is fixed, unlike `StdRng`'s.
pub(crate) type Stream = rand_pcg::Pcg64Mcg;

/// Keeps the streams of different phases apart. Saved runs depend on these numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    #[cfg(feature = "train")]
    Initialize = 1,
    #[cfg(feature = "train")]
    Breed = 2,
    Play = 3,
    #[cfg(feature = "train")]
    Learn = 4,
    #[cfg(not(target_family = "wasm"))]
    Select = 5,
    #[cfg(feature = "train")]
    Rate = 6,
    #[cfg(feature = "train")]
    Migrate = 7,
    #[cfg(not(target_family = "wasm"))]
    Openings = 8,
    #[cfg(feature = "train")]
    Grow = 9,
    #[cfg(feature = "train")]
    Tune = 10,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed(pub u64);

impl Seed {
    /// A random seed for a run or game that was given none, short enough to type again.
    #[cfg(any(feature = "train", feature = "checkerboard"))]
    pub fn fresh() -> Seed {
        use std::hash::{BuildHasher, RandomState};
        Seed(RandomState::new().hash_one(()) % 1_000_000_000)
    }

    /// The seed of one part of the work: a generation, a population, a round.
    pub fn part(self, index: u64) -> Seed {
        Seed(mix(mix(self.0).wrapping_add(index)))
    }

    /// The stream of job `index` in a phase.
    pub fn stream(self, purpose: Purpose, index: usize) -> Stream {
        let Seed(job) = self.part(purpose as u64).part(index as u64);
        Stream::new(u128::from(job) << 64 | u128::from(mix(job)))
    }
}

/// The SplitMix64 step: a bijection in which every input bit affects every output bit.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// A standard normal draw. Rounding to `f32` hides the last bits, where platforms' `ln` may differ.
#[cfg(feature = "train")]
pub(crate) fn normal(stream: &mut Stream) -> f32 {
    rand::Rng::sample(stream, rand_distr::StandardNormal)
}

/// `exp(spread * N(0, 1))`, without the platform's `exp`.
#[cfg(feature = "train")]
pub(crate) fn log_normal(stream: &mut Stream, spread: f32) -> f32 {
    libm::expf(spread * normal(stream))
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    /// Saved runs go on from these streams, so a new release of `rand` must not move them.
    #[test]
    fn the_draws_are_pinned() {
        use rand::seq::{IndexedRandom, SliceRandom};
        let (mut stream, mut order) = (Seed(1).part(2).stream(Purpose::Play, 3), [0, 1, 2, 3, 4]);
        order.shuffle(&mut stream);
        let whole =
            (stream.random::<u64>(), stream.random_range(0..1000usize), *order.choose(&mut stream).unwrap());
        let real = [stream.random::<f32>(), normal(&mut stream), log_normal(&mut stream, 0.5)];
        assert_eq!(
            format!("{order:?} {whole:?} {real:?}"),
            "[1, 4, 0, 3, 2] (15573201179250992994, 920, 3) [0.5419268, 3.6005592, 1.2366762]"
        );
    }
}
