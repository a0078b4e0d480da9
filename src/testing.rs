//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// A fixed seed and no regression files: a property test gives the same answer on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() }
}
