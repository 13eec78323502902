//! Substitutes objects for variables, and expands quantifiers and derived predicates.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{
    game::limits,
    story::{
        Budget, Condition, ConditionalEffect, Diagnostic, Halt, SourceSpan,
        pddl::{Atom, Effect, Formula, ObjectId, Pddl, Term, TypeId},
        task::Key,
    },
};

/// The limit that grounding ran into.
#[derive(Clone, Copy)]
pub enum GroundingError {
    Acts,
    Facts,
    Axioms,
    Work(Halt),
}

impl From<Halt> for GroundingError {
    fn from(stop: Halt) -> Self {
        Self::Work(stop)
    }
}

impl GroundingError {
    pub fn note(self, span: SourceSpan, what: &str) -> Diagnostic {
        let limit = match self {
            Self::Acts => limits::ACTS,
            Self::Facts => limits::FACTS,
            Self::Axioms => {
                let most = limits::PDDL_DERIVING.max;
                return span.error(format!(
                    "after {what}, axioms may set each other off for more than {most} rounds; use :derived"
                ));
            }
            Self::Work(Halt::GaveUp) => limits::GROUNDING,
            Self::Work(Halt::Cancelled) => return span.error("the reading was cancelled"),
        };
        let advice = "give it fewer variables or narrower types";
        span.error(format!(
            "written out for all its objects, {what} takes the story over the limit of {limit}; {advice}"
        ))
    }
}

pub fn value(term: Term, values: &[ObjectId]) -> ObjectId {
    match term {
        Term::Variable(index) => values[index],
        Term::Object(object) => object,
    }
}

pub fn key(atom: &Atom, values: &[ObjectId]) -> Key {
    [atom.predicate].into_iter().chain(atom.terms.iter().map(|term| value(*term, values))).collect()
}

/// Turns a ground atom, or its negation, into a condition.
pub trait Resolve: Fn(&Key, bool) -> Condition {}
impl<F: Fn(&Key, bool) -> Condition> Resolve for F {}

/// One ground effect.
pub enum Outcome {
    Set(Key, bool),
    /// `None` if the problem gives no value for it.
    Cost(Option<f64>),
}

pub struct Expander<'a> {
    pub pddl: &'a Pddl,
    pub budget: Budget<'a>,
    members: FxHashMap<Vec<TypeId>, Rc<[ObjectId]>>,
}

impl<'a> Expander<'a> {
    pub fn new(pddl: &'a Pddl, budget: Budget<'a>) -> Self {
        Self { pddl, budget, members: FxHashMap::default() }
    }

    /// The objects of any of these types, in ascending order.
    pub fn members(&mut self, types: &[TypeId]) -> Result<Rc<[ObjectId]>, Halt> {
        if let Some(members) = self.members.get(types) {
            return Ok(members.clone());
        }
        self.budget.spend(self.pddl.objects.len() + self.pddl.types.len())?;
        Ok(self.members.entry(types.to_vec()).or_insert(self.pddl.members(types).into()).clone())
    }

    fn key(&self, atom: &Atom, values: &[ObjectId]) -> Key {
        let key = key(atom, values);
        self.pddl.spelled_out(&key).unwrap_or(key)
    }

    fn is_declared(&self, object: ObjectId) -> bool {
        !self.pddl.objects[object as usize].types.is_empty()
    }

    pub fn condition(
        &mut self,
        formula: &Formula,
        values: &mut Vec<ObjectId>,
        resolve: &impl Resolve,
    ) -> Result<Condition, GroundingError> {
        self.signed(formula, true, values, resolve)
    }

    /// Grounds the formula, or its negation if `wanted` is false.
    fn signed(
        &mut self,
        formula: &Formula,
        wanted: bool,
        values: &mut Vec<ObjectId>,
        resolve: &impl Resolve,
    ) -> Result<Condition, GroundingError> {
        self.budget.spend(1)?;
        let all = matches!(formula, Formula::All(_) | Formula::Forall(..)) == wanted;
        match formula {
            Formula::Atom(holds, atom) => {
                let (key, pddl) = (self.key(atom, values), self.pddl);
                match &pddl.predicates[atom.predicate as usize].definition {
                    Some(definition) => {
                        self.signed(definition, *holds == wanted, &mut key[1..].to_vec(), resolve)
                    }
                    None => Ok(resolve(&key, *holds == wanted)),
                }
            }
            Formula::Equal(holds, left, right) => Ok(Condition::constant(
                (value(*left, values) == value(*right, values)) == (*holds == wanted),
            )),
            Formula::All(parts) | Formula::Any(parts) => Condition::join(
                all,
                parts.iter().map(|part| self.signed(part, wanted, values, resolve)),
            ),
            Formula::Forall(types, inner) | Formula::Exists(types, inner) => {
                let members = self.members(types)?;
                // This is how a derived predicate tests the type of an argument.
                if let (Formula::Exists(..), Formula::Equal(true, Term::Variable(at), last)) =
                    (formula, &**inner)
                    && let (Some(object), true) =
                        (values.get(*at), *last == Term::Variable(values.len()))
                {
                    let is_member =
                        self.is_declared(*object) && members.binary_search(object).is_ok();
                    return Ok(Condition::constant(is_member == wanted));
                }
                let case = |object: &ObjectId| {
                    if !self.is_declared(*object) {
                        return self
                            .budget
                            .spend(1)
                            .map(|()| Condition::constant(all))
                            .map_err(GroundingError::from);
                    }
                    values.push(*object);
                    let condition = self.signed(inner, wanted, values, resolve);
                    values.pop();
                    condition
                };
                let condition = Condition::join(all, members.iter().map(case))?;
                // What is kept costs memory as well as time.
                if let Condition::All(parts) | Condition::Any(parts) = &condition {
                    self.budget.spend(3 * parts.len())?;
                }
                Ok(condition)
            }
        }
    }

    /// Calls `found` with all that the effects may do, and the conditions under which they do.
    pub fn each_effect(
        &mut self,
        effects: &[Effect],
        values: &mut Vec<ObjectId>,
        when: &mut Vec<Condition>,
        resolve: &impl Resolve,
        found: &mut impl FnMut(&mut Budget, &[Condition], Outcome) -> Result<(), GroundingError>,
    ) -> Result<(), GroundingError> {
        self.budget.spend(effects.len())?;
        for effect in effects {
            match effect {
                Effect::Set(holds, atom) => {
                    let key = self.key(atom, values);
                    found(&mut self.budget, when, Outcome::Set(key, *holds))?
                }
                Effect::Cost(amount) => {
                    self.budget.spend(amount.size())?;
                    let cost = self.pddl.amount(amount, &|term| value(term, values));
                    found(&mut self.budget, when, Outcome::Cost(cost))?
                }
                Effect::When(formula, inner) => {
                    let condition = self.condition(formula, values, resolve)?;
                    if !condition.is_constant(false) {
                        let outer = when.len();
                        when.extend_from_slice(condition.conjuncts());
                        self.each_effect(inner, values, when, resolve, found)?;
                        when.truncate(outer);
                    }
                }
                Effect::Forall(types, inner) => {
                    for object in self.members(types)?.iter() {
                        self.budget.spend(1)?;
                        if self.is_declared(*object) {
                            values.push(*object);
                            self.each_effect(inner, values, when, resolve, found)?;
                            values.pop();
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The sum of the costs whose conditions can hold. `None` if one of them has no value.
    pub fn cost(
        &mut self,
        effects: &[Effect],
        values: &mut Vec<ObjectId>,
        resolve: &impl Resolve,
    ) -> Result<Option<f64>, GroundingError> {
        let mut total = Some(0.0);
        self.each_effect(effects, values, &mut Vec::new(), resolve, &mut |_, _, outcome| {
            if let Outcome::Cost(cost) = outcome {
                total = total.zip(cost).map(|(total, cost)| total + cost);
            }
            Ok(())
        })?;
        Ok(total)
    }

    /// The unconditional change, then the others.
    pub fn changes(
        &mut self,
        effects: &[Effect],
        values: &mut Vec<ObjectId>,
        resolve: &impl Resolve,
    ) -> Result<Vec<ConditionalEffect>, GroundingError> {
        let mut changes = vec![ConditionalEffect { when: Condition::TRUE, literals: Vec::new() }];
        self.each_effect(
            effects,
            values,
            &mut Vec::new(),
            resolve,
            &mut |budget, when, outcome| {
                let Outcome::Set(key, holds) = outcome else { return Ok(()) };
                let Condition::Is(literal) = resolve(&key, holds) else { return Ok(()) };
                budget.spend(when.iter().map(Condition::size).sum())?;
                let index = if when.is_empty() { 0 } else { changes.len() - 1 };
                if changes[index].when.conjuncts() == when {
                    changes[index].literals.push(literal);
                } else {
                    changes.push(ConditionalEffect {
                        when: Condition::All(when.to_vec()),
                        literals: vec![literal],
                    });
                }
                Ok(())
            },
        )?;
        changes[0].literals.sort_unstable();
        changes[0].literals.dedup();
        let sure = changes[0].literals.clone();
        for change in &mut changes {
            change
                .literals
                .retain(|literal| literal.holds() || sure.binary_search(&!*literal).is_err());
        }
        changes.retain(|change| !change.literals.is_empty());
        Ok(changes)
    }
}
