//! The grammar of a description's `where`: the tests that can be made of a candidate, and what each
//! costs.

use rustc_hash::FxHashSet;

use super::{
    Hints,
    candidates::{CandidateSet, CandidateTable, bitmask},
};
use crate::{
    game::{
        Entity, Expr, Name,
        expr::{Function, Operator, Quantified, Quantifier},
        vocabulary::SeenValues,
    },
    learn::{
        corpus::Corpus,
        correlation, distinct,
        guard::{compared, threshold_between},
        priors::bits,
        sample_evenly, share,
        statistics::{choices, has_many_words},
        terms::{self, PathTerm},
    },
};

/// How many other actions a filter may ask about.
const MAX_OTHERS: usize = 6;

/// One test on a candidate, with its cost in bits and its results.
#[derive(Clone)]
pub(in crate::learn) struct Filter {
    pub(super) test: Expr,
    pub(super) cost: f64,
    pub(super) role: FilterRole,
    /// For each candidate set, the bitmask of those that pass.
    pub passes: Vec<u64>,
}

/// What a filter does, where a prior depends on that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FilterRole {
    /// It matches the candidate with the goal, or keeps team-mates apart.
    Match,
    /// It limits the distance from the actor, or a measure that correlates with that.
    Nearness,
    Other,
}

/// How many tests a search considers.
#[derive(Clone, Copy)]
pub(super) struct Breadth {
    /// The share of the picks that a simple test must pass. Any other test must pass
    /// [`USUAL_SHARE`].
    least_share: f64,
    thresholds: usize,
    most_tests: usize,
}

impl Breadth {
    /// For one description of all the picks.
    pub const NARROW: Self = Self { least_share: USUAL_SHARE, thresholds: 2, most_tests: 48 };
    /// For rules that may each cover some of them.
    pub const WIDE: Self = Self { least_share: 0.08, thresholds: 14, most_tests: 240 };
}

/// How many picks a test is screened on, before it is evaluated on all the candidates.
const SAMPLE: usize = 40;
const USUAL_SHARE: f64 = 0.7;
/// A measure that correlates with distance more than this is treated as a distance.
const MIN_CORRELATION: f64 = 0.7;

/// The filters that a description may use, cheapest first. No two pass the same candidates.
pub(super) fn pool(
    corpus: &Corpus<'_>,
    table: &CandidateTable<'_>,
    terms: &[PathTerm],
    hints: &Hints,
    breadth: Breadth,
) -> Vec<Filter> {
    let distance = corpus.distance(Expr::Actor, Expr::It);
    let location_cost =
        corpus.location_cost(&distinct(table.picks().map(|(_, entity)| entity.kind.clone())));
    let (picks, others, distances) =
        (table.picks().collect(), table.others(2 * SAMPLE), table.measured(&distance));
    let mut pool = FilterBuilder {
        corpus,
        table,
        picks,
        others,
        terms,
        breadth,
        distances,
        location_cost,
        filters: Vec::new(),
    };
    let kinds = table.kinds();
    for (name, seen) in corpus.vocabulary().attributes(&kinds) {
        pool.on_attribute(&name, &seen);
    }
    pool.on_kind(&kinds);
    pool.on_identity();
    pool.on_activity(hints);
    pool.on_number(&distance, bits::BOUND_FILTER - bits::FLAG, true);

    let FilterBuilder { mut filters, .. } = pool;
    filters.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut known =
        FxHashSet::from_iter([table.sets.iter().map(|set| set.all()).collect::<Vec<u64>>()]);
    filters.retain(|filter| known.insert(filter.passes.clone()));
    filters.truncate(breadth.most_tests);
    filters
}

/// The kinds and attributes by which entities refer to other entities.
pub(super) fn referrers(corpus: &Corpus<'_>) -> Vec<(Name, Name)> {
    let mut referrers = Vec::new();
    for (name, kind) in &corpus.vocabulary().kinds {
        let referring = kind.iter().filter(|(_, seen)| seen.refers());
        referrers.extend(referring.map(|(attribute, _)| (name.clone(), attribute.clone())));
    }
    referrers
}

/// Whether a term's values are words for these kinds.
pub(super) fn names_a_kind(term: &PathTerm, kinds: &[Name]) -> bool {
    term.is_given() && term.seen.words.iter().any(|word| kinds.contains(word))
}

/// Generates the filters for one table of candidates.
struct FilterBuilder<'a> {
    corpus: &'a Corpus<'a>,
    table: &'a CandidateTable<'a>,
    picks: Vec<(&'a CandidateSet<'a>, &'a Entity)>,
    /// A sample of the candidates that were not picked.
    others: Vec<(&'a CandidateSet<'a>, &'a Entity)>,
    terms: &'a [PathTerm],
    breadth: Breadth,
    /// Each candidate's distance from the actor.
    distances: Vec<f64>,
    /// The extra cost of a test on distance. See [`Corpus::location_cost`].
    location_cost: f64,
    filters: Vec<Filter>,
}

impl<'a> FilterBuilder<'a> {
    /// Adds the test and its negation, each if enough of the picks pass it.
    fn add_with_negation(&mut self, test: Expr, cost: f64) {
        self.add_with_negation_by(test, cost, CandidateTable::passing);
    }

    /// The same, with a faster way to compute which candidates pass.
    fn add_with_negation_by(
        &mut self,
        test: Expr,
        cost: f64,
        passes: impl Fn(&CandidateTable<'a>, &Expr) -> Vec<u64>,
    ) {
        let passing = share(sample_evenly(&self.picks, 100), |(set, entity)| {
            set.context.eval_on(&test, entity).holds()
        });
        let least = if cost <= bits::WORD_FILTER { self.breadth.least_share } else { USUAL_SHARE };
        if passing.max(1.0 - passing) < least {
            return;
        }
        let passes = passes(self.table, &test);
        if 1.0 - passing >= least {
            let fails = self
                .table
                .sets
                .iter()
                .zip(&passes)
                .map(|(set, passes)| set.all() & !passes)
                .collect();
            self.filters.push(Filter {
                test: test.clone().negated(),
                cost: cost + 0.1,
                role: FilterRole::Other,
                passes: fails,
            });
        }
        if passing >= least {
            self.filters.push(Filter { test, cost, role: FilterRole::Other, passes });
        }
    }

    /// Adds a test only if most picks pass it. There are many such tests, so they are screened on a
    /// sample.
    fn add_if_usual(&mut self, test: Expr, cost: f64, is_match: bool) {
        let fails = |(set, entity): &(&CandidateSet<'_>, &Entity)| {
            !set.context.eval_on(&test, entity).holds()
        };
        let of_picks = share(sample_evenly(&self.picks, SAMPLE), fails);
        // A test that the other candidates pass nearly as often is not worth evaluating in full.
        let tells = || {
            is_match
                || of_picks == 0.0
                || share(sample_evenly(&self.others, 2 * SAMPLE), fails) > 2.0 * of_picks
        };
        if 1.0 - of_picks >= USUAL_SHARE && tells() {
            let role = if is_match { FilterRole::Match } else { FilterRole::Other };
            self.filters.push(Filter { passes: self.table.passing(&test), test, cost, role });
        }
    }

    fn on_attribute(&mut self, name: &Name, seen: &SeenValues) {
        let own = Expr::It.dot(name);
        self.on_value(&own, seen, 0.0);
        let values = || {
            self.table
                .picks()
                .map(|(set, entity)| (&set.context, set.context.attribute(entity, name)))
        };
        let (referred, cost) = if seen.refers() {
            (
                distinct(
                    values()
                        .filter_map(|(context, value)| Some(context.entity(&value)?.kind.clone())),
                ),
                0.0,
            )
        } else if seen.numbers.is_some() && self.corpus.statistics.may_hold_ids(&own) {
            (Vec::from_iter(terms::kind_named_by(values())), bits::NUMERIC_ID)
        } else {
            return;
        };
        for (next, seen) in self.corpus.vocabulary().attributes(&referred) {
            self.on_value(&own.clone().dot(next), &seen, cost + 2.0 * bits::HOP);
        }
    }

    /// Adds the tests of one of the candidate's values: by itself, and compared with each term.
    fn on_value(&mut self, own: &Expr, seen: &SeenValues, cost: f64) {
        if seen.is_flag() {
            self.add_with_negation(own.clone(), cost + bits::FLAG_FILTER);
        }
        for word in choices(seen) {
            let test = own.clone().binary(Operator::Equal, Expr::constant(word.clone()));
            self.add_with_negation(test, cost + bits::WORD_FILTER);
        }
        if has_many_words(seen) {
            let picked =
                self.table.picks().map(|(set, entity)| set.context.eval_on(own, entity).to_value());
            for word in
                crate::learn::lists::recurring(picked.filter(|value| value.as_text().is_some()))
            {
                self.add_with_negation(
                    own.clone().binary(Operator::Equal, Expr::Const(word)),
                    cost + bits::WORD_FILTER,
                );
            }
        }
        if seen.is_varying_number() {
            self.on_number(own, cost + bits::BOUND_FILTER, false);
        }
        for term in self.terms.iter().take(80) {
            self.against_term(own, seen, term, cost);
        }
    }

    fn against_term(&mut self, own: &Expr, seen: &SeenValues, term: &PathTerm, cost: f64) {
        let names = if let Expr::Attribute(_, name) = own {
            term.attribute().map(|it| (it, name))
        } else {
            None
        };
        let is_like_named = names.is_some_and(|(theirs, name)| theirs.ends_with(name.as_str()));
        let cost =
            cost + term.cost + if is_like_named { bits::LIKE_NAMED } else { bits::UNLIKE_NAMED };
        let against = |operator| own.clone().binary(operator, term.expr.clone());
        if (term.is_word() && !seen.words.is_empty()) || (term.is_entity() && seen.refers()) {
            self.add_if_usual(against(Operator::Equal), cost, term.is_given() && is_like_named);
            self.add_if_usual(against(Operator::Unequal), cost + 0.1, false);
        }
        if seen.is_varying_number() && term.is_entity() && self.corpus.statistics.has_numeric_ids {
            self.add_if_usual(against(Operator::Equal), cost + bits::NUMERIC_ID, false);
        }
        if seen.is_varying_number() && term.is_number() {
            // Two numbers with unlike names seldom measure the same thing.
            let cost = if is_like_named { cost } else { cost + bits::UNLIKE_NAMED };
            for operator in [
                Operator::Equal,
                Operator::AtMost,
                Operator::AtLeast,
                Operator::Less,
                Operator::Greater,
            ] {
                self.add_if_usual(against(operator), cost + bits::THRESHOLD, false);
            }
        }
        for (list, item, fits) in [
            (&term.expr, own, term.seen.may_hold(seen)),
            (own, &term.expr, seen.may_hold(&term.seen)),
        ] {
            if fits {
                let test = Function::Has.of([list.clone(), item.clone()]);
                self.add_if_usual(test.clone().negated(), cost + bits::FLAG + 0.1, false);
                self.add_if_usual(test, cost + bits::FLAG, false);
            }
        }
    }

    fn on_kind(&mut self, kinds: &[Name]) {
        if kinds.len() < 2 {
            return;
        }
        let own = || Expr::It.dot("kind");
        let picked = distinct(self.table.picks().map(|(_, entity)| entity.kind.clone()));
        for kind in &picked {
            self.add_with_negation(
                own().binary(Operator::Equal, Expr::constant(kind.clone())),
                bits::FLAG_FILTER,
            );
        }
        if (2..=3).contains(&picked.len()) {
            let cost = bits::FLAG_FILTER * picked.len() as f64;
            self.add_if_usual(Function::Has.of([Expr::constant(picked), own()]), cost, false);
        }
        for term in self.terms.iter().filter(|term| names_a_kind(term, kinds)) {
            self.add_if_usual(
                own().binary(Operator::Equal, term.expr.clone()),
                (term.cost - bits::HOP).max(0.0),
                true,
            );
        }
    }

    /// Adds the tests of whether the candidate is one that a term gives, or one that another entity
    /// refers to.
    fn on_identity(&mut self) {
        for term in
            self.terms.iter().filter(|term| term.is_entity() || term.seen.lists_entities).take(12)
        {
            let test = match term.seen.lists {
                true => Function::Has.of([term.expr.clone(), Expr::It]),
                false => Expr::It.binary(Operator::Equal, term.expr.clone()),
            };
            self.add_if_usual(test.clone().negated(), term.cost + bits::FLAG_FILTER, false);
            self.add_if_usual(test, term.cost + bits::FLAG_FILTER, false);
        }
        for (kind, attribute) in referrers(self.corpus) {
            let other = Name::new("other");
            let condition =
                Expr::Name(other.clone()).dot(&attribute).binary(Operator::Equal, Expr::It);
            let any = Quantified {
                quantifier: Quantifier::Any,
                variable: Some(other),
                kind: Some(kind.clone()),
                condition,
            };
            let passes =
                |table: &CandidateTable<'_>, _: &Expr| table.referred_to(&kind, &attribute);
            self.add_with_negation_by(Expr::Quantified(Box::new(any)), bits::BOUND_FILTER, passes);
        }
    }

    fn on_activity(&mut self, hints: &Hints) {
        // Only `not claimed` is offered. With `claimed`, each actor would wait for another to go
        // first.
        self.add_if_usual(Function::Claimed.of([Expr::It]).negated(), bits::FLAG_FILTER, true);
        let may_be_actors =
            self.table.kinds().iter().any(|kind| self.corpus.actor_kinds.contains(kind));
        if may_be_actors {
            self.add_with_negation(Function::Doing.of([Expr::It]), bits::BOUND_FILTER);
        }
        let others = self
            .corpus
            .game
            .actions
            .iter()
            .filter(|action| may_be_actors || !action.params.is_empty());
        let others = others.map(|action| &action.name).take(MAX_OTHERS);
        let names = others
            .chain(self.corpus.vocabulary().events.keys())
            .map(|name| Expr::constant(name.clone()));
        for name in distinct(hints.action.clone().into_iter().chain(names)) {
            let is_own = Some(&name) == hints.action.as_ref();
            let cost = if is_own { bits::COUNT } else { bits::OWN_PAST };
            let ever = Function::Ever.of([name.clone(), Expr::It]);
            self.add_if_usual(ever.clone().negated(), cost, false);
            if !is_own {
                self.add_if_usual(ever, cost, false);
            }
            if is_own
                || !self
                    .corpus
                    .game
                    .actions
                    .iter()
                    .any(|action| Expr::constant(action.name.clone()) == name)
            {
                let known = self.filters.len();
                self.on_number(&Function::Since.of([name, Expr::It]), cost + bits::COUNT, false);
                // A step that only picks what it has recently picked would never start.
                let is_lately = |it: &mut Filter| {
                    is_own && matches!(it.test, Expr::Binary(Operator::Less | Operator::AtMost, ..))
                };
                self.filters.extract_if(known.., is_lately).for_each(drop);
            }
        }
    }

    /// Adds upper and lower limits, each between a picked value and the next value that any
    /// candidate had.
    fn on_number(&mut self, measure: &Expr, cost: f64, may_scale: bool) {
        let values = self.table.measured(measure);
        let is_distance = correlation(&values, &self.distances) > MIN_CORRELATION;
        let cost = if is_distance { cost + self.location_cost } else { cost };
        self.bounds(measure, None, &values, cost, is_distance);
        for scale in self.corpus.scales().filter(|_| may_scale) {
            let scales = self.table.measured(&scale);
            let scaled: Vec<f64> =
                values.iter().zip(scales).map(|(value, scale)| value / scale).collect();
            self.bounds(measure, Some(&scale), &scaled, cost + 0.01, is_distance);
        }
    }

    fn bounds(
        &mut self,
        measure: &Expr,
        scale: Option<&Expr>,
        values: &[f64],
        cost: f64,
        is_distance: bool,
    ) {
        let sorted = |values: &mut dyn Iterator<Item = f64>| {
            let mut sorted: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
            sorted.sort_unstable_by(f64::total_cmp);
            sorted
        };
        let picked = sorted(
            &mut self
                .table
                .sets
                .iter()
                .filter_map(|set| Some(values[set.span.start + set.picked?])),
        );
        let all = sorted(&mut values.iter().copied());
        // Limits are tried from the extreme inwards. A narrow search goes only far enough to skip
        // outliers.
        let stride = picked.len() as f64 / self.breadth.thresholds.max(12) as f64;
        let outliers =
            distinct((0..self.breadth.thresholds).map(|step| (step as f64 * stride) as usize));
        for keeps_high in [false, true] {
            let edge = |outlier: &usize| {
                if keeps_high { picked.get(*outlier) } else { picked.iter().rev().nth(*outlier) }
            };
            for edge in distinct(outliers.iter().filter_map(edge)) {
                let (below, above) = match keeps_high {
                    true => (all[..all.partition_point(|value| value < edge)].last(), Some(edge)),
                    false => (Some(edge), all.get(all.partition_point(|value| value <= edge))),
                };
                let Some((below, above)) = below.zip(above).filter(|(below, _)| below.is_finite())
                else {
                    continue;
                };
                let threshold = threshold_between(*below, *above);
                let passes = self.table.sets.iter().map(|set| {
                    let own = &values[set.span.clone()];
                    bitmask(own.len(), |index| {
                        !own[index].is_nan() && (own[index] >= threshold) == keeps_high
                    })
                });
                let cost =
                    if *below == 0.0 && scale.is_none() { cost - bits::THRESHOLD } else { cost };
                let cost = cost + if is_distance && keeps_high { bits::NOT_TOO_NEAR } else { 0.0 };
                let test = compared(measure, keeps_high, threshold, scale);
                let role = if is_distance && !keeps_high {
                    FilterRole::Nearness
                } else {
                    FilterRole::Other
                };
                self.filters.push(Filter { test, cost, role, passes: passes.collect() });
            }
        }
    }
}
