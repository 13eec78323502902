//! Derived facts that depend on themselves. They are no part of a state: a condition works them out
//! from the other facts when it is tested, so they are right however the state came about.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::story::{Condition, Facts, Literal};

pub type GateId = u32;

/// One part of the definitions of some derived facts.
#[derive(Clone, Debug)]
pub enum Gate {
    /// A condition that depends on none of those facts.
    Given(Condition),
    All(Vec<GateId>),
    Any(Vec<GateId>),
}

/// For each gate, `None` if it does not hold. Otherwise the input that first made it hold, or the
/// gate itself if it needed none. Following these never leads round a cycle.
pub type Supports = Arc<[Option<GateId>]>;

/// The definitions of facts that are derived through each other. A gate holds only if that follows
/// from the given conditions in finitely many steps.
#[derive(Debug)]
pub struct Derivation {
    pub gates: Vec<Gate>,
    /// For each gate, those that have it as an input.
    users: Vec<Vec<GateId>>,
    /// A search tests many conditions in one state before it goes on to the next.
    last: Mutex<Option<(Facts, Supports)>>,
}

/// That a gate holds, or that it does not.
#[derive(Clone, Debug)]
pub struct Derived {
    pub derivation: Arc<Derivation>,
    pub gate: GateId,
    pub holds: bool,
}

impl Gate {
    pub fn inputs(&self) -> &[GateId] {
        match self {
            Self::Given(_) => &[],
            Self::All(inputs) | Self::Any(inputs) => inputs,
        }
    }
}

impl Derivation {
    pub fn new(gates: Vec<Gate>) -> Arc<Self> {
        let mut users = vec![Vec::new(); gates.len()];
        for (gate, id) in gates.iter().zip(0..) {
            for input in gate.inputs() {
                users[*input as usize].push(id);
            }
        }
        Arc::new(Self { gates, users, last: Mutex::new(None) })
    }

    pub fn gate(&self, id: GateId) -> &Gate {
        &self.gates[id as usize]
    }

    /// Which gates hold, if the given conditions do as `is_given` says.
    pub fn supports_if(&self, is_given: impl Fn(&Condition) -> bool) -> Supports {
        let (mut supports, mut queue) = (vec![None; self.gates.len()], Vec::new());
        let mut missing = Vec::with_capacity(self.gates.len());
        for (gate, id) in self.gates.iter().zip(0..) {
            let count = match gate {
                Gate::Given(condition) => usize::from(!is_given(condition)),
                Gate::All(inputs) => inputs.len(),
                Gate::Any(_) => 1,
            };
            missing.push(count);
            if count == 0 {
                supports[id as usize] = Some(id);
                queue.push(id);
            }
        }
        let mut turn = 0;
        while let Some(&input) = queue.get(turn) {
            turn += 1;
            for user in &self.users[input as usize] {
                let missing = &mut missing[*user as usize];
                if *missing == 1 {
                    supports[*user as usize] = Some(input);
                    queue.push(*user);
                }
                *missing = missing.saturating_sub(1);
            }
        }
        supports.into()
    }

    pub fn supports(&self, facts: &Facts) -> Supports {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, supports)) = last().as_ref().filter(|(known, _)| known == facts) {
            return supports.clone();
        }
        let supports = self.supports_if(|condition| condition.holds(facts));
        *last() = Some((facts.clone(), supports.clone()));
        supports
    }
}

impl PartialEq for Derived {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.derivation, &other.derivation)
            && (self.gate, self.holds) == (other.gate, other.holds)
    }
}

impl Eq for Derived {}

impl Derived {
    pub fn is_met(&self, facts: &Facts) -> bool {
        self.derivation.supports(facts)[self.gate as usize].is_some() == self.holds
    }

    /// Its gate first, then all that the chosen `inputs` of each gate lead to.
    fn gates<'a>(&'a self, inputs: impl Fn(GateId) -> &'a [GateId]) -> Vec<GateId> {
        let (mut found, mut turn) = (vec![self.gate], 0);
        let mut is_found: FxHashSet<GateId> = found.iter().copied().collect();
        while let Some(&gate) = found.get(turn) {
            turn += 1;
            found.extend(inputs(gate).iter().filter(|input| is_found.insert(**input)));
        }
        found
    }

    fn givens(&self, gates: Vec<GateId>) -> impl Iterator<Item = &Condition> {
        gates.into_iter().filter_map(|gate| match self.derivation.gate(gate) {
            Gate::Given(condition) => Some(condition),
            _ => None,
        })
    }

    /// The literals that can help it to be met.
    pub fn literals(&self) -> Vec<Literal> {
        let mut literals = Vec::new();
        for given in self.givens(self.gates(|gate| self.derivation.gate(gate).inputs())) {
            given.each_literal(&mut |it| literals.push(if self.holds { it } else { !it }));
        }
        literals
    }

    /// The literals of one proof of the gate, or else literals that leave it without a proof.
    pub fn reasons(&self, facts: &Facts, cost: &dyn Fn(Literal) -> usize) -> Vec<Literal> {
        let supports = self.derivation.supports(facts);
        let deciding = |id: GateId| {
            let gate = self.derivation.gate(id);
            let one = match (gate, supports[id as usize]) {
                (Gate::Any(inputs), Some(support)) => inputs.iter().find(|it| **it == support),
                (Gate::All(inputs), None) => {
                    inputs.iter().find(|it| supports[**it as usize].is_none())
                }
                _ => None,
            };
            one.map_or(gate.inputs(), std::slice::from_ref)
        };
        self.givens(self.gates(deciding)).flat_map(|given| given.reasons(facts, &cost)).collect()
    }

    /// With a condition in place of each literal.
    pub fn replaced(&self, by: &dyn Fn(Literal) -> Condition) -> Self {
        let kept = self.gates(|gate| self.derivation.gate(gate).inputs());
        let ids: FxHashMap<GateId, GateId> = kept.iter().copied().zip(0..).collect();
        let renumbered = |inputs: &[GateId]| inputs.iter().map(|input| ids[input]).collect();
        let gates = kept.iter().map(|gate| match self.derivation.gate(*gate) {
            Gate::Given(condition) => Gate::Given(condition.replaced(&by)),
            Gate::All(inputs) => Gate::All(renumbered(inputs)),
            Gate::Any(inputs) => Gate::Any(renumbered(inputs)),
        });
        Self { derivation: Derivation::new(gates.collect()), gate: 0, holds: self.holds }
    }
}
