//! Derived predicates. One that does not depend on itself stands for its condition wherever it is
//! used. The others become rules, which are written out as actions are.

use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::{
    Action, Atom, Effect, Formula, PredicateId, Term, Variable, names::PddlReader, tree::Node,
};
use crate::{
    game::limits,
    story::{Diagnostic, SourceSpan},
};

/// A definition is split into at most about this many rules.
const MAX_RULES: usize = 64;

/// One way for a derived fact to hold.
pub(super) struct Definition {
    pub predicate: PredicateId,
    pub params: Vec<Variable>,
    pub condition: Formula,
    pub span: SourceSpan,
}

impl PddlReader {
    pub fn derived(&mut self, section: &Node) -> Result<(), Diagnostic> {
        let [fact, condition] = section.rest() else {
            let cause = ":derived takes two parts, a fact and a condition";
            return Err(section.head_span().error(cause));
        };
        let empty = || fact.span.error("these brackets hold no fact");
        let name = fact.list("a fact")?.first().ok_or_else(empty)?;
        let (mut params, mut parts) = (Vec::new(), Vec::new());
        for (span, mut param) in self.typed(fact.rest(), false)? {
            // A constant or a repeated variable is a variable of its own that must equal it.
            let earlier = self.scope.iter().position(|name| *name == param.name);
            let fixed =
                earlier.map(Term::Variable).or(self.pddl.object(&param.name).map(Term::Object));
            if let Some(fixed) = fixed {
                parts.push(Formula::Equal(true, Term::Variable(params.len()), fixed));
                param.name = format!("? {}", params.len());
            }
            // The type after `c ?x` is that of the variable alone.
            if let Some(Term::Object(_)) = fixed {
                param.types = vec![0];
            }
            self.enter_scope(span, &param.name)?;
            params.push(param);
        }
        let predicate =
            self.predicate(name.name("a predicate's name")?, params.len(), name.span)?;
        parts.push(self.formula(condition, true)?);
        let condition = Formula::All(parts);
        self.definitions.push(Definition { predicate, params, condition, span: name.span });
        Ok(())
    }

    /// Runs once every definition has been read.
    pub fn finish_definitions(&mut self) -> Result<(), Diagnostic> {
        let (changing, count) = (self.pddl.changing(), self.pddl.predicates.len());
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = (0..count).map(|_| graph.add_node(())).collect();
        let mut definitions: Vec<Vec<Definition>> = (0..count).map(|_| Vec::new()).collect();
        for definition in std::mem::take(&mut self.definitions) {
            let own = definition.predicate as usize;
            if changing[own] {
                let name = &self.pddl.predicates[own].name;
                let cause = format!("{name} is derived, so no action may change it");
                return Err(definition.span.error(cause));
            }
            for (used, _) in definition.condition.predicates() {
                graph.add_edge(nodes[own], nodes[used as usize], ());
            }
            self.pddl.predicates[own].span = definition.span;
            definitions[own].push(definition);
        }
        let (mut levels, mut strata) = (vec![0; count], vec![None; count]);
        // Each group of predicates that use each other comes after all others that it uses.
        for (stratum, group) in kosaraju_scc(&graph).into_iter().enumerate() {
            let mut own = Vec::new();
            for node in &group {
                strata[node.index()] = Some(stratum);
                own.append(&mut definitions[node.index()]);
            }
            let (mut level, mut is_recursive) = (usize::from(!own.is_empty()), false);
            for Definition { predicate, condition, span, .. } in &own {
                let name = |id: PredicateId| &self.pddl.predicates[id as usize].name;
                for (used, holds) in condition.predicates() {
                    let is_own = strata[used as usize] == Some(stratum);
                    (level, is_recursive) =
                        (level.max(levels[used as usize] + 1), is_recursive || is_own);
                    if is_own && !holds {
                        let (own, used) = (name(*predicate), name(used));
                        return Err(span.error(format!(
                            "{own} depends on itself through the negation of {used}, so it has no one meaning"
                        )));
                    } else if level > limits::PDDL_DERIVING.max {
                        let cause = limits::PDDL_DERIVING.cause();
                        return Err(span.error(format!("with {}, {cause}", name(*predicate))));
                    }
                }
            }
            for definition in own {
                let predicate = &mut self.pddl.predicates[definition.predicate as usize];
                levels[definition.predicate as usize] = level;
                if is_recursive {
                    predicate.stratum = Some(stratum);
                    self.pddl.rules.extend(definition.rules(&predicate.name));
                } else if let Formula::Any(cases) =
                    predicate.definition.get_or_insert(Formula::Any(Vec::new()))
                {
                    cases.push(definition.typed_condition());
                }
            }
        }
        Ok(())
    }
}

/// A part of a definition, and for each variable around it the parameter of the rule that it is.
type Part<'a> = (&'a Formula, Vec<usize>);

impl Definition {
    /// The condition, and that each argument is of its parameter's type.
    fn typed_condition(self) -> Formula {
        let is_of_type = |(index, param): (usize, &Variable)| {
            let same =
                Formula::Equal(true, Term::Variable(index), Term::Variable(self.params.len()));
            Formula::Exists(param.types.clone(), Box::new(same))
        };
        Formula::All(
            self.params.iter().enumerate().map(is_of_type).chain([self.condition]).collect(),
        )
    }

    /// A rule for each alternative, with the variables of `exists` as further parameters. Their
    /// objects can then be found by matching facts, instead of by trying them all.
    fn rules(&self, name: &str) -> Vec<Action> {
        let head: Vec<usize> = (0..self.params.len()).collect();
        let terms = head.iter().copied().map(Term::Variable).collect();
        let effect = Effect::Set(true, Atom { predicate: self.predicate, terms });
        let mut open =
            vec![(self.params.clone(), vec![(&self.condition, head)], Vec::<Part>::new())];
        let mut rules = Vec::new();
        'rules: while let Some((mut params, mut pending, mut kept)) = open.pop() {
            while let Some((formula, mut scope)) = pending.pop() {
                match formula {
                    Formula::All(parts) => {
                        pending.extend(parts.iter().map(|it| (it, scope.clone())))
                    }
                    Formula::Exists(types, inner) if params.len() < limits::PDDL_VARIABLES.max => {
                        scope.push(params.len());
                        params.push(Variable { name: String::new(), types: types.clone() });
                        pending.push((inner, scope));
                    }
                    Formula::Any(parts) if rules.len() + open.len() + parts.len() <= MAX_RULES => {
                        for part in parts {
                            let pending = [&pending[..], &[(part, scope.clone())]].concat();
                            open.push((params.clone(), pending, kept.clone()));
                        }
                        continue 'rules;
                    }
                    _ => kept.push((formula, scope)),
                }
            }
            let parts = kept.into_iter().map(|part| renumbered(part, params.len())).collect();
            rules.push(Action {
                name: name.into(),
                params,
                precondition: Formula::All(parts),
                effects: vec![effect.clone()],
                agents: Vec::new(),
                span: self.span,
            });
        }
        rules
    }
}

/// The part within a rule that has `count` parameters.
fn renumbered((formula, scope): Part, count: usize) -> Formula {
    let mut formula = formula.clone();
    formula.each_term(&mut |term| {
        if let Term::Variable(index) = term {
            *index = scope.get(*index).copied().unwrap_or_else(|| *index - scope.len() + count);
        }
    });
    formula
}
