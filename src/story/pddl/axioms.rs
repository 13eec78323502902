//! Facts that stand for a condition: `:derived`, and the pairs of `:axiom` that narrative planners
//! use for the same.

use super::{Atom, Effect, Formula, PredicateId, Term, Variable, names::PddlReader, tree::Node};
use crate::{
    game::limits,
    story::{Diagnostic, SourceSpan},
};

/// An axiom that makes a fact true, or false, whenever a condition holds.
pub(super) struct Axiom {
    predicate: PredicateId,
    holds: bool,
    params: Vec<Variable>,
    condition: Vec<Formula>,
    span: SourceSpan,
}

fn refusal(span: SourceSpan) -> Diagnostic {
    span.error("axioms are not supported, except a pair that makes one fact true exactly when a condition holds")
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

    /// `None` for an axiom that gives only intentions.
    pub fn axiom(&mut self, section: &Node) -> Result<Option<Axiom>, Diagnostic> {
        let span = section.head_span();
        let fields = section.fields();
        let field = |name| {
            fields.iter().find(|(key, _)| key.word() == Some(name)).map_or(&[][..], |(_, it)| it)
        };
        let params = self.variables(field(":vars").first().map_or(&[], |list| &list.items))?;
        let context = Formula::All(self.formulas(field(":context"), true)?);
        let is_general =
            |atom: &Atom| atom.terms.iter().copied().eq((0..params.len()).map(Term::Variable));
        match &self.effects(field(":implies"))?[..] {
            [] => Ok(None),
            [Effect::Set(holds, atom)] if is_general(atom) => {
                let not_yet = Formula::Atom(!holds, atom.clone());
                let condition = context
                    .conjuncts()
                    .into_iter()
                    .filter(|part| **part != not_yet)
                    .cloned()
                    .collect();
                Ok(Some(Axiom {
                    predicate: atom.predicate,
                    holds: *holds,
                    params,
                    condition,
                    span,
                }))
            }
            _ => Err(refusal(span)),
        }
    }

    pub fn define_by_axioms(&mut self, mut axioms: Vec<Axiom>) -> Result<(), Diagnostic> {
        let whole = |parts: &[Formula]| {
            if let [one] = parts { one.clone() } else { Formula::All(parts.to_vec()) }
        };
        axioms.sort_by_key(|axiom| (axiom.predicate, !axiom.holds));
        for axioms in axioms.chunk_by(|one, other| one.predicate == other.predicate) {
            match axioms {
                [on, off]
                    if on.holds
                        && !off.holds
                        && whole(&on.condition).negated() == whole(&off.condition) =>
                {
                    self.define(on.predicate, &on.params, whole(&on.condition), on.span);
                }
                _ => return Err(refusal(axioms[0].span)),
            }
        }
        Ok(())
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
