//! `:axiom`. Narrative planners use a pair of them for a derived predicate. Any other axiom is kept
//! as it is, to be applied after each step.

use super::{
    Action, Effect, Formula, PredicateId, Term, derived::Definition, names::PddlReader, tree::Node,
};
use crate::story::Diagnostic;

/// An axiom that makes one fact true, or false, for all its variables whenever a condition holds.
struct Switch {
    predicate: PredicateId,
    holds: bool,
    condition: Formula,
}

impl Switch {
    fn of(axiom: &Action) -> Option<Self> {
        let [Effect::Set(holds, atom)] = &axiom.effects[..] else { return None };
        let is_general = atom.terms.iter().copied().eq((0..axiom.params.len()).map(Term::Variable));
        let not_yet = Formula::Atom(!holds, atom.clone());
        let parts = axiom.precondition.conjuncts().into_iter().filter(|part| **part != not_yet);
        let condition = match <[Formula; 1]>::try_from(parts.cloned().collect::<Vec<_>>()) {
            Ok([one]) => one,
            Err(parts) => Formula::All(parts),
        };
        is_general.then_some(Self { predicate: atom.predicate, holds: *holds, condition })
    }
}

impl PddlReader {
    pub fn axiom(&mut self, section: &Node) -> Result<Action, Diagnostic> {
        let span = section.head_span();
        let fields = section.fields();
        let field = |name| {
            fields.iter().find(|(key, _)| key.word() == Some(name)).map_or(&[][..], |(_, it)| it)
        };
        let params = self.variables(field(":vars").first().map_or(&[], |list| &list.items))?;
        let precondition = Formula::All(self.formulas(field(":context"), true)?);
        let effects = self.effects(field(":implies"))?;
        Ok(Action {
            name: "this axiom".into(),
            params,
            precondition,
            effects,
            agents: vec![],
            span,
        })
    }

    /// Two axioms define a fact if they make it true and false under opposite conditions, and
    /// nothing else changes it.
    pub fn take_axioms(&mut self, mut axioms: Vec<Action>) {
        let mut changers = vec![Vec::new(); self.pddl.predicates.len()];
        for (index, axiom) in axioms.iter().enumerate() {
            for predicate in axiom.effects.iter().flat_map(Effect::predicates) {
                changers[predicate as usize].push(index);
            }
        }
        for (changers, changes) in changers.into_iter().zip(self.pddl.changing()) {
            let (&[one, other], false) = (&changers[..], changes) else { continue };
            for [first, second] in [[one, other], [other, one]] {
                if let (Some(on), Some(off)) =
                    (Switch::of(&axioms[first]), Switch::of(&axioms[second]))
                    && (on.holds, off.holds) == (true, false)
                    && on.condition.clone().negated() == off.condition
                {
                    let Action { params, span, .. } = &axioms[first];
                    let Switch { predicate, condition, .. } = on;
                    self.definitions.push(Definition {
                        predicate,
                        params: params.clone(),
                        condition,
                        span: *span,
                    });
                    axioms[first].effects.clear();
                    axioms[second].effects.clear();
                }
            }
        }
        axioms.retain(|axiom| !axiom.effects.is_empty());
        self.pddl.axioms = axioms;
    }
}
