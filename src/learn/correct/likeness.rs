//! What "a like situation" is: a short condition that holds where the author corrected, and seldom elsewhere.
//!
//! The demonstrations cannot simply count against it, since the flaw may have been taught in them. They only say how
//! rare a condition is. That the author stepped in just where a rare one held is unlikely to be chance, so rarity earns
//! back some of a condition's length. What does count against it is any moment at which the author, in control, did
//! without the change.

use super::clues::clues;
use crate::{
    game::{Expr, expr::Operator},
    learn::{
        corpus::{Corpus, Spot},
        guard::Topic,
    },
};

const MOST_TESTS: usize = 3;
const BEAM: usize = 4;
/// How many conditions are offered, for replaying to choose among.
const OFFERED: usize = 3;
/// What each test after the first adds, so that two accidents do not pass for a reason.
const JOINING: f64 = 3.0;
/// With more features than this, each doubling adds a bit to every test.
const FEW_FEATURES: f64 = 25.0;
/// A correction is overruled if it takes this many bits more to tell its situation from a newer one's.
const TELLING_APART: f64 = 6.0;

/// The moments that a condition is judged on.
#[derive(Default)]
pub(super) struct Moments {
    /// It must hold at each.
    pub shown: Vec<Spot>,
    pub others: Vec<(Spot, Stake)>,
    /// The weight of the usual moments at which the change would make no difference anyway.
    pub unaffected: f64,
    /// Moments from all through the correction's trace.
    pub level: Vec<Spot>,
}

/// How much it matters that the usual moments stay as they were.
#[derive(Clone, Copy)]
pub(super) struct Caution {
    /// What it is worth, in bits, to halve the share of them that change.
    pub bits: f64,
    /// The share that may change at no cost.
    pub allowed: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Stake {
    /// One of the usual moments, which counts for this many.
    Usual(f64),
    /// It costs this many bits for the condition to hold here.
    Against(f64),
    /// The same, in a newer correction.
    Newer(f64),
}

#[derive(Clone, Debug)]
pub(super) struct Likeness {
    /// `None` always holds.
    pub condition: Option<Expr>,
    /// The condition's denial, as it reads best.
    pub denial: Expr,
    /// Its length and the harm that it does.
    pub bits: f64,
}

/// The best conditions, best first.
pub(super) fn search(
    corpus: &Corpus<'_>,
    moments: &Moments,
    topic: &Topic,
    caution: Caution,
) -> Vec<Likeness> {
    let tests = clues(corpus, moments, topic);
    let toll = (tests.len() as f64 / FEW_FEATURES).log2().max(0.0);
    // In bits: without what newer corrections hold against it, and with.
    let score = |chosen: &[usize]| {
        let (mut usual, mut covered, mut against, mut newer) =
            (1.0 + moments.unaffected, 0.5, 0.0, 0.0);
        for (place, (_, stake)) in moments.others.iter().enumerate() {
            let counts =
                |test: &&usize| tests[**test].is_striking || !matches!(stake, Stake::Usual(_));
            let holds =
                f64::from(chosen.iter().filter(counts).all(|test| tests[*test].passes[place]));
            match *stake {
                Stake::Usual(weight) => {
                    (usual, covered) = (usual + weight, covered + holds * weight)
                }
                Stake::Against(bits) => against += holds * bits,
                Stake::Newer(bits) => newer += holds * bits,
            }
        }
        let length =
            chosen.iter().map(|test| tests[*test].cost + toll + JOINING).sum::<f64>() - JOINING;
        let own = length.max(0.0)
            + against
            + caution.bits * (covered / usual / caution.allowed).log2().max(0.0);
        (own, own + newer)
    };
    let (mut beam, mut found) = (vec![Vec::new()], vec![(score(&[]), Vec::new())]);
    for _ in 0..MOST_TESTS {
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
    let has_newer = moments.others.iter().any(|(_, stake)| matches!(stake, Stake::Newer(_)));
    found.retain(|((_, bits), _)| !has_newer || *bits <= unopposed + TELLING_APART);
    let written = |((_, bits), chosen): &((f64, f64), Vec<usize>)| Likeness {
        condition: Expr::all(chosen.iter().map(|test| tests[*test].holds.clone())),
        denial: (chosen.iter().map(|test| tests[*test].fails.clone()))
            .reduce(|a, b| a.binary(Operator::Or, b))
            .unwrap_or(Expr::constant(false)),
        bits: *bits,
    };
    found.iter().take(OFFERED).map(written).collect()
}
