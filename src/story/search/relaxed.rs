//! The task in a world where a literal, once reached, stays reached. Estimates and landmarks are
//! both read from this graph.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{either, lists::Lists};
use crate::story::{
    ActId, Condition, Facts, Literal, Task,
    ground::{Derivation, Derived, Gate, GateId},
};

/// A literal by its index; above those, the goal, the choices between conditions, and the gates of
/// derived facts.
pub type Node = u32;
pub type RuleId = u32;
pub type Nodes = SmallVec<[Node; 4]>;

/// Once all that it needs is reached, so is all that it gives.
#[derive(Clone, Debug)]
pub struct Rule {
    pub needs: Nodes,
    pub gives: Nodes,
    /// `None` for a rule that only joins conditions, and costs nothing.
    pub act: Option<ActId>,
}

/// A graph of rules that need and give nodes.
#[derive(Clone, Debug, Default)]
pub struct Relaxed {
    pub rules: Vec<Rule>,
    pub node_count: usize,
    /// For each node, the rules that need it.
    pub users: Lists,
    /// The rules that need nothing.
    pub free: Vec<RuleId>,
    /// The literals that some rule needs.
    pub literals: Vec<Literal>,
    pub goal: Node,
    derivations: Vec<GateNodes>,
}

/// The nodes for one [`Derivation`]'s gates.
#[derive(Clone, Debug)]
struct GateNodes {
    derivation: Arc<Derivation>,
    /// For each gate, the nodes for its not holding and its holding, where they are needed.
    nodes: Vec<[Option<Node>; 2]>,
    /// Nodes that hold in a state if a gate has this support there, or with `None` does not hold.
    tests: Vec<(Node, GateId, Option<GateId>)>,
}

pub fn node(literal: Literal) -> Node {
    literal.index() as Node
}

impl Relaxed {
    pub fn new(task: &Task, acts: &[ActId], goal: &Condition, relevant: &Facts) -> Self {
        let mut graph = Self { node_count: task.fact_count() * 2, ..Self::default() };
        graph.goal = graph.add_node();
        let needs = graph.needs(goal);
        graph.join(needs, graph.goal);
        for act in acts {
            let common = graph.needs(&task.act(*act).precondition);
            for change in &task.act(*act).changes {
                let mut needs = graph.needs(&change.when);
                needs.extend_from_slice(&common);
                let gives = change.literals.iter().copied().map(node).collect();
                graph.rules.push(Rule { needs, gives, act: Some(*act) });
            }
        }
        let mut is_needed = vec![false; graph.node_count];
        for node in graph.rules.iter().flat_map(|rule| &rule.needs).chain([&graph.goal]) {
            is_needed[*node as usize] = true;
        }
        for rule in &mut graph.rules {
            rule.needs.sort_unstable();
            rule.needs.dedup();
            rule.gives.retain(|node| is_needed[*node as usize] && !rule.needs.contains(node));
        }
        graph.rules.retain(|rule| !rule.gives.is_empty());
        graph.users = graph.rules_by(|rule| &rule.needs);
        let ids = graph.rules.iter().zip(0..);
        graph.free = ids.filter(|(rule, _)| rule.needs.is_empty()).map(|(_, id)| id).collect();
        let literals = relevant.iter().flat_map(|fact| either(Literal::new(fact, true)));
        graph.literals = literals.filter(|literal| is_needed[literal.index()]).collect();
        graph
    }

    /// For each node, the rules that have it among their `nodes`.
    pub fn rules_by(&self, nodes: impl Fn(&Rule) -> &Nodes) -> Lists {
        let mut pairs = Vec::new();
        for (rule, id) in self.rules.iter().zip(0..) {
            pairs.extend(nodes(rule).iter().map(|node| (*node, id)));
        }
        Lists::new(self.node_count, &pairs)
    }

    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id as usize]
    }

    pub fn literal(&self, node: Node) -> Option<Literal> {
        (node < self.goal).then(|| Literal::new(node / 2, node % 2 == 1))
    }

    /// Appends the nodes that hold in a state.
    pub fn holding(&self, facts: &Facts, nodes: &mut Vec<Node>) {
        nodes.extend(self.literals.iter().copied().filter(|it| facts.has(*it)).map(node));
        for GateNodes { derivation, tests, .. } in &self.derivations {
            if !tests.is_empty() {
                let supports = derivation.supports(facts);
                let met =
                    tests.iter().filter(|(_, gate, support)| supports[*gate as usize] == *support);
                nodes.extend(met.map(|(node, ..)| *node));
            }
        }
    }

    /// The operations that it takes to work out a state's derived facts.
    pub fn deriving_work(&self) -> usize {
        self.derivations.iter().map(|it| 4 * it.nodes.len()).sum()
    }

    fn add_node(&mut self) -> Node {
        self.node_count += 1;
        self.node_count as Node - 1
    }

    fn join(&mut self, needs: Nodes, gives: Node) {
        self.rules.push(Rule { needs, gives: [gives].into_iter().collect(), act: None });
    }

    fn needs(&mut self, condition: &Condition) -> Nodes {
        match condition {
            Condition::Is(literal) => [node(*literal)].into_iter().collect(),
            Condition::All(parts) => parts.iter().flat_map(|part| self.needs(part)).collect(),
            Condition::Any(parts) => {
                let choice = self.add_node();
                for part in parts {
                    let needs = self.needs(part);
                    self.join(needs, choice);
                }
                [choice].into_iter().collect()
            }
            Condition::Derived(derived) => [self.derived(derived)].into_iter().collect(),
        }
    }

    /// Adds the rules for a derived fact. A gate that holds in a state can cease to only if its
    /// support there does. That is all that its negation needs, since a cycle of gates that wait for
    /// each other to fail would wrongly stay out of reach.
    fn derived(&mut self, Derived { derivation, gate, holds }: &Derived) -> Node {
        let known = self.derivations.iter().position(|it| Arc::ptr_eq(&it.derivation, derivation));
        let index = known.unwrap_or_else(|| {
            let nodes = vec![[None; 2]; derivation.gates.len()];
            self.derivations.push(GateNodes {
                derivation: derivation.clone(),
                nodes,
                tests: vec![],
            });
            self.derivations.len() - 1
        });
        let node_of = |graph: &mut Self, gate: GateId, open: &mut Vec<(GateId, Node)>| {
            let known = graph.derivations[index].nodes[gate as usize][usize::from(*holds)];
            known.unwrap_or_else(|| {
                let node = graph.add_node();
                graph.derivations[index].nodes[gate as usize][usize::from(*holds)] = Some(node);
                open.push((gate, node));
                node
            })
        };
        let mut open = Vec::new();
        let root = node_of(self, *gate, &mut open);
        while let Some((id, node)) = open.pop() {
            let gate = derivation.gate(id);
            let inputs: Nodes =
                gate.inputs().iter().map(|it| node_of(self, *it, &mut open)).collect();
            if !holds {
                self.derivations[index].tests.push((node, id, None));
            }
            match (gate, holds) {
                (Gate::Given(given), _) => {
                    let needs = self.needs(&if *holds { given.clone() } else { given.negated() });
                    self.join(needs, node);
                }
                (Gate::All(_), true) => self.join(inputs, node),
                (Gate::Any(_), true) | (Gate::All(_), false) => {
                    for input in inputs {
                        self.join([input].into_iter().collect(), node);
                    }
                }
                (Gate::Any(supports), false) => {
                    for (input, support) in inputs.into_iter().zip(supports) {
                        let is_support = self.add_node();
                        self.derivations[index].tests.push((is_support, id, Some(*support)));
                        self.join([input, is_support].into_iter().collect(), node);
                    }
                }
            }
        }
        root
    }
}
