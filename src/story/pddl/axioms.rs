//! Facts that stand for a condition: `:derived`, and the pairs of `:axiom` that narrative planners
//! use for the same. Any other axiom is kept as it is, to be applied after each step.

use super::{Action, Effect, Formula, PredicateId, Term, Variable, names::PddlReader, tree::Node};
use crate::{
    game::limits,
    story::{Diagnostic, SourceSpan},
};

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
    pub fn derived(&mut self, section: &Node) -> Result<(), Diagnostic> {
        let [fact, condition] = section.rest() else {
            return Err(section
                .head_span()
                .error(":derived takes two parts, a fact and a condition"));
        };
        let name = fact
            .list("a fact")?
            .first()
            .ok_or_else(|| fact.span.error("these brackets hold no fact"))?;
        let params = self.variables(fact.rest())?;
        let predicate =
            self.predicate(name.name("a predicate's name")?, params.len(), name.span)?;
        let condition = self.formula(condition, true)?;
        self.define(predicate, &params, condition, name.span);
        Ok(())
    }

    fn define(
        &mut self,
        predicate: PredicateId,
        params: &[Variable],
        condition: Formula,
        span: SourceSpan,
    ) {
        let is_of_type = |(index, param): (usize, &Variable)| {
            let same = Formula::Equal(true, Term::Variable(index), Term::Variable(params.len()));
            Formula::Exists(param.types.clone(), Box::new(same))
        };
        let case =
            Formula::All(params.iter().enumerate().map(is_of_type).chain([condition]).collect());
        let predicate = &mut self.pddl.predicates[predicate as usize];
        predicate.span = span;
        if let Formula::Any(cases) = predicate.definition.get_or_insert(Formula::Any(Vec::new())) {
            cases.push(case);
        }
    }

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
                    self.define(on.predicate, params, on.condition, *span);
                    axioms[first].effects.clear();
                    axioms[second].effects.clear();
                }
            }
        }
        axioms.retain(|axiom| !axiom.effects.is_empty());
        self.pddl.axioms = axioms;
    }

    pub fn check_definitions(&self) -> Result<(), Diagnostic> {
        let predicates = &self.pddl.predicates;
        let uses: Vec<_> =
            predicates.iter().map(|it| it.definition.as_ref().map(Formula::predicates)).collect();
        let mut is_settled: Vec<bool> = uses.iter().map(Option::is_none).collect();
        for _ in 0..limits::PDDL_DERIVING.max {
            is_settled = uses
                .iter()
                .map(|it| it.iter().flatten().all(|used| is_settled[*used as usize]))
                .collect();
        }
        for ((predicate, is_settled), changes) in
            predicates.iter().zip(is_settled).zip(self.pddl.changing())
        {
            let name = &predicate.name;
            if !is_settled {
                let cause = limits::PDDL_DERIVING.cause();
                return Err(predicate
                    .span
                    .error(format!("{name} is derived through itself, or else {cause}")));
            } else if changes && predicate.definition.is_some() {
                return Err(predicate
                    .span
                    .error(format!("{name} is derived, so no action may change it")));
            }
        }
        Ok(())
    }
}
