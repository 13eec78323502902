//! Writes out the rules of recursive predicates, and makes a [`Derivation`] of each stratum.

use rustc_hash::FxHashMap;

use super::{
    Atoms,
    derivation::{Derivation, Derived, Gate, GateId},
    expand::{Expander, GroundingError, key},
};
use crate::story::{Condition, Diagnostic, FactId, Literal, pddl::Effect, task::Key};

/// The gates of one stratum. While its rules are written out, its facts have the ids from `first`
/// on, which no fact of a state has.
struct Gates {
    gates: Vec<Gate>,
    first: FactId,
}

impl Gates {
    fn is_recursive(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Is(literal) => literal.fact() >= self.first,
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().any(|part| self.is_recursive(part))
            }
            Condition::Derived(_) => false,
        }
    }

    fn add(&mut self, condition: Condition) -> GateId {
        let is_all = matches!(condition, Condition::All(_));
        let gate = match (self.is_recursive(&condition), condition) {
            (true, Condition::Is(literal)) => return literal.fact() - self.first,
            (true, Condition::All(parts) | Condition::Any(parts)) => {
                let (mut parts, given): (Vec<_>, Vec<_>) =
                    parts.into_iter().partition(|part| self.is_recursive(part));
                if !given.is_empty() {
                    parts.insert(
                        0,
                        if is_all { Condition::all(given) } else { Condition::any(given) },
                    );
                }
                let inputs = parts.into_iter().map(|part| self.add(part)).collect();
                if is_all { Gate::All(inputs) } else { Gate::Any(inputs) }
            }
            (_, given) => Gate::Given(given),
        };
        self.gates.push(gate);
        self.gates.len() as GateId - 1
    }
}

/// Adds to `atoms` a condition for each of the derived `facts`. `calls` are the rules with their
/// arguments, in the order of the rules.
pub fn derive(
    expander: &mut Expander,
    facts: &[Key],
    calls: &[Key],
    atoms: &mut Atoms,
) -> Result<(), Diagnostic> {
    let pddl = expander.pddl;
    let stratum = |fact: &Key| pddl.predicates[fact[0] as usize].stratum;
    let mut strata: FxHashMap<_, Vec<&Key>> = FxHashMap::default();
    for fact in facts {
        strata.entry(stratum(fact)).or_default().push(fact);
    }
    let head = |call: &Key| match &pddl.schema(call[0] as usize).effects[..] {
        [Effect::Set(_, atom)] => Some(key(atom, &call[1..])),
        _ => None,
    };
    let instances: Vec<(Key, &Key)> = calls.iter().filter_map(|it| Some((head(it)?, it))).collect();
    for instances in instances.chunk_by(|one, other| stratum(&one.0) == stratum(&other.0)) {
        let own = strata.remove(&stratum(&instances[0].0)).unwrap_or_default();
        let ids: FxHashMap<&Key, GateId> = own.iter().copied().zip(0..).collect();
        let first = atoms.ids.len() as FactId;
        let resolve = |fact: &Key, holds: bool| match ids.get(fact) {
            Some(id) => Condition::Is(Literal::new(first + id, holds)),
            None => atoms.condition(fact, holds),
        };
        let mut gates = Gates { gates: vec![Gate::Any(Vec::new()); own.len()], first };
        for (fact, call) in instances {
            let rule = pddl.schema(call[0] as usize);
            let refuse = |refusal: GroundingError| refusal.note(rule.span, &rule.name);
            let body = expander
                .condition(&rule.precondition, &mut call[1..].to_vec(), &resolve)
                .map_err(refuse)?;
            expander.budget.spend(4).map_err(|halt| refuse(halt.into()))?;
            if !body.is_constant(false) {
                let input = gates.add(body);
                if let Gate::Any(inputs) = &mut gates.gates[ids[fact] as usize] {
                    inputs.push(input);
                }
            }
        }
        let derivation = Derivation::new(gates.gates);
        let always = derivation.supports_if(|given| given.is_constant(true));
        let ever = derivation.supports_if(|given| !given.is_constant(false));
        for (fact, gate) in own.into_iter().zip(0..) {
            let condition = match (always[gate as usize], ever[gate as usize]) {
                (Some(_), _) => Condition::TRUE,
                (_, None) => continue,
                _ => Condition::Derived(Derived {
                    derivation: derivation.clone(),
                    gate,
                    holds: true,
                }),
            };
            atoms.derived.insert(fact.clone(), condition);
        }
    }
    Ok(())
}
