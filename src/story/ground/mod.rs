//! Turns a problem into a [`Task`]. An action is written out only for the objects with which it
//! could be done if nothing that was once true ever became false, which is usually a small part of
//! all their combinations.

mod derivation;
mod expand;
mod explore;
mod recursive;
mod triggers;

use std::sync::atomic::AtomicBool;

pub use derivation::{Derivation, Derived, Gate, GateId};
use expand::{Expander, GroundingError};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
pub use triggers::Triggers;

use super::{
    Act, Budget, Condition, Diagnostic, FactId, Facts, Intention, Literal, Task,
    pddl::{Attitude, Modal, Pddl, PredicateId},
    task::Key,
};
use crate::game::limits;

const MAX_WORK: u64 = limits::GROUNDING.max as u64;

/// What each ground atom comes to. One that is not here never holds.
#[derive(Clone, Debug, Default)]
pub struct Atoms {
    /// The facts that can change.
    pub ids: FxHashMap<Key, FactId>,
    /// The facts that always hold.
    constants: FxHashSet<Key>,
    /// The facts of recursive predicates.
    derived: FxHashMap<Key, Condition>,
}

impl Atoms {
    fn condition(&self, key: &Key, holds: bool) -> Condition {
        if let Some(fact) = self.ids.get(key) {
            Condition::Is(Literal::new(*fact, holds))
        } else if let Some(derived) = self.derived.get(key) {
            if holds { derived.clone() } else { derived.negated() }
        } else {
            Condition::constant(self.constants.contains(key) == holds)
        }
    }
}

impl Task {
    /// The facts of the `open` predicates may change by other means than actions.
    pub fn new(pddl: Pddl, open: &[PredicateId], cancel: &AtomicBool) -> Result<Self, Diagnostic> {
        let mut changing = pddl.changing();
        for predicate in open {
            changing[*predicate as usize] = true;
        }
        let mut expander = Expander::new(&pddl, Budget::new(MAX_WORK, cancel));
        let start: Vec<Key> = pddl.start.iter().map(|atom| expand::key(atom, &[])).collect();
        let constants: FxHashSet<Key> =
            start.iter().filter(|key| !changing[key[0] as usize]).cloned().collect();
        let (mut facts, mut calls) =
            explore::explore(&mut expander, &start, open, &changing, &constants)?;
        facts.retain(|key| changing[key[0] as usize]);
        facts.sort_unstable();
        calls.sort_unstable();
        let is_derived = |key: &mut Key| pddl.predicates[key[0] as usize].stratum.is_some();
        let derived: Vec<Key> = facts.extract_if(.., is_derived).collect();
        let rules = calls.split_off(calls.partition_point(|call| !pddl.is_rule(call[0] as usize)));
        let ids = facts.iter().cloned().zip(0..).collect();
        let mut atoms = Atoms { ids, constants, ..Atoms::default() };
        recursive::derive(&mut expander, &derived, &rules, &mut atoms)?;

        let (mut acts, mut goals) = (Vec::new(), Vec::new());
        let (mut intentions, mut delegations) = (Vec::new(), Vec::new());
        {
            let resolve = |key: &Key, holds| atoms.condition(key, holds);
            for call in calls {
                let (action, mut values) = (pddl.schema(call[0] as usize), call[1..].to_vec());
                let refuse = |refusal: GroundingError| refusal.note(action.span, &action.name);
                let precondition = expander
                    .condition(&action.precondition, &mut values, &resolve)
                    .map_err(refuse)?;
                let cost = match pddl.has_costs {
                    true => {
                        expander.cost(&action.effects, &mut values, &resolve).map_err(refuse)?
                    }
                    false => Some(1.0),
                };
                if let Some(cost) = cost.filter(|_| !precondition.is_constant(false)) {
                    let changes =
                        expander.changes(&action.effects, &mut values, &resolve).map_err(refuse)?;
                    let mut agents = SmallVec::new();
                    for agent in action.agents.iter().map(|term| expand::value(*term, &values)) {
                        if !agents.contains(&agent) {
                            agents.push(agent);
                        }
                    }
                    acts.push(Act {
                        action: call[0] as usize,
                        args: call[1..].into(),
                        precondition,
                        changes,
                        cost,
                        agents,
                    });
                }
            }
            for goal in &pddl.goal {
                let condition = expander.condition(&goal.formula, &mut Vec::new(), &resolve);
                goals.push(condition.map_err(|refusal| refusal.note(goal.span, "the goal"))?);
            }
            for (key, fact) in facts.iter().zip(0..) {
                let predicate = &pddl.predicates[key[0] as usize];
                let Some(Modal { attitude, goal: Some(goal) }) = &predicate.modal else { continue };
                let goal = expander
                    .condition(goal, &mut key[1 + attitude.characters()..].to_vec(), &resolve)
                    .map_err(|refusal| refusal.note(predicate.span, "this goal"))?;
                let intention = Intention { fact, agent: key[1], goal };
                match attitude {
                    Attitude::Intends => intentions.push(intention),
                    Attitude::Delegated => delegations.push(intention),
                }
            }
        }
        let first_axiom = acts.partition_point(|act: &Act| act.action < pddl.actions.len());
        let triggers = Triggers::new(acts.split_off(first_axiom));
        for act in acts.iter_mut().filter(|_| !pddl.axioms.is_empty()) {
            let action = &pddl.actions[act.action];
            triggers
                .fold_into(act, &mut expander.budget)
                .map_err(|refusal| refusal.note(action.span, &action.name))?;
        }
        let mut first = Facts::none(facts.len());
        for fact in start.iter().filter_map(|key| atoms.ids.get(key)) {
            first.set(Literal::new(*fact, true));
        }
        let start = triggers.settled(first);
        Ok(Self { pddl, acts, start, goals, intentions, delegations, triggers, facts, atoms })
    }

    /// Parses and grounds a condition written in PDDL.
    pub fn condition(&self, text: &str, cancel: &AtomicBool) -> Result<Condition, String> {
        let formula = self.pddl.condition(text)?;
        let mut expander = Expander::new(&self.pddl, Budget::new(MAX_WORK, cancel));
        let resolve = |key: &Key, holds| self.atoms.condition(key, holds);
        let condition = expander.condition(&formula, &mut Vec::new(), &resolve);
        condition.map_err(|refusal| refusal.note(Default::default(), "the condition").message)
    }
}
