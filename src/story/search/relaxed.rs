//! Estimates the distance to a goal in a world where a literal, once reached, stays reached
//! (Hoffmann and Nebel's FF).

use std::{cmp::Reverse, collections::BinaryHeap};

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::either;
use crate::story::{ActId, Condition, Facts, Literal, Task};

/// A literal by its index; above those, a choice between conditions, or the goal.
type Node = u32;

const NEVER: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Rule {
    needs: SmallVec<[Node; 4]>,
    gives: SmallVec<[Node; 4]>,
    /// `None` for a rule that only joins conditions, and costs nothing.
    act: Option<ActId>,
}

/// The relaxed task, as a graph of rules that need and give nodes.
#[derive(Clone, Debug)]
pub struct Relaxed {
    rules: Vec<Rule>,
    /// For each node, the rules that need it.
    users: Vec<Vec<u32>>,
    /// For each rule, how many needs it has, and a cost of zero.
    untouched: Vec<(u32, u32)>,
    free: Vec<u32>,
    /// The literals that some rule needs.
    literals: Vec<Literal>,
    goal: Node,
}

impl Relaxed {
    pub fn new(task: &Task, acts: &[ActId], goal: &Condition, relevant: &Facts) -> Self {
        let goal_node = task.fact_count() * 2;
        let users = vec![Vec::new(); goal_node + 1];
        let mut graph = Self {
            rules: vec![],
            users,
            untouched: vec![],
            free: vec![],
            literals: vec![],
            goal: goal_node as Node,
        };
        let needs = graph.needs(goal);
        graph.rules.push(Rule { needs, gives: [graph.goal].into_iter().collect(), act: None });
        for act in acts {
            let common = graph.needs(&task.act(*act).precondition);
            for change in &task.act(*act).changes {
                let needs =
                    graph.needs(&change.when).into_iter().chain(common.iter().copied()).collect();
                let gives = change.literals.iter().map(|literal| literal.index() as Node).collect();
                graph.rules.push(Rule { needs, gives, act: Some(*act) });
            }
        }
        let mut is_needed = vec![false; graph.users.len()];
        for node in graph.rules.iter().flat_map(|rule| &rule.needs) {
            is_needed[*node as usize] = true;
        }
        is_needed[goal_node] = true;
        for rule in &mut graph.rules {
            rule.gives.retain(|node| is_needed[*node as usize]);
        }
        graph.rules.retain(|rule| !rule.gives.is_empty());
        for (rule, id) in graph.rules.iter_mut().zip(0..) {
            rule.needs.sort_unstable();
            rule.needs.dedup();
            for node in &rule.needs {
                graph.users[*node as usize].push(id);
            }
            graph.untouched.push((rule.needs.len() as u32, 0));
            graph.free.extend(rule.needs.is_empty().then_some(id));
        }
        let literals = relevant.iter().flat_map(|fact| either(Literal::new(fact, true)));
        graph.literals = literals.filter(|literal| is_needed[literal.index()]).collect();
        graph
    }

    fn needs(&mut self, condition: &Condition) -> SmallVec<[Node; 4]> {
        match condition {
            Condition::Is(literal) => [literal.index() as Node].into_iter().collect(),
            Condition::All(parts) => parts.iter().flat_map(|part| self.needs(part)).collect(),
            Condition::Any(parts) => {
                let choice: SmallVec<_> = [self.users.len() as Node].into_iter().collect();
                self.users.push(Vec::new());
                for part in parts {
                    let needs = self.needs(part);
                    self.rules.push(Rule { needs, gives: choice.clone(), act: None });
                }
                choice
            }
        }
    }
}

/// Computes the heuristic, and holds the buffers that one search reuses for it.
pub struct Estimator<'a> {
    graph: &'a Relaxed,
    banned: &'a FixedBitSet,
    /// For each node, its cost and the rule that gives it.
    reached: Vec<(u32, u32)>,
    /// For each rule, how many of its needs are not reached yet, and what the others cost.
    progress: Vec<(u32, u32)>,
    queue: BinaryHeap<Reverse<(u32, Node)>>,
    /// The acts of the last relaxed plan, in ascending order.
    pub helpful: Vec<ActId>,
}

impl<'a> Estimator<'a> {
    pub(super) fn new(graph: &'a Relaxed, banned: &'a FixedBitSet) -> Self {
        let reached = vec![(NEVER, NEVER); graph.users.len()];
        Self {
            graph,
            banned,
            reached,
            progress: Vec::new(),
            queue: BinaryHeap::new(),
            helpful: Vec::new(),
        }
    }

    /// The steps of a budget that one estimate costs.
    pub fn weight(&self) -> usize {
        1 + self.graph.rules.len() / 16 + self.reached.len() / 128
    }

    /// No plan is shorter than this. `None` if there is none at all.
    pub fn at_least(&mut self, facts: &Facts) -> Option<u32> {
        self.propagate(facts, u32::max)
    }

    /// The length of a relaxed plan. `None` if there is no plan at all.
    pub fn estimate(&mut self, facts: &Facts) -> Option<u32> {
        self.propagate(facts, |sum, cost| (sum + cost).min(NEVER / 4))?;
        self.helpful.clear();
        let mut open = vec![self.graph.goal];
        while let Some(node) = open.pop() {
            let rule = std::mem::replace(&mut self.reached[node as usize].1, NEVER);
            if let Some(rule) = self.graph.rules.get(rule as usize) {
                open.extend(&rule.needs);
                self.helpful.extend(rule.act);
            }
        }
        self.helpful.sort_unstable();
        self.helpful.dedup();
        Some(self.helpful.len() as u32)
    }

    /// The goal's cost, where a rule costs what `combine` makes of its needs, and one more for an
    /// act.
    fn propagate(&mut self, facts: &Facts, combine: impl Fn(u32, u32) -> u32) -> Option<u32> {
        let graph = self.graph;
        self.reached.fill((NEVER, NEVER));
        self.progress.clone_from(&graph.untouched);
        self.queue.clear();
        let holding = || graph.literals.iter().filter(|literal| facts.has(**literal));
        for literal in holding() {
            self.reached[literal.index()].0 = 0;
        }
        for rule in &graph.free {
            self.fire(*rule, 0);
        }
        for literal in holding() {
            self.pass_on(literal.index() as Node, 0, &combine);
        }
        while let Some(Reverse((cost, node))) = self.queue.pop() {
            if node == graph.goal {
                return Some(cost);
            } else if cost == self.reached[node as usize].0 {
                self.pass_on(node, cost, &combine);
            }
        }
        None
    }

    fn pass_on(&mut self, node: Node, cost: u32, combine: &impl Fn(u32, u32) -> u32) {
        for rule in &self.graph.users[node as usize] {
            let (missing, total) = &mut self.progress[*rule as usize];
            (*missing, *total) = (*missing - 1, combine(*total, cost));
            if let (0, total) = (*missing, *total) {
                self.fire(*rule, total);
            }
        }
    }

    fn fire(&mut self, id: u32, needs_cost: u32) {
        let rule = &self.graph.rules[id as usize];
        if rule.act.is_some_and(|act| self.banned.contains(act as usize)) {
            return;
        }
        let cost = needs_cost + u32::from(rule.act.is_some());
        for node in &rule.gives {
            if cost < self.reached[*node as usize].0 {
                self.reached[*node as usize] = (cost, id);
                self.queue.push(Reverse((cost, *node)));
            }
        }
    }
}
