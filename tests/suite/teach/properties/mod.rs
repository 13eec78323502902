//! What holds for any input.

mod allen;
mod files;
mod learning;
mod syntax;
pub mod values;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, and no file of past failures.
pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
