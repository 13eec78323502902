//! Each parser, on its sound input with a little harm done to it. The cases are the same on every run.

use proptest::{
    collection::vec,
    prelude::*,
    sample::Index,
    test_runner::{Config, TestRunner},
};

use super::parsers::{self, Parser, harm::Harm};

fn survives(parser: &Parser) -> Result<(), String> {
    let seeds = (parser.seeds)();
    for (number, seed) in (1..).zip(&seeds) {
        (parser.read)(seed).map_err(|error| format!("its seed {number} is refused: {error}"))?;
    }
    let harm = any::<(u8, u16, u16)>().prop_map(|(how, at, with)| Harm {
        how,
        place: at.into(),
        with: with.into(),
    });
    let mut runner = TestRunner::new(Config { max_shrink_iters: 30, ..config() });
    let outcome = runner.run(&(any::<Index>(), vec(harm, 1..3)), |(seed, harms)| {
        let input = harms.iter().fold(seed.get(&seeds).clone(), |input, harm| harm.done_to(&input));
        let refusal = (parser.read)(&input).err();
        prop_assert!(refusal.is_none_or(|error| !error.cause().is_empty()));
        Ok(())
    });
    outcome.map_err(|failure| failure.to_string())
}

/// `PROPTEST_CASES` asks for more.
fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(64, |cases| cases.parse().unwrap());
    crate::seeded::config(cases)
}

#[test]
fn damaged_input_is_refused_or_reads_back_and_bears_use() {
    let failure =
        |parser: &Parser| survives(parser).err().map(|why| format!("{}: {why}", parser.name));
    let failures: Vec<String> = parsers::all().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
