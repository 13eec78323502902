//! Proposes where one of a goal's behaviors is to be preferred. The demonstrations show each in a
//! few situations, and leave open which suits those in between.

use super::tweak::Tweak;
use crate::{
    game::{
        Expr, Record,
        expr::{Operator, Quantifier},
    },
    learn::rounded,
    library::{Behavior, Change, Situation},
};

/// Where a boundary is tried, as shares of the way across a gap.
const SHARES: [f64; 3] = [0.3, 0.6, 0.9];
/// How many of the numbers that set a behavior apart are tried.
const MAX_MEASURES: usize = 3;
const DIGITS: usize = 2;

/// A number of the situation in which a goal is taken up.
#[derive(Clone, Copy)]
enum Measure<'a> {
    Global(&'a str),
    Count(&'a str),
}

impl<'a> Measure<'a> {
    fn all_of(situation: &'a Situation) -> impl Iterator<Item = Self> {
        let names = |record: &'a Record| record.iter().map(|(name, _)| name.as_ref());
        // The other counts are of a kind with a flag.
        let kinds = names(&situation.counts).filter(|name: &&str| !name.contains(' '));
        names(&situation.globals).map(Self::Global).chain(kinds.map(Self::Count))
    }

    fn of(self, situation: &Situation) -> Option<f64> {
        match self {
            Self::Global(name) => situation.globals.value(&name.into())?.as_number(),
            Self::Count(kind) => {
                situation.counts.value(&kind.into()).map_or(Some(0.0), |it| it.as_number())
            }
        }
    }

    fn expr(self) -> Expr {
        match self {
            Self::Global(name) => Expr::Global(name.into()),
            Self::Count(kind) => Expr::quantified(Quantifier::Count, Some(kind.into()), None),
        }
    }
}

pub(super) fn tweaks(behaviors: &[Behavior]) -> Vec<Tweak> {
    let mut tweaks = Vec::new();
    for behavior in behaviors {
        let rivals = behaviors.iter().filter(|it| it.goal == behavior.goal && it.id != behavior.id);
        let others: Vec<&Situation> = rivals.flat_map(|it| &it.situations).collect();
        let own = Vec::from_iter(&behavior.situations);
        let measures = own.first().into_iter().flat_map(|first| Measure::all_of(first));
        let mut gaps: Vec<(Measure, [f64; 2])> = Vec::new();
        for (measure, gap) in measures.filter_map(|it| Some((it, gap(it, &own, &others)?))) {
            // Two with the same gap, such as a square's width and height, would likely agree.
            gaps.extend(gaps.iter().all(|(_, known)| *known != gap).then_some((measure, gap)));
        }
        for (measure, gap) in gaps.into_iter().take(MAX_MEASURES) {
            let below = |limit| measure.expr().binary(Operator::Less, Expr::constant(limit));
            let changes = limits(gap).into_iter().map(|limit| Change::Suits(Some(below(limit))));
            tweaks.extend(changes.map(|change| Tweak::edit(behavior, None, change)));
        }
    }
    tweaks
}

/// The highest of a behavior's own values and the lowest of the others', if they lie in that order.
/// The opposite order is found from the other behavior's side.
fn gap(measure: Measure, own: &[&Situation], others: &[&Situation]) -> Option<[f64; 2]> {
    let values =
        |all: &[&Situation]| all.iter().map(|it| measure.of(it)).collect::<Option<Vec<_>>>();
    let low = values(own)?.into_iter().reduce(f64::max)?;
    let high = values(others)?.into_iter().reduce(f64::min)?;
    (low < high).then_some([low, high])
}

/// Limits that the low end is below, and the high end is not.
fn limits([low, high]: [f64; 2]) -> Vec<f64> {
    let is_whole = low.fract() == 0.0 && high.fract() == 0.0;
    let exact = SHARES.map(|share| low + share * (high - low));
    let mut limits =
        exact.map(|it| if is_whole { it.ceil() } else { rounded(it, DIGITS) }).to_vec();
    limits.retain(|limit| low < *limit && *limit <= high);
    limits.dedup();
    limits
}
