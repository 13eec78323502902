//! Finds the situations to which a correction applies: a short condition that holds where the
//! author corrected, and seldom elsewhere.
//!
//! The demonstrations are not negative examples, since they may have taught the flaw. They only
//! measure how rare a condition is. It is unlikely to be chance that the author took over just
//! where a rare condition held, so rarity offsets part of a condition's length. The negative
//! examples are the moments at which the author was in control and did without the change.

use super::candidate_tests::candidate_tests;
use crate::{
    game::{Expr, expr::Operator},
    learn::{
        corpus::{Corpus, DecisionPoint},
        guard::StepTraits,
    },
};

const MAX_TESTS: usize = 3;
const BEAM: usize = 4;
/// How many conditions are offered, for replaying to choose among.
const OFFERED: usize = 3;
/// The extra cost of each test after the first, so that two coincidences do not pass for a reason.
const PER_EXTRA_TEST: f64 = 3.0;
/// With more features than this, each doubling adds a bit to every test.
const FEW_FEATURES: f64 = 25.0;
/// A newer correction overrides this one if a condition that separates the two costs this many bits
/// more.
const MAX_SEPARATION_COST: f64 = 6.0;

/// The decision points on which a condition is judged.
#[derive(Default)]
pub(super) struct ScopeExamples {
    /// The positive examples. The condition must hold at each.
    pub shown: Vec<DecisionPoint>,
    pub others: Vec<(DecisionPoint, Penalty)>,
    /// The weight of the usual moments at which the change would make no difference anyway.
    pub unaffected: f64,
    /// A sample from the whole of the correction's trace, to find what is constant in its level.
    pub level: Vec<DecisionPoint>,
}

/// How strongly a change is penalised for altering behavior at the usual moments.
#[derive(Clone, Copy)]
pub(super) struct Caution {
    /// What it is worth, in bits, to halve the share of them that change.
    pub bits: f64,
    /// The share that may change at no cost.
    pub allowed: f64,
}

/// What it costs for a condition to hold at an example that is not positive.
#[derive(Clone, Copy)]
pub(super) enum Penalty {
    /// A usual moment with this weight. It only counts toward how common the condition is.
    Usual(f64),
    /// A negative example, which costs this many bits.
    Against(f64),
    /// A negative example from a newer correction.
    Newer(f64),
}

/// A condition that limits a change to situations like those that were corrected.
#[derive(Clone, Debug)]
pub(super) struct ChangeScope {
    /// `None` always holds.
    pub condition: Option<Expr>,
    /// The negation of the condition, in its most readable form.
    pub negation: Expr,
    /// Its length plus its penalties.
    pub bits: f64,
}

/// The best conditions, best first, found by beam search.
pub(super) fn search(
    corpus: &Corpus<'_>,
    examples: &ScopeExamples,
    traits: &StepTraits,
    caution: Caution,
) -> Vec<ChangeScope> {
    let tests = candidate_tests(corpus, examples, traits);
    let choice_cost = (tests.len() as f64 / FEW_FEATURES).log2().max(0.0);
    // The cost in bits, without and with the penalties from newer corrections.
    let score = |chosen: &[usize]| {
        let (mut usual, mut covered, mut against, mut newer) =
            (1.0 + examples.unaffected, 0.5, 0.0, 0.0);
        for (index, (_, penalty)) in examples.others.iter().enumerate() {
            let counts =
                |test: &&usize| tests[**test].is_salient || !matches!(penalty, Penalty::Usual(_));
            let holds =
                f64::from(chosen.iter().filter(counts).all(|test| tests[*test].passes[index]));
            match *penalty {
                Penalty::Usual(weight) => {
                    (usual, covered) = (usual + weight, covered + holds * weight)
                }
                Penalty::Against(bits) => against += holds * bits,
                Penalty::Newer(bits) => newer += holds * bits,
            }
        }
        let length =
            chosen.iter().map(|test| tests[*test].cost + choice_cost + PER_EXTRA_TEST).sum::<f64>()
                - PER_EXTRA_TEST;
        let own = length.max(0.0)
            + against
            + caution.bits * (covered / usual / caution.allowed).log2().max(0.0);
        (own, own + newer)
    };
    let (mut beam, mut found) = (vec![Vec::new()], vec![(score(&[]), Vec::new())]);
    for _ in 0..MAX_TESTS {
        let longer = beam.iter().flat_map(|chosen: &Vec<usize>| {
            (0..tests.len()).filter(|test| !chosen.contains(test)).map(|test| {
                let mut longer = [&chosen[..], &[test]].concat();
                longer.sort_unstable();
                (score(&longer), longer)
            })
        });
        let mut longer: Vec<_> = longer.collect();
        longer.sort_by(|a, b| a.0.1.total_cmp(&b.0.1).then(a.1.cmp(&b.1)));
        longer.dedup_by(|a, b| a.1 == b.1);
        beam = longer.iter().take(BEAM).map(|(_, chosen)| chosen.clone()).collect();
        found.extend(longer);
    }
    let unopposed = found.iter().map(|((own, _), _)| *own).fold(f64::INFINITY, f64::min);
    found.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
    let has_newer = examples.others.iter().any(|(_, penalty)| matches!(penalty, Penalty::Newer(_)));
    found.retain(|((_, bits), _)| !has_newer || *bits <= unopposed + MAX_SEPARATION_COST);
    let written = |((_, bits), chosen): &((f64, f64), Vec<usize>)| ChangeScope {
        condition: Expr::all(chosen.iter().map(|test| tests[*test].holds.clone())),
        negation: (chosen.iter().map(|test| tests[*test].fails.clone()))
            .reduce(|a, b| a.binary(Operator::Or, b))
            .unwrap_or(Expr::constant(false)),
        bits: *bits,
    };
    found.iter().take(OFFERED).map(written).collect()
}
