//! Estimates the distance to a goal by a plan for the relaxed task (Hoffmann and Nebel's FF).

use fixedbitset::FixedBitSet;

use super::relaxed::{Node, Relaxed, RuleId};
use crate::story::{ActId, Facts};

const NEVER: u32 = u32::MAX;
/// Sums of distances can grow exponentially. Capping them keeps the queue's buckets few.
const FARTHEST: u32 = 1 << 14;

/// Computes the heuristic, and holds the buffers that one search reuses for it.
pub struct Estimator<'a> {
    graph: &'a Relaxed,
    /// For each node, its distance and the rule that gives it.
    reached: Vec<(u32, RuleId)>,
    /// For each rule, how many of its needs are not reached yet, and its distance so far.
    progress: Vec<(u32, u32)>,
    untouched: Vec<(u32, u32)>,
    /// The nodes to pass on, by their distance.
    buckets: Vec<Vec<Node>>,
    /// The acts of the last relaxed plan, in ascending order.
    pub helpful: Vec<ActId>,
    /// The nodes that the last relaxed plan has to reach.
    pub(super) subgoals: Vec<Node>,
    /// The operations that the last estimate took.
    pub(super) work: usize,
}

impl<'a> Estimator<'a> {
    /// `length` is the distance that an act adds.
    pub(super) fn new(
        graph: &'a Relaxed,
        banned: &FixedBitSet,
        length: impl Fn(ActId) -> u32,
    ) -> Self {
        let untouched = graph.rules.iter().map(|rule| {
            // One need too many keeps a rule from ever firing.
            let is_banned = rule.act.is_some_and(|act| banned.contains(act as usize));
            (rule.needs.len() as u32 + u32::from(is_banned), rule.act.map_or(0, &length))
        });
        Self {
            graph,
            reached: vec![(NEVER, NEVER); graph.node_count],
            progress: Vec::new(),
            untouched: untouched.collect(),
            buckets: vec![Vec::new()],
            helpful: Vec::new(),
            subgoals: Vec::new(),
            work: 0,
        }
    }

    /// The steps of a budget that one estimate costs at most.
    pub fn weight(&self) -> usize {
        1 + self.graph.rules.len() / 16 + self.reached.len() / 128
    }

    /// No plan is shorter than this. `None` if there is none at all.
    pub fn at_least(&mut self, facts: &Facts) -> Option<u32> {
        self.propagate::<false>(facts)
    }

    /// The length of a relaxed plan. `None` if there is no plan at all.
    pub fn estimate(&mut self, facts: &Facts) -> Option<u32> {
        self.propagate::<true>(facts)?;
        self.helpful.clear();
        self.subgoals.clear();
        let mut open = vec![self.graph.goal];
        while let Some(node) = open.pop() {
            let rule = std::mem::replace(&mut self.reached[node as usize].1, NEVER);
            if let Some(rule) = self.graph.rules.get(rule as usize) {
                open.extend(&rule.needs);
                self.helpful.extend(rule.act);
                self.subgoals.push(node);
            }
        }
        self.helpful.sort_unstable();
        self.helpful.dedup();
        self.work += 12 * self.subgoals.len();
        Some(self.helpful.len() as u32)
    }

    /// The goal's distance. A rule's own length is added to the sum of its needs' distances if
    /// `SUMS` is set, or else to the greatest of them.
    fn propagate<const SUMS: bool>(&mut self, facts: &Facts) -> Option<u32> {
        let graph = self.graph;
        self.reached.fill((NEVER, NEVER));
        self.progress.clone_from(&self.untouched);
        for bucket in &mut self.buckets {
            bucket.clear();
        }
        self.work = 40 + graph.rules.len() / 8 + graph.literals.len() + self.buckets.len();
        graph.holding(facts, &mut self.buckets[0]);
        for node in &self.buckets[0] {
            self.reached[*node as usize].0 = 0;
        }
        for rule in &graph.free {
            if let (0, length) = self.progress[*rule as usize] {
                self.fire(*rule, length);
            }
        }
        let (mut distance, mut turn) = (0, 0);
        while let Some(bucket) = self.buckets.get(distance as usize) {
            let Some(&node) = bucket.get(turn) else {
                (distance, turn) = (distance + 1, 0);
                continue;
            };
            turn += 1;
            if self.reached[node as usize].0 < distance {
                continue;
            }
            let users = &graph.users[node];
            self.work += 4 + users.len() / 2;
            for rule in users {
                let (missing, total) = &mut self.progress[*rule as usize];
                *missing -= 1;
                // Nodes come up in order, so the last need is the farthest.
                if SUMS || *missing == 0 {
                    *total = total.saturating_add(distance);
                }
                if let (0, total) = (*missing, *total) {
                    self.fire(*rule, total.min(FARTHEST));
                }
            }
            if self.reached[graph.goal as usize].0 != NEVER {
                break;
            }
        }
        Some(self.reached[graph.goal as usize].0).filter(|distance| *distance != NEVER)
    }

    #[inline]
    fn fire(&mut self, rule: RuleId, distance: u32) {
        self.work += 2;
        for node in &self.graph.rule(rule).gives {
            let reached = &mut self.reached[*node as usize];
            if distance < reached.0 {
                *reached = (distance, rule);
                if *node == self.graph.goal {
                    return;
                } else if self.buckets.len() <= distance as usize {
                    self.buckets.resize(distance as usize + 1, Vec::new());
                }
                self.buckets[distance as usize].push(*node);
            }
        }
    }
}
