//! What the unit tests have in common.

use proptest::test_runner::{Config, RngSeed};

/// A fixed seed, so that every run tries the same cases. To fuzz, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.
pub(crate) fn proptest_config() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(1), ..config },
        RngSeed::Fixed(_) => config,
    }
}
