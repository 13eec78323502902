//! The targets that a rule could pick in each row of a decision table. With these, a rule's guard
//! and description are searched together: a filter that no target passes keeps the rule from
//! firing, as a guard does.

use super::{
    Hints,
    candidates::CandidateTable,
    filters::{self, Breadth, Filter, FilterRole},
    ranks,
};
use crate::{
    game::{
        Expr,
        expr::{Operator, Pick, Rank},
    },
    learn::{corpus::Corpus, guard::Conjunction, priors::bits, score, terms::PathTerm},
};

const PART_CREDIT: f32 = score::PART_CREDIT as f32;

/// One step's possible targets in each row, as bitmasks, with the filters and ranks that choose
/// among them. The usual description is the one that best fits all the step's picks.
pub(in crate::learn) struct Targets {
    /// For each row, the targets on which the step could have started.
    open: Vec<u64>,
    /// For each row, the one that was picked, if the step was taken.
    picked: Vec<u64>,
    /// Those of the usual description come first.
    pub filters: Vec<Filter>,
    pub ranks: Vec<Ranking>,
    usual_filters: usize,
    /// The usual description, with only the tests that the game makes anyway. `None` where there is
    /// no choice.
    plain: Option<Pick>,
}

/// A rank with its cost in bits and its results.
pub(in crate::learn) struct Ranking {
    rank: Rank,
    cost: f64,
    /// For each row, the targets that the planner would take before the one that was picked.
    preferred: Vec<u64>,
}

/// How near what a step's descriptions give is to what was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::learn) enum Closeness {
    Unrelated,
    Near,
    Same,
}

impl Targets {
    /// For a step that could start at every row, and has nothing to choose.
    pub fn none(rows: usize) -> Self {
        Self::fixed(&vec![Some(Closeness::Same); rows])
    }

    /// For a step whose descriptions are not searched. A row is `None` where the step could not
    /// have started.
    pub fn fixed(rows: &[Option<Closeness>]) -> Self {
        let bitmask = |test: fn(Closeness) -> bool| {
            rows.iter().map(|row| u64::from(row.is_some_and(test))).collect()
        };
        let ranks = vec![Ranking {
            rank: Rank::Any,
            cost: 0.0,
            preferred: bitmask(|it| it != Closeness::Same),
        }];
        let (open, picked) = (bitmask(|_| true), bitmask(|it| it != Closeness::Unrelated));
        Self { open, picked, filters: Vec::new(), ranks, usual_filters: 0, plain: None }
    }

    /// For a step whose target is searched. `table` has a candidate set for each row. The `usual`
    /// description costs a rule nothing extra. `goes_on` says whether the step was left running at
    /// a row.
    pub fn searched(
        corpus: &Corpus<'_>,
        table: &CandidateTable<'_>,
        goes_on: impl Fn(usize) -> bool,
        usual: &Pick,
        terms: &[PathTerm],
        hints: &Hints,
    ) -> Self {
        let open: Vec<u64> = table.sets.iter().map(|set| set.all()).collect();
        let tests = usual.filter.iter().flat_map(Expr::conjuncts);
        let filter = |test: &Expr| Filter {
            test: test.clone(),
            cost: 0.0,
            role: FilterRole::Other,
            passes: table.passing(test),
        };
        let (given, filters): (Vec<Filter>, Vec<Filter>) =
            tests.map(filter).partition(|it| it.passes == open);
        let ranking = |(rank, cost): (Rank, f64)| {
            let preferred =
                table.rank_masks(&rank).into_iter().map(|masks| masks.preferred()).collect();
            Ranking { rank, cost, preferred }
        };
        let mut targets = Self {
            picked: table.sets.iter().map(|set| set.picked_bit()).collect(),
            open,
            usual_filters: filters.len(),
            filters,
            ranks: vec![ranking((usual.rank.clone(), 0.0))],
            plain: Some(Pick {
                filter: Expr::all(given.into_iter().map(|it| it.test)),
                ..usual.clone()
            }),
        };
        // If the usual description gives every pick and finds no target elsewhere, no other can do
        // better.
        let all_usual = targets.usual().filters;
        let is_right = |row: usize| match targets.passing(&all_usual, row) {
            0 => targets.picked[row] == 0,
            passing => goes_on(row) || targets.credit(0, row, passing) == 1.0,
        };
        if !all_usual.is_empty() && (0..table.sets.len()).all(is_right) {
            return targets;
        }

        let filters = &mut targets.filters;
        let mut others = filters::pool(corpus, table, terms, hints, Breadth::WIDE);
        for filter in filters.iter_mut() {
            let is_alike = |other: &&Filter| {
                measure_of(&other.test).is_some_and(|it| Some(it) == measure_of(&filter.test))
            };
            filter.role =
                others.iter().find(is_alike).map_or(FilterRole::Other, |other| other.role);
        }
        others.retain(|other| filters.iter().all(|known| known.passes != other.passes));
        for filter in
            others.iter_mut().filter(|filter| limits_rank_measure(&filter.test, &usual.rank))
        {
            filter.cost += bits::GOOD_ENOUGH;
        }
        // A guard on the distance to the target is equivalent and generalises better, so the filter
        // must not be cheaper.
        let normaliser = score::normaliser(others.iter().map(|filter| filter.cost));
        for filter in others.iter_mut().filter(|filter| filter.role == FilterRole::Nearness) {
            filter.cost += normaliser;
        }
        filters.extend(others);

        let is_plain = |(rank, cost): &(Rank, f64)| {
            *cost <= bits::INDIRECT_RANK && *rank != Rank::Random && *rank != usual.rank
        };
        let others = ranks::ranks(corpus, table, terms, hints).into_iter().filter(is_plain);
        targets.ranks.extend(others.map(|(rank, cost)| ranking((rank, cost + bits::SEARCH))));
        targets
    }

    /// The usual description, with no guard.
    pub fn usual(&self) -> Conjunction {
        Conjunction::of_filters((0..self.usual_filters).collect())
    }

    pub fn is_open(&self, row: usize) -> bool {
        self.open[row] != 0
    }

    pub fn passing(&self, filters: &[usize], row: usize) -> u64 {
        filters
            .iter()
            .fold(self.open[row], |passing, filter| passing & self.filters[*filter].passes[row])
    }

    /// The credit, from 0 to 1, for taking the best-ranked of the targets that pass.
    #[inline]
    pub fn credit(&self, rank: usize, row: usize, passing: u64) -> f32 {
        let ranking = &self.ranks[rank];
        match passing & self.picked[row] {
            0 if self.picked[row] == 0 => 0.0,
            0 => PART_CREDIT / 2.0,
            _ if matches!(ranking.rank, Rank::Random) => {
                PART_CREDIT + (1.0 - PART_CREDIT) / passing.count_ones() as f32
            }
            _ if passing & ranking.preferred[row] == 0 => 1.0,
            _ => PART_CREDIT,
        }
    }

    /// The bits to say how a rule's description differs from the usual one.
    pub fn length(&self, conjunction: &Conjunction) -> f64 {
        let added: f64 =
            conjunction.filters.iter().map(|filter| self.cost_of_adding(*filter)).sum();
        self.usual_filters as f64 * bits::FLAG + added + self.ranks[conjunction.rank].cost
    }

    pub fn cost_of_adding(&self, filter: usize) -> f64 {
        if filter < self.usual_filters { -bits::FLAG } else { self.filters[filter].cost }
    }

    pub fn asks_for_nearness(&self, conjunction: &Conjunction) -> bool {
        conjunction.filters.iter().any(|filter| self.filters[*filter].role == FilterRole::Nearness)
    }

    /// The conjunction's description. `None` if the step's descriptions are not searched.
    pub fn written(&self, conjunction: &Conjunction) -> Option<Expr> {
        let (plain, rank) = (self.plain.as_ref()?, &self.ranks[conjunction.rank].rank);
        let mut filters = conjunction.filters.clone();
        filters.sort_unstable();
        let tests =
            plain.filter.iter().chain(filters.iter().map(|filter| &self.filters[*filter].test));
        Some(super::entity::pick(plain.kind.clone(), rank.clone(), tests.cloned().collect()))
    }
}

/// Whether a test is a limit on the measure that the rank uses, on the side that the rank prefers.
fn limits_rank_measure(test: &Expr, rank: &Rank) -> bool {
    match (rank, test) {
        (Rank::Greatest(ranked), Expr::Binary(Operator::AtLeast, limited, _))
        | (Rank::Least(ranked), Expr::Binary(Operator::Less, limited, _)) => {
            ranked.contains(|part| part == &**limited)
        }
        _ => false,
    }
}

/// The left side of a `<` test.
fn measure_of(test: &Expr) -> Option<&Expr> {
    if let Expr::Binary(Operator::Less, measure, _) = test { Some(measure) } else { None }
}
