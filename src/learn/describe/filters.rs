//! The tests that nearly every picked entity passes, from which a description's `where` is made.

use rustc_hash::FxHashSet;

use super::{Hints, entity::Field, surprise::Marks};
use crate::{
    game::{
        Context, Expr, Name, Value,
        expr::{Function, Operator, Quantified, Quantifier},
    },
    learn::{corpus::Corpus, distinct, round_between, share, terms::Term, vocabulary::Seen},
};

/// A test must let through this share of what was picked.
const NEARLY_ALL: f64 = 0.85;
const MOST_TESTS: usize = 40;

pub(super) struct Filter {
    pub test: Expr,
    /// In bits.
    pub cost: f64,
    pub passes: Marks,
}

/// Cheapest first, with no two that let through the same candidates.
pub(super) fn pool(corpus: &Corpus<'_>, field: &Field<'_>, terms: &[Term], hints: &Hints) -> Vec<Filter> {
    let mut tests = Vec::new();
    for (name, seen) in corpus.vocabulary.attributes(&field.kinds) {
        let own = Expr::It.dot(&name);
        on_value(field, &own, &seen, 0.0, terms, &mut tests);
        if !seen.refers && seen.words.is_empty() {
            continue;
        }
        let referred = field
            .values(&own)
            .into_iter()
            .zip(field.places())
            .filter_map(|(value, (round, _))| Some(&field.contexts[round].state.entity(value.as_text()?)?.kind));
        for (next, seen) in corpus.vocabulary.attributes(distinct(referred)) {
            on_value(field, &own.clone().dot(next), &seen, 2.0, terms, &mut tests);
        }
    }
    let mut both_ways = |test: Expr, cost: f64| tests.extend([(test.clone(), cost), (test.negated(), cost)]);
    both_ways(Function::Claimed.of([Expr::It]), 1.5);
    both_ways(Function::Doing.of([Expr::It]), 4.0);
    for term in terms.iter().filter(|term| term.is_entity() || term.seen.lists_entities).take(12) {
        match term.seen.lists {
            true => both_ways(Function::Has.of([term.expr.clone(), Expr::It]), 1.5 + term.cost),
            false => both_ways(Expr::It.binary(Operator::Equal, term.expr.clone()), 2.0 + term.cost),
        }
    }
    // A game with numbers for ids may well refer by number.
    for term in terms.iter().filter(|term| term.is_number() && field.candidates.iter().any(|it| it.numbered)).take(20) {
        both_ways(Expr::It.dot("id").binary(Operator::Equal, term.expr.clone()), 3.0 + term.cost);
    }
    for kind in field.kinds.iter().filter(|_| field.kinds.len() > 1) {
        both_ways(Expr::It.dot("kind").binary(Operator::Equal, Expr::constant(kind.clone())), 4.0);
    }
    let mut referrals = Vec::new();
    for (kind, attribute) in referrers(corpus) {
        let other = Name::new("other");
        let condition = Expr::Name(other.clone()).dot(&attribute).binary(Operator::Equal, Expr::It);
        let any =
            Quantified { quantifier: Quantifier::Any, variable: Some(other), kind: Some(kind.clone()), condition };
        let test = Expr::Quantified(Box::new(any));
        both_ways(test.clone(), 5.0);
        referrals.push(([test.clone().negated(), test], kind, attribute));
    }
    let happenings = corpus.game.actions.iter().map(|action| &action.name).chain(corpus.vocabulary.events.keys());
    for name in happenings.map(|name| Expr::constant(name.clone())) {
        let cost = if Some(&name) == hints.action.as_ref() { 3.5 } else { 4.5 };
        both_ways(Function::Ever.of([name.clone(), Expr::It]), cost);
        bounds(field, &Function::Since.of([name, Expr::It]), cost + 2.0, &mut both_ways);
    }
    let reach = Function::measuring(corpus.metric).of([Expr::Actor, Expr::It]);
    bounds(field, &reach, 7.0, &mut |test, cost| tests.push((test, cost)));

    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut known = FxHashSet::default();
    let filter = |(test, cost): (Expr, f64)| {
        let holds = |round: usize, place: usize| field.contexts[round].eval_on(&test, field.candidates[place]).holds();
        if share(field.rounds.iter().enumerate(), |(round, (_, picked))| holds(round, *picked)) < NEARLY_ALL {
            return None;
        }
        let passes = match referrals.iter().find(|(tests, ..)| tests.contains(&test)) {
            // Asking each candidate would go through all the referrers again.
            Some(([_, is_referred_to], kind, attribute)) => {
                let ids: Vec<_> = field.contexts.iter().map(|context| referred(context, kind, attribute)).collect();
                let wanted = test == *is_referred_to;
                field.marks(|round, place| ids[round].contains(&field.candidates[place].id) == wanted)
            }
            None => field.marks(holds),
        };
        (passes.count() < field.candidates.len() && known.insert(passes.clone())).then_some(Filter {
            test,
            cost,
            passes,
        })
    };
    tests.into_iter().filter_map(filter).take(MOST_TESTS).collect()
}

/// The ids that the entities of a kind refer to by an attribute.
fn referred<'a>(context: &Context<'a>, kind: &Name, attribute: &Name) -> FxHashSet<&'a Name> {
    let referred = context.state.of_kind(Some(kind)).filter_map(|it| context.entity(&context.attribute(it, attribute)));
    referred.map(|entity| &entity.id).collect()
}

/// The attributes by which entities refer to others.
pub(super) fn referrers(corpus: &Corpus<'_>) -> Vec<(Name, Name)> {
    let of_kinds = corpus.vocabulary.kinds.iter().flat_map(|(name, kind)| {
        kind.attributes.iter().filter(|(_, seen)| seen.refers).map(|(attribute, _)| (name.clone(), attribute.clone()))
    });
    of_kinds.collect()
}

/// The tests of one of the candidate's values: by itself, and against what the step knows.
fn on_value(field: &Field<'_>, own: &Expr, seen: &Seen, cost: f64, terms: &[Term], tests: &mut Vec<(Expr, f64)>) {
    let mut both_ways = |test: Expr, cost: f64| tests.extend([(test.clone(), cost), (test.negated(), cost + 0.1)]);
    if seen.is_flag() {
        both_ways(own.clone(), cost + 2.0);
    }
    for word in seen.choices() {
        both_ways(own.clone().binary(Operator::Equal, Expr::constant(word.clone())), cost + 4.0);
    }
    for term in terms.iter().take(80) {
        // The same name on both sides, as in `colour == item.colour`, is the likeliest of relations.
        let named_alike = matches!(own, Expr::Attribute(_, name) if term.attribute() == Some(name));
        let cost = cost + term.cost + if named_alike { 0.5 } else { 2.0 };
        let against = |operator| own.clone().binary(operator, term.expr.clone());
        if (term.is_word() && !seen.words.is_empty()) || (term.is_entity() && seen.refers) {
            both_ways(against(Operator::Equal), cost);
        }
        if term.is_number() && seen.is_varying_number() {
            both_ways(against(Operator::Equal), cost + 2.0);
            let orders = [Operator::AtMost, Operator::AtLeast, Operator::Less, Operator::Greater];
            orders
                .into_iter()
                .zip([2.0, 2.0, 2.2, 2.2])
                .for_each(|(operator, more)| both_ways(against(operator), cost + more));
        }
        if term.seen.may_hold(seen) {
            both_ways(Function::Has.of([term.expr.clone(), own.clone()]), cost + 1.0);
        }
        if seen.may_hold(&term.seen) {
            both_ways(Function::Has.of([own.clone(), term.expr.clone()]), cost + 1.0);
        }
    }
    if seen.is_varying_number() {
        bounds(field, own, cost + 5.5, &mut |test, cost| tests.push((test, cost)));
    }
}

/// Limits from above and below, each half way from the picked values to the next that was passed over.
fn bounds(field: &Field<'_>, measure: &Expr, cost: f64, add: &mut impl FnMut(Expr, f64)) {
    let number =
        |(round, place): (usize, usize)| field.contexts[round].eval_on(measure, field.candidates[place]).number();
    let values: Vec<Option<f64>> = field.places().map(number).collect();
    let mut picked: Vec<f64> = field.rounds.iter().filter_map(|(_, picked)| values[*picked]).collect();
    picked.sort_by(f64::total_cmp);
    let others = || values.iter().flatten().copied().filter(|value| value.is_finite());
    // With and without the few that a slip of the hand may have put out of range.
    for stray in distinct([0, picked.len() / 12]) {
        let (Some(low), Some(high)) = (picked.get(stray), picked.iter().rev().nth(stray)) else { return };
        // A test against zero is hardly a choice of number.
        let cost = |edge: f64| if edge == 0.0 { cost - 2.5 } else { cost };
        if let Some(above) = others().filter(|value| value > high).reduce(f64::min) {
            add(measure.clone().binary(Operator::Less, Expr::constant(round_between(*high, above))), cost(*high));
        }
        if let Some(below) = others().filter(|value| value < low).reduce(f64::max).filter(|_| low.is_finite()) {
            let test = match below {
                0.0 => measure.clone().binary(Operator::Greater, Expr::constant(0)),
                _ => measure.clone().binary(Operator::AtLeast, Expr::constant(round_between(below, *low))),
            };
            add(test, cost(below));
        }
    }
}

impl Field<'_> {
    /// Every candidate's round and place.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rounds
            .iter()
            .enumerate()
            .flat_map(|(round, (stretch, _))| stretch.clone().map(move |place| (round, place)))
    }

    fn values(&self, expr: &Expr) -> Vec<Value> {
        self.places()
            .map(|(round, place)| self.contexts[round].eval_on(expr, self.candidates[place]).to_value())
            .collect()
    }
}
