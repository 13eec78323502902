//! What a rule could aim at in each row of a table of decisions, so that its guard and its description are searched
//! together: a filter that nothing passes keeps the rule from firing, as a guard does.

use super::{
    Hints,
    field::Field,
    filters::{self, Breadth, Filter, Role},
    ranks,
};
use crate::{
    game::{
        Expr,
        expr::{Operator, Pick, Rank},
    },
    learn::{corpus::Corpus, guard::Conjunction, priors::bits, score, terms::Term},
};

const PART_CREDIT: f32 = score::PART_CREDIT as f32;

pub(in crate::learn) struct Targets {
    /// For each row, the targets on which the step could have started.
    open: Vec<u64>,
    /// For each row, the one that was picked, if the step was taken.
    picked: Vec<u64>,
    /// Those of the usual description come first.
    pub filters: Vec<Filter>,
    pub ranks: Vec<Ranking>,
    usual_filters: usize,
    /// The usual description, with only the tests that the game makes anyway. `None` where there is no choice.
    plain: Option<Pick>,
}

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

    /// For a step whose descriptions are settled. A row is `None` where it could not have started.
    pub fn fixed(rows: &[Option<Closeness>]) -> Self {
        let marks = |test: fn(Closeness) -> bool| {
            rows.iter().map(|row| u64::from(row.is_some_and(test))).collect()
        };
        let ranks = vec![Ranking {
            rank: Rank::Any,
            cost: 0.0,
            preferred: marks(|it| it != Closeness::Same),
        }];
        let (open, picked) = (marks(|_| true), marks(|it| it != Closeness::Unrelated));
        Self { open, picked, filters: Vec::new(), ranks, usual_filters: 0, plain: None }
    }

    /// `field` has a moment for each row. `usual` best describes all the picks, and so costs a rule nothing more.
    /// `goes_on` says whether the step was left running at a row.
    pub fn searched(
        corpus: &Corpus<'_>,
        field: &Field<'_>,
        goes_on: impl Fn(usize) -> bool,
        usual: &Pick,
        terms: &[Term],
        hints: &Hints,
    ) -> Self {
        let open: Vec<u64> = field.rounds.iter().map(|round| round.all()).collect();
        let tests = usual.filter.iter().flat_map(Expr::conjuncts);
        let filter = |test: &Expr| Filter {
            test: test.clone(),
            cost: 0.0,
            role: Role::Other,
            passes: field.passing(test),
        };
        let (given, filters): (Vec<Filter>, Vec<Filter>) =
            tests.map(filter).partition(|it| it.passes == open);
        let ranking = |(rank, cost): (Rank, f64)| {
            let preferred =
                field.standings(&rank).into_iter().map(|standing| standing.preferred()).collect();
            Ranking { rank, cost, preferred }
        };
        let mut targets = Self {
            picked: field.rounds.iter().map(|round| round.picked_mark()).collect(),
            open,
            usual_filters: filters.len(),
            filters,
            ranks: vec![ranking((usual.rank.clone(), 0.0))],
            plain: Some(Pick {
                filter: Expr::all(given.into_iter().map(|it| it.test)),
                ..usual.clone()
            }),
        };
        // Where the usual description gives every pick and nothing anywhere else, no other can do better.
        let all_usual = targets.usual().filters;
        let is_right = |row: usize| match targets.passing(&all_usual, row) {
            0 => targets.picked[row] == 0,
            passing => goes_on(row) || targets.credit(0, row, passing) == 1.0,
        };
        if !all_usual.is_empty() && (0..field.rounds.len()).all(is_right) {
            return targets;
        }

        let filters = &mut targets.filters;
        let mut others = filters::pool(corpus, field, terms, hints, Breadth::WIDE);
        for filter in filters.iter_mut() {
            let is_alike = |other: &&Filter| {
                measure_of(&other.test).is_some_and(|it| Some(it) == measure_of(&filter.test))
            };
            filter.role = others.iter().find(is_alike).map_or(Role::Other, |other| other.role);
        }
        others.retain(|other| filters.iter().all(|known| known.passes != other.passes));
        for filter in
            others.iter_mut().filter(|filter| asks_for_good_enough(&filter.test, &usual.rank))
        {
            filter.cost += bits::GOOD_ENOUGH;
        }
        // A guard on the distance to the target says the same and carries over better, so it must not be undercut.
        let normaliser = score::normaliser(others.iter().map(|filter| filter.cost));
        for filter in others.iter_mut().filter(|filter| filter.role == Role::Nearness) {
            filter.cost += normaliser;
        }
        filters.extend(others);

        let is_plain = |(rank, cost): &(Rank, f64)| {
            *cost <= bits::ROUNDABOUT_RANK && *rank != Rank::Random && *rank != usual.rank
        };
        let others = ranks::ranks(corpus, field, terms, hints).into_iter().filter(is_plain);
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

    /// How much of a decision is got right by taking the best of the targets that pass.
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

    /// What it takes to say how a rule's description differs from the usual one.
    pub fn length(&self, conjunction: &Conjunction) -> f64 {
        let added: f64 =
            conjunction.filters.iter().map(|filter| self.cost_of_adding(*filter)).sum();
        self.usual_filters as f64 * bits::FLAG + added + self.ranks[conjunction.rank].cost
    }

    pub fn cost_of_adding(&self, filter: usize) -> f64 {
        if filter < self.usual_filters { -bits::FLAG } else { self.filters[filter].cost }
    }

    pub fn asks_for_nearness(&self, conjunction: &Conjunction) -> bool {
        conjunction.filters.iter().any(|filter| self.filters[*filter].role == Role::Nearness)
    }

    /// `None` where the descriptions are settled.
    pub fn written(&self, conjunction: &Conjunction) -> Option<Expr> {
        let (plain, rank) = (self.plain.as_ref()?, &self.ranks[conjunction.rank].rank);
        let mut filters = conjunction.filters.clone();
        filters.sort_unstable();
        let tests =
            plain.filter.iter().chain(filters.iter().map(|filter| &self.filters[*filter].test));
        Some(super::entity::pick(plain.kind.clone(), rank.clone(), tests.cloned().collect()))
    }
}

/// Whether a test is a limit on something that a rank goes by, from the side that the rank prefers.
fn asks_for_good_enough(test: &Expr, rank: &Rank) -> bool {
    match (rank, test) {
        (Rank::Greatest(ranked), Expr::Binary(Operator::AtLeast, limited, _))
        | (Rank::Least(ranked), Expr::Binary(Operator::Less, limited, _)) => {
            ranked.contains(|part| part == &**limited)
        }
        _ => false,
    }
}

/// What a test keeps below a limit.
fn measure_of(test: &Expr) -> Option<&Expr> {
    if let Expr::Binary(Operator::Less, measure, _) = test { Some(measure) } else { None }
}
