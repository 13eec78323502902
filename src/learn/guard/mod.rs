//! Searches for the shortest condition that separates the moments at which something was done from the others.
//!
//! A condition is a few clauses joined by `or`, each a few tests joined by `and`. Its cost is its own length plus the
//! bits that it takes to say, given the condition, what the demonstrator did at each moment.

mod census;
mod features;
mod table;

pub(super) use features::{Feature, Topic, features};
pub(super) use table::Column;

use self::{
    features::Urge,
    table::{Limit, Test},
};
use super::corpus::{Corpus, Spot};
use crate::game::{Expr, expr::Operator};

const MOST_TESTS: usize = 3;
const MOST_CLAUSES: usize = 3;
const BEAM: usize = 3;
/// A clause is worth having if the demonstrator acted at this share of its moments. It is under a half because
/// starting early is a milder fault than never starting.
const LEAST_PRECISION: f64 = 0.35;
/// With many moments there are many chance patterns, so each test costs this much more for each unit of weight.
const CAUTION: f64 = 0.012;

/// Features' costs are set for a game with about this many. Each doubling beyond doubles the chance fits, and adds a bit.
const FEW_FEATURES: f64 = 25.0;
/// A condition that leaves more than this share of the mistakes of having none is a pattern in the noise.
const MOST_LEFT_WRONG: f64 = 0.6;

#[derive(Clone, Debug)]
pub(super) struct Guard {
    /// `None` always holds.
    pub condition: Option<Expr>,
    /// For each row, whether it holds.
    pub holds: Vec<bool>,
    pub bits: f64,
    /// Where it holds, the demonstrator mostly acted.
    pub explains: bool,
    /// The thresholds that the search chose.
    pub limits: Vec<Limit>,
}

#[derive(Clone)]
struct Clause {
    tests: Vec<Test>,
    /// The weights of the rows that pass, and zero for the others.
    inside: Vec<f64>,
    length: f64,
    bits: f64,
}

/// The weight of the rows for, and of the rows against.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    plus: f64,
    minus: f64,
}

/// `weights` has one for each row: above zero where it was done, below where it was not, and zero to leave a row out.
pub(super) fn separate(columns: &[&Column], weights: &[f64]) -> Guard {
    let all = Tally::of(weights);
    let toll = CAUTION * 2.0 * all.plus.min(all.minus) + (columns.len() as f64 / FEW_FEATURES).log2().max(0.0);
    let (mut left, mut clauses) = (weights.to_vec(), Vec::<Clause>::new());
    let limits = |clauses: &[Clause]| -> Vec<Limit> {
        clauses.iter().flat_map(|it| &it.tests).map(|test| test.limit(columns)).collect()
    };
    while clauses.len() < MOST_CLAUSES {
        let rest = Tally::of(&left);

        let clause = best_clause(columns, &left, &limits(&clauses), toll);
        let joining = if clauses.is_empty() { 0.0 } else { 2.0 };
        let passing = Tally::of(&clause.inside);
        if rest.plus == 0.0
            || passing.precision() < LEAST_PRECISION
            || clause.bits + joining >= rest.bits_if_not() + 1e-9 && rest.minus > 0.0
        {
            break;
        }
        left.iter_mut().zip(&clause.inside).for_each(|(weight, inside)| *weight -= inside);
        clauses.push(clause);
    }
    let rest = Tally::of(&left);
    let bits =
        clauses.iter().map(|it| it.length + Tally::of(&it.inside).bits_if_so()).sum::<f64>() + rest.bits_if_not();
    let always = Guard {
        condition: None,
        holds: vec![true; weights.len()],
        bits: all.bits_if_so(),
        explains: all.precision() >= LEAST_PRECISION,
        limits: Vec::new(),
    };
    if clauses.is_empty()
        || clauses.iter().any(|clause| clause.tests.is_empty())
        || (always.explains && always.bits <= bits)
    {
        return Guard { bits: always.bits.min(all.bits_if_not() + all.plus), ..always };
    }
    let passes = |row| clauses.iter().any(|clause| clause.tests.iter().all(|test| test.passes(columns, row)));
    let written = clauses.iter().filter_map(|it| Expr::all(it.tests.iter().map(|test| test.written(columns))));
    let guard = Guard {
        condition: written.reduce(|left, right| left.binary(Operator::Or, right)),
        holds: (0..weights.len()).map(passes).collect(),
        bits,
        explains: rest.plus < 0.6 * all.plus,
        limits: limits(&clauses),
    };
    if always.explains && guard.wrong(weights) > MOST_LEFT_WRONG * all.minus { always } else { guard }
}

/// As [`separate`], for moments whose features are needed only once.
pub(super) fn of_moments(corpus: &Corpus<'_>, spots: &[&Spot], topic: &Topic, weights: &[f64]) -> Guard {
    let contexts: Vec<_> = spots.iter().map(|spot| Some(corpus.context(spot))).collect();
    let columns = Column::table(corpus, features(corpus, spots, topic, &[]), &contexts);
    separate(&columns.iter().collect::<Vec<_>>(), weights)
}

/// As [`separate`], but also wherever the call to act is plainer than at any moment that was let pass: where there is
/// less of what the step supplies, or its target is nearer. Few lessons show a loss being made good or a foe at arm's
/// length, so a guard that merely fits them may well not provide for either.
pub(super) fn separate_with_urges(columns: &[&Column], weights: &[f64]) -> Guard {
    let whole = separate(columns, weights);
    let covered =
        |test: &Test| (0..weights.len()).filter(|row| weights[*row] > 0.0 && test.passes(columns, *row)).count();
    let urged = |urge: Urge| {
        let tests =
            columns.iter().enumerate().filter_map(|(place, column)| column.urged(urge, place, weights, &whole.limits));
        // Where levels differ in size, only a distance in proportion to that carries over.
        tests.max_by_key(|test| (test.limit(columns).scale.is_some(), covered(test)))
    };
    let urges: Vec<Test> = [Urge::Shortage, Urge::Nearness].into_iter().filter_map(urged).collect();
    let written = urges.iter().map(|test| test.written(columns)).reduce(|a, b| either(a, &b));
    let Some(urge) = written else { return whole };
    let is_urged = |row: usize| urges.iter().any(|test| test.passes(columns, row));
    let left: Vec<f64> = weights.iter().enumerate().map(|(row, it)| if is_urged(row) { 0.0 } else { *it }).collect();
    let joined = |other: Option<&Guard>| Guard {
        condition: Some(other.and_then(|it| it.condition.clone()).into_iter().fold(urge.clone(), |a, b| either(a, &b))),
        holds: (0..weights.len()).map(|row| is_urged(row) || other.is_some_and(|it| it.holds[row])).collect(),
        bits: whole.bits,
        explains: true,
        limits: Vec::new(),
    };
    // A loss made good once is too little to pay for a condition, but without one the step would be taken all the time.
    if whole.condition.is_none() {
        let is_mostly_undone = Tally::of(weights).precision() < 0.5;
        return if is_mostly_undone && left.iter().all(|it| *it <= 0.0) { joined(None) } else { whole };
    }
    let rest = separate(columns, &left);
    let misfit = |guard: &Guard| {
        let mut tests = 0.0;
        guard.condition.iter().for_each(|it| {
            it.walk(&mut |part| tests += f64::from(matches!(part, Expr::Binary(Operator::Or | Operator::And, ..))))
        });
        guard.wrong(weights) + 2.0 * tests
    };
    let choices =
        [Some(joined(None)), rest.condition.is_some().then(|| joined(Some(&rest))), Some(joined(Some(&whole)))];
    choices.into_iter().flatten().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(whole)
}

/// `a or b`, as one flat run of alternatives.
fn either(a: Expr, b: &Expr) -> Expr {
    match b {
        Expr::Binary(Operator::Or, first, last) => either(either(a, first), last),
        other
            if a == *other
                || a.contains(
                    |it| matches!(it, Expr::Binary(Operator::Or, x, y) if **x == *other || **y == *other),
                ) =>
        {
            a
        }
        other => a.binary(Operator::Or, other.clone()),
    }
}

impl Guard {
    /// The weight of the rows that it gets wrong.
    pub fn wrong(&self, weights: &[f64]) -> f64 {
        weights
            .iter()
            .zip(&self.holds)
            .filter(|(weight, holds)| (**weight > 0.0) != **holds)
            .map(|(it, _)| it.abs())
            .sum()
    }
}

fn best_clause(columns: &[&Column], weights: &[f64], known: &[Limit], toll: f64) -> Clause {
    let all = Tally::of(weights);
    let mut best = Clause { tests: Vec::new(), inside: weights.to_vec(), length: 0.0, bits: all.bits_if_so() };
    let mut beam = vec![best.clone()];
    for _ in 0..MOST_TESTS {
        let mut longer: Vec<(f64, usize, Test)> = Vec::new();
        for (from, clause) in beam.iter().enumerate().filter(|(_, clause)| Tally::of(&clause.inside).minus > 0.0) {
            for (place, column) in columns.iter().enumerate() {
                // Growing a clause is a matter of information, before the sides have to come out right.
                let found =
                    column.best_test(place, &clause.inside, known, |kept| kept.entropy() + all.less(kept).entropy());
                longer.extend(found.map(|(bits, test)| (bits + clause.length + test.cost + toll, from, test)));
            }
        }
        longer.sort_by(|a, b| a.0.total_cmp(&b.0));
        let grown = |(_, from, test): &(f64, usize, Test)| {
            let before: &Clause = &beam[*from];
            let inside = before
                .inside
                .iter()
                .enumerate()
                .map(|(row, it)| if *it != 0.0 && test.passes(columns, row) { *it } else { 0.0 });
            let (inside, length) = (inside.collect::<Vec<f64>>(), before.length + test.cost + toll);
            let kept = Tally::of(&inside);
            let bits = length + kept.bits_if_so() + all.less(kept).bits_if_not();
            Clause { tests: [&before.tests[..], &[*test]].concat(), inside, length, bits }
        };
        let mut next: Vec<Clause> = Vec::new();
        for clause in longer.iter().take(8 * BEAM).map(grown) {
            if clause.bits < best.bits - 1e-9 {
                best = clause.clone();
            }
            if next.len() < BEAM && next.iter().all(|other| other.inside != clause.inside) {
                next.push(clause);
            }
        }
        beam = next;
    }
    best
}

impl Tally {
    fn of(weights: &[f64]) -> Self {
        weights.iter().fold(Self::default(), |tally, weight| tally.with(*weight))
    }

    #[inline]
    fn with(self, weight: f64) -> Self {
        Self { plus: self.plus + weight.max(0.0), minus: self.minus + (-weight).max(0.0) }
    }

    fn and(self, other: Self) -> Self {
        Self { plus: self.plus + other.plus, minus: self.minus + other.minus }
    }

    fn less(self, part: Self) -> Self {
        let left = |all: f64, part: f64| if all - part < 1e-9 { 0.0 } else { all - part };
        Self { plus: left(self.plus, part.plus), minus: left(self.minus, part.minus) }
    }

    fn precision(self) -> f64 {
        if self.plus == 0.0 { 0.0 } else { self.plus / (self.plus + self.minus) }
    }

    /// The bits to tell each row, if each is for with this chance.
    fn bits_at(self, chance: f64) -> f64 {
        let told = |weight: f64, chance: f64| if weight > 0.0 { -weight * chance.log2() } else { 0.0 };
        told(self.plus, chance) + told(self.minus, 1.0 - chance)
    }

    fn entropy(self) -> f64 {
        self.bits_at(self.precision())
    }

    /// The bits for rows at which the condition says to act, and so may not bet against it.
    fn bits_if_so(self) -> f64 {
        self.bits_at(self.precision().max(LEAST_PRECISION))
    }

    fn bits_if_not(self) -> f64 {
        self.bits_at(self.precision().min(LEAST_PRECISION))
    }
}
