//! Proposes other numbers: thresholds, the weights of sums, and terms that a sum lacks.

use super::{
    sites::{self, NumberChange, Site, Sum, constant_term},
    tweak::Tweak,
};
use crate::{
    environment::Estimate,
    game::{Context, Entity, Expr, Game, State},
    learn::rounded,
    library::{Behavior, Id, Library, Task},
    trace::Trace,
};

/// A weight is tried at this multiple and this fraction, and any other number at some powers of it.
const FACTOR: f64 = 1.6;
/// A term that is added varies about this much, as a share of how much its sum does.
const NEW_TERM: f64 = 0.6;
/// The same for a shift of the constant.
const SHIFT: f64 = 0.3;
const DIGITS: usize = 2;
/// About how many demonstrated moments are looked at, to see how much a term varies.
const MAX_SAMPLES: usize = 500;

/// Some demonstrated moments, each with an actor.
pub(super) struct Samples<'a> {
    game: &'a Game,
    moments: Vec<(&'a State, &'a Entity)>,
}

/// A sum of one step.
struct FoundSum {
    step: Id,
    site: usize,
    terms: Sum,
    /// It gives a key or a stick in every tick.
    is_reflex: bool,
}

impl<'a> Samples<'a> {
    pub fn of(library: &'a Library, traces: &[&'a Trace]) -> Self {
        let mut moments = Vec::new();
        for trace in traces {
            let mut actor = None;
            for entry in &trace.entries {
                actor = entry.actions.first().map(|shown| &shown.action.actor).or(actor);
                let state = &entry.tick.state;
                moments.extend(actor.and_then(|id| Some((state, state.entity(id)?))));
            }
        }
        let stride = moments.len().div_ceil(MAX_SAMPLES).max(1);
        Self { game: &library.game, moments: moments.into_iter().step_by(stride).collect() }
    }

    /// The standard deviation of a sum. `None` if it is no number, or never varies.
    fn deviation(&self, sum: &[(Expr, f64)]) -> Option<f64> {
        let value = |(state, actor): &(&State, &Entity)| {
            let context = Context { actor: Some(actor), ..Context::new(self.game, state) };
            let terms =
                sum.iter().map(|(term, weight)| Some(context.eval(term).number()? * weight));
            terms.sum::<Option<f64>>()
        };
        let deviation = Estimate::of(self.moments.iter().filter_map(value))?.deviation();
        (deviation.is_finite() && deviation > 1e-9).then_some(deviation)
    }

    /// The actor's coordinates and its attributes that are numbers.
    fn actor_terms(&self) -> Vec<Expr> {
        let Some((_, actor)) = self.moments.first() else { return Vec::new() };
        let numbers = actor.attributes.iter().filter(|(_, value)| value.as_number().is_some());
        let own = numbers.map(|(name, _)| Expr::Actor.dot(name));
        ["x", "y"].map(|axis| Expr::Actor.dot(axis)).into_iter().chain(own).collect()
    }
}

pub(super) fn tweaks(library: &Library, samples: &Samples<'_>) -> Vec<Tweak> {
    library.behaviors.iter().flat_map(|it| of_behavior(&library.game, it, samples)).collect()
}

fn of_behavior(game: &Game, behavior: &Behavior, samples: &Samples<'_>) -> Vec<Tweak> {
    let (mut changes, mut sums) = (Vec::<Vec<NumberChange>>::new(), Vec::new());
    for step in &behavior.steps {
        let is_reflex = matches!(&step.task, Task::Action(name)
            if game.action(name).is_some_and(|action| action.is_continuous()));
        let id = step.id;
        sites::visit_step(game, &mut step.clone(), &mut |site, found| match found {
            Site::Number(number) => changes.extend(
                neighbours(*number)
                    .into_iter()
                    .map(|to| vec![NumberChange { step: id, site, term: None, to }]),
            ),
            Site::Sum(terms) => {
                sums.push(FoundSum { step: id, site, terms: terms.clone(), is_reflex })
            }
        });
    }
    while let Some(sum) = sums.pop() {
        let mirror =
            sums.iter().position(|other| sum.mirrors(other)).map(|index| sums.remove(index));
        for (term, to) in sum.other_weights(samples) {
            let mirrored =
                mirror.as_ref().map(|other| other.change(&term, sum.sign_in(other, &term) * to));
            changes.push([sum.change(&term, to)].into_iter().chain(mirrored).collect());
        }
    }
    changes.into_iter().map(|changes| Tweak::Numbers { behavior: behavior.id, changes }).collect()
}

/// A whole number stays whole, and no number changes its sign.
pub(super) fn neighbours(number: f64) -> Vec<f64> {
    let scaled = [-1.0, -0.5, 0.5, 1.0, 2.0].map(|power| number * FACTOR.powf(power));
    let mut others = if number.fract() == 0.0 {
        [&scaled.map(f64::round)[..], &[number + 1.0, number - 1.0]].concat()
    } else {
        scaled.map(|it| rounded(it, DIGITS)).to_vec()
    };
    others.retain(|other| {
        *other != number && other * number >= 0.0 && (number < 0.0 || *other >= 0.0)
    });
    others.sort_by(f64::total_cmp);
    others.dedup();
    others
}

impl FoundSum {
    fn weight(&self, term: &Expr) -> Option<f64> {
        self.terms.iter().find(|(value, _)| value == term).map(|(_, weight)| *weight)
    }

    fn change(&self, term: &Expr, to: f64) -> NumberChange {
        NumberChange { step: self.step, site: self.site, term: Some(term.clone()), to }
    }

    /// Whether the sums differ in signs at most, as those of left and right do. They are then
    /// changed together.
    fn mirrors(&self, other: &Self) -> bool {
        let is_shared =
            |(term, weight): &(Expr, f64)| other.weight(term).map(f64::abs) == Some(weight.abs());
        self.terms.len() > 1
            && self.terms.len() == other.terms.len()
            && self.terms.iter().all(is_shared)
    }

    /// A term's weight in the mirror, over its weight here. A new term tells opposite sums apart,
    /// and a new constant counts for both.
    fn sign_in(&self, mirror: &Self, term: &Expr) -> f64 {
        let sign = |term| Some((self.weight(term)? * mirror.weight(term)?).signum());
        let is_opposite = self.terms.iter().any(|(term, _)| sign(term) == Some(-1.0));
        sign(term).unwrap_or(if is_opposite && *term != constant_term() { -1.0 } else { 1.0 })
    }

    fn other_weights(&self, samples: &Samples<'_>) -> Vec<(Expr, f64)> {
        let spread = samples.deviation(&self.terms).filter(|_| self.is_reflex);
        let mut others = Vec::new();
        for (term, weight) in &self.terms {
            let is_constant = *term == constant_term();
            let weights = match spread {
                Some(_) if is_constant => continue,
                None if is_constant => neighbours(*weight),
                // Outside a reflex, a term without a weight is plain arithmetic.
                None if !self.is_reflex && weight.abs() == 1.0 => continue,
                _ => vec![weight * FACTOR, weight / FACTOR],
            };
            let dropped = (self.is_reflex && self.terms.len() > 2).then_some(0.0);
            others.extend(weights.into_iter().chain(dropped).map(|to| (term.clone(), to)));
        }
        if let Some(spread) = spread {
            let constant = self.weight(&constant_term()).unwrap_or_default();
            others.extend(
                [1.0, -1.0].map(|sign| (constant_term(), constant + sign * SHIFT * spread)),
            );
            for term in samples.actor_terms().into_iter().filter(|it| self.weight(it).is_none()) {
                let Some(own) = samples.deviation(&[(term.clone(), 1.0)]) else { continue };
                others
                    .extend([1.0, -1.0].map(|sign| (term.clone(), sign * NEW_TERM * spread / own)));
            }
        }
        others.into_iter().map(|(term, to)| (term, rounded(to, DIGITS))).collect()
    }
}
