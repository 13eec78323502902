//! Finds, for each node of the relaxed task, the nodes that every way to it passes (Zhu and Givan's
//! label propagation).

use std::collections::VecDeque;

use super::relaxed::{Node, Relaxed};
use crate::story::{Budget, Facts, Halt};

/// For each node, those that must be reached on the way, itself included. What holds at the start
/// is left out, and a node that is out of reach has `None`.
pub fn labels(
    graph: &Relaxed,
    start: &Facts,
    budget: &mut Budget,
) -> Result<Vec<Option<Vec<Node>>>, Halt> {
    let mut labels: Vec<Option<Vec<Node>>> = vec![None; graph.node_count];
    let mut holding = Vec::new();
    graph.holding(start, &mut holding);
    for node in holding {
        labels[node as usize] = Some(Vec::new());
    }
    let mut queue: VecDeque<u32> = (0..graph.rules.len() as u32).collect();
    let mut is_queued = vec![true; graph.rules.len()];
    let (mut passed, mut is_passed) = (Vec::new(), vec![false; graph.node_count]);
    while let Some(id) = queue.pop_front() {
        is_queued[id as usize] = false;
        let rule = graph.rule(id);
        budget.work(4 + rule.needs.len())?;
        if rule.needs.iter().any(|need| labels[*need as usize].is_none()) {
            continue;
        }
        for node in rule.needs.iter().flat_map(|need| labels[*need as usize].iter().flatten()) {
            if !std::mem::replace(&mut is_passed[*node as usize], true) {
                passed.push(*node);
            }
        }
        budget.work(passed.len() * (rule.needs.len() + rule.gives.len()))?;
        for given in &rule.gives {
            match &mut labels[*given as usize] {
                Some(label) => {
                    let length = label.len();
                    label.retain(|node| node == given || is_passed[*node as usize]);
                    if label.len() == length {
                        continue;
                    }
                }
                unreached => {
                    budget.spend(passed.len() / 8)?;
                    *unreached = Some([&passed[..], &[*given]].concat());
                }
            }
            budget.work(graph.users[*given].len())?;
            for user in &graph.users[*given] {
                if !std::mem::replace(&mut is_queued[*user as usize], true) {
                    queue.push_back(*user);
                }
            }
        }
        for node in passed.drain(..) {
            is_passed[node as usize] = false;
        }
    }
    Ok(labels)
}
