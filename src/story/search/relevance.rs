use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::either;
use crate::story::{
    ActId, Condition, Facts, Literal, Task,
    ground::{Derivation, Derived, Gate, GateId},
};

/// The literals that are wanted and have not been looked into.
#[derive(Default)]
struct Wanted {
    literals: Vec<Literal>,
    /// Many conditions may share the gates of a derived fact, which are walked only once.
    gates: FxHashSet<(*const Derivation, GateId, bool)>,
}

impl Wanted {
    /// Adds the literals that help a condition to come out as `value`.
    fn add(&mut self, condition: &Condition, value: bool) {
        match condition {
            Condition::Is(literal) => self.literals.push(if value { *literal } else { !*literal }),
            Condition::All(parts) | Condition::Any(parts) => {
                for part in parts {
                    self.add(part, value);
                }
            }
            Condition::Derived(Derived { derivation, gate, holds }) => {
                let (value, mut open) = (value == *holds, vec![*gate]);
                while let Some(id) = open.pop() {
                    if self.gates.insert((Arc::as_ptr(derivation), id, value)) {
                        match derivation.gate(id) {
                            Gate::Given(given) => self.add(given, value),
                            gate => open.extend(gate.inputs()),
                        }
                    }
                }
            }
        }
    }
}

/// The acts that can help toward a goal, and the facts that they or the goal depend on. Whatever
/// else a plan holds can be dropped from it, so leaving the rest out loses no plan, and makes a
/// proof that there is none far shorter.
pub fn relevant(
    task: &Task,
    goal: &Condition,
    may_use: impl Fn(ActId) -> bool,
) -> (Vec<ActId>, Facts) {
    let mut makers = vec![Vec::new(); task.fact_count() * 2];
    for act in task.act_ids().filter(|act| may_use(*act)) {
        for change in &task.act(act).changes {
            for literal in &change.literals {
                makers[literal.index()].push((act, &change.when));
            }
        }
    }
    let (mut is_wanted, mut helps) = (vec![false; makers.len()], vec![false; task.acts.len()]);
    let (mut facts, mut open) = (Facts::none(task.fact_count()), Wanted::default());
    open.add(goal, true);
    while let Some(literal) = open.literals.pop() {
        if std::mem::replace(&mut is_wanted[literal.index()], true) {
            continue;
        }
        facts.set(Literal::new(literal.fact(), true));
        for (act, _) in &makers[literal.index()] {
            // An act that needs a literal already does not help toward it.
            let precondition = &task.act(*act).precondition;
            if !precondition.conjuncts().contains(&Condition::Is(literal))
                && !std::mem::replace(&mut helps[*act as usize], true)
            {
                open.add(precondition, true);
            }
        }
        // A conditional change may be sought, or may have to be avoided.
        for (_, when) in either(literal).iter().flat_map(|it| &makers[it.index()]) {
            open.add(when, true);
            open.add(when, false);
        }
    }
    (task.act_ids().filter(|act| helps[*act as usize]).collect(), facts)
}
