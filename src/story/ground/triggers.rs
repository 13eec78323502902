//! Axioms that change facts whenever their context holds. Each is folded into the acts that can set
//! it off, as conditional effects, so that searches and causal links need not know of axioms.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::expand::GroundingError;
use crate::{
    game::limits,
    story::{Act, Budget, Condition, ConditionalEffect, Facts, Literal},
};

/// The ground axioms of a task.
#[derive(Clone, Debug, Default)]
pub struct Triggers {
    /// Each with the axiom's context in its condition.
    changes: Vec<ConditionalEffect>,
    /// For a literal, the changes that may be due once it has become true.
    watchers: FxHashMap<Literal, Vec<usize>>,
}

/// The condition under which some changes bring a literal about.
fn makes(changes: &[ConditionalEffect], literal: Literal) -> Condition {
    let makers = changes.iter().filter(|change| change.literals.contains(&literal));
    Condition::any(makers.map(|change| change.when.clone()))
}

/// What must hold before the changes for a literal to hold after them.
fn regress(changes: &[ConditionalEffect], literal: Literal) -> Condition {
    let fact = Literal::new(literal.fact(), true);
    let kept = Condition::all([Condition::Is(fact), makes(changes, !fact).negated()]);
    let holds = Condition::any([makes(changes, fact), kept]);
    if literal.holds() { holds } else { holds.negated() }
}

/// A simpler condition that means the same wherever `given` holds.
fn assuming(condition: &Condition, given: &Condition) -> Condition {
    let is_given = |literal: Literal| given.conjuncts().contains(&Condition::Is(literal));
    let simpler = condition.replaced(&|literal| match (is_given(literal), is_given(!literal)) {
        (false, false) => Condition::Is(literal),
        (holds, _) => Condition::constant(holds),
    });
    let parts = simpler.conjuncts();
    let is_denied = |part: &Condition| matches!(part, Condition::Is(it) if parts.contains(&Condition::Is(!*it)));
    if parts.iter().any(is_denied) { Condition::constant(false) } else { simpler }
}

impl Triggers {
    pub fn new(axioms: Vec<Act>) -> Self {
        let mut triggers = Self::default();
        for axiom in axioms {
            for ConditionalEffect { when, literals } in axiom.changes {
                let when = Condition::all([axiom.precondition.clone(), when]);
                let index = triggers.changes.len();
                let mut watch = |literal| triggers.watchers.entry(literal).or_default().push(index);
                when.each_literal(&mut watch);
                for literal in &literals {
                    watch(!*literal);
                }
                triggers.changes.push(ConditionalEffect { when, literals });
            }
        }
        triggers
    }

    /// The facts once every axiom that is due has been applied.
    pub fn settled(&self, mut facts: Facts) -> Facts {
        for _ in 0..limits::PDDL_DERIVING.max {
            let due = self.changes.iter().filter(|change| change.when.holds(&facts));
            let mut literals: Vec<Literal> = due.flat_map(|it| it.literals.clone()).collect();
            literals.sort_by_key(|literal| literal.holds());
            for literal in literals {
                facts.set(literal);
            }
        }
        facts
    }

    /// The axioms that these literals may set off.
    fn watching(&self, literals: &[Literal]) -> impl Iterator<Item = usize> {
        literals.iter().filter_map(|literal| self.watchers.get(literal)).flatten().copied()
    }

    /// Adds to an act the changes of the axioms that it sets off, and of those that they set off.
    pub fn fold_into(&self, act: &mut Act, budget: &mut Budget) -> Result<(), GroundingError> {
        let mut due: BTreeSet<usize> =
            act.changes.iter().flat_map(|change| self.watching(&change.literals)).collect();
        for _ in 0..=limits::PDDL_DERIVING.max {
            if due.is_empty() {
                return Ok(());
            }
            let mut round = Vec::new();
            for index in std::mem::take(&mut due) {
                let ConditionalEffect { when, literals } = &self.changes[index];
                budget.spend(when.size() * (1 + act.changes.len() / 16))?;
                let when = when.replaced(&|literal| regress(&act.changes, literal));
                budget.spend(when.size())?;
                let when = assuming(&when, &act.precondition);
                if when.is_constant(false) {
                    continue;
                }
                // Axioms that undo each other would never end, so their contexts must exclude each
                // other, though it seldom shows in their form.
                let undoes = |other: &usize| {
                    self.changes[*other].literals.iter().any(|it| literals.contains(&!*it))
                };
                due.extend(self.watching(literals).filter(|other| !undoes(other)));
                round.push(ConditionalEffect { when, literals: literals.clone() });
            }
            act.changes = followed_by(std::mem::take(&mut act.changes), round);
        }
        Err(GroundingError::Axioms)
    }
}

/// Two rounds of changes as one. The conditions of both are on the facts before the first.
fn followed_by(
    first: Vec<ConditionalEffect>,
    second: Vec<ConditionalEffect>,
) -> Vec<ConditionalEffect> {
    let mut changes = Vec::new();
    for mut change in first {
        // Within one round an addition wins, so one that the second round undoes needs a condition.
        let is_undone = |literal: &mut Literal| {
            literal.holds() && second.iter().any(|later| later.literals.contains(&!*literal))
        };
        let undone: Vec<Literal> = change.literals.extract_if(.., is_undone).collect();
        let guarded = undone.into_iter().map(|literal| ConditionalEffect {
            when: Condition::all([change.when.clone(), makes(&second, !literal).negated()]),
            literals: vec![literal],
        });
        let guarded: Vec<_> = guarded.collect();
        changes.extend([change].into_iter().chain(guarded));
    }
    changes.extend(second);
    changes.retain(|change| !change.literals.is_empty() && !change.when.is_constant(false));
    changes
}
