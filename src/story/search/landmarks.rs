//! Landmarks: what every plan must make true at some time. The number that are still to come is an
//! estimate of the distance to the goal (Richter, Helmert and Westphal), and one that sees progress
//! where the relaxed plan sees none.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Problem,
    labels::labels,
    mutex::Mutexes,
    relaxed::{Node, Nodes, Rule, node},
};
use crate::story::{Budget, Condition, Facts, Halt, Literal};

/// A landmark with more alternatives than this says too little.
const MAX_ALTERNATIVES: usize = 4;

#[derive(Default)]
struct Landmark {
    /// One of these must hold at some time.
    literals: SmallVec<[Literal; 2]>,
    is_goal: bool,
    /// The landmarks that cannot first be reached unless this one holds just before.
    enables: Vec<usize>,
    /// For a part of the goal, the landmarks that cannot be reached without undoing it.
    undone_by: Vec<usize>,
}

/// The landmarks that have held on the way to a state, by their indices.
pub type Passed = Facts;

#[derive(Default)]
pub struct Landmarks {
    all: Vec<Landmark>,
    ids: FxHashMap<Vec<Literal>, usize>,
    /// The parts of the goal that others undo, each after those of them that undo it.
    agenda: Vec<usize>,
    /// The parts of the goal that are more than a literal.
    compound: Vec<Condition>,
    compound_work: usize,
}

fn flag(index: usize) -> Literal {
    Literal::new(index as u32, true)
}

impl Landmarks {
    /// Only the parts of the goal.
    pub fn of_goal(goal: &Condition) -> Self {
        let mut found = Self::default();
        for part in goal.conjuncts() {
            if let Condition::Is(literal) = part {
                let id = found.add(&[*literal]);
                found.all[id].is_goal = true;
            } else {
                found.compound.push(part.clone());
                found.compound_work +=
                    if let Condition::Derived(_) = part { 16 } else { part.size() };
            }
        }
        found
    }

    fn add(&mut self, literals: &[Literal]) -> usize {
        *self.ids.entry(literals.to_vec()).or_insert_with(|| {
            self.all.push(Landmark { literals: literals.into(), ..Landmark::default() });
            self.all.len() - 1
        })
    }

    /// Works back from the goal, through what all ways of first reaching a landmark need. What it
    /// has found stays if the budget runs out.
    pub fn extend(
        &mut self,
        problem: Problem,
        mutexes: Option<&Mutexes>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let graph = &problem.solver.relaxed;
        let (labels, givers) =
            (labels(graph, problem.start, budget)?, graph.rules_by(|it| &it.gives));
        let label = |node: Node| labels[node as usize].as_deref();
        for literal in label(graph.goal).into_iter().flatten().filter_map(|it| graph.literal(*it)) {
            self.add(&[literal]);
        }
        let mut achievers: Vec<Vec<&Rule>> = Vec::new();
        while let Some(landmark) = self.all.get(achievers.len()) {
            let nodes: Nodes = landmark.literals.iter().copied().map(node).collect();
            let is_first = |rule: &&Rule| {
                let is_earlier = |label: &[Node]| !label.iter().any(|it| nodes.contains(it));
                rule.needs.iter().all(|need| label(*need).is_some_and(is_earlier))
            };
            let mut rules: Vec<&Rule> =
                nodes.iter().flat_map(|node| &givers[*node]).map(|id| graph.rule(*id)).collect();
            budget.spend(1 + rules.len())?;
            if !landmark.holds(problem.start) {
                rules.retain(is_first);
                for literals in shared_needs(problem, &rules) {
                    let id = self.add(&literals);
                    self.all[id].enables.push(achievers.len());
                }
            }
            achievers.push(rules);
        }
        if let Some(mutexes) = mutexes {
            self.order_goals(problem, mutexes, &achievers, budget)?;
        }
        Ok(())
    }

    /// Finds the parts of the goal that it is no use reaching before certain other landmarks.
    fn order_goals(
        &mut self,
        problem: Problem,
        mutexes: &Mutexes,
        achievers: &[Vec<&Rule>],
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut waiting = Vec::new();
        for (id, goal) in self.all.iter_mut().enumerate().filter(|(_, it)| it.is_goal) {
            budget.work(16 * achievers.len())?;
            let literal = goal.literals[0];
            let undoes = |rule: &&Rule| {
                rule.act.is_some_and(|it| mutexes.interferes(problem.task.act(it), literal.fact()))
            };
            for (other, rules) in achievers.iter().enumerate() {
                if literal.holds() && other != id && !rules.is_empty() && rules.iter().all(undoes) {
                    budget.work(8 * rules.len())?;
                    goal.undone_by.push(other);
                }
            }
            waiting.extend((!goal.undone_by.is_empty()).then_some(id));
        }
        // Parts that undo each other have no best order, so the one with the fewest such ties loses
        // them.
        let mut is_waiting = vec![false; self.all.len()];
        for id in &waiting {
            is_waiting[*id] = true;
        }
        while !waiting.is_empty() {
            budget.work(waiting.iter().map(|id| self.all[*id].undone_by.len()).sum())?;
            let ties =
                |id: usize| self.all[id].undone_by.iter().filter(|it| is_waiting[**it]).count();
            let next = (0..waiting.len()).min_by_key(|at| ties(waiting[*at])).unwrap_or(0);
            let id = waiting.swap_remove(next);
            self.all[id].undone_by.retain(|other| !is_waiting[*other]);
            is_waiting[id] = false;
            self.agenda.push(id);
        }
        Ok(())
    }

    /// The operations that [`Self::count`] takes.
    pub fn work(&self) -> usize {
        2 * self.all.len() + 4 * self.agenda.len() + self.compound_work
    }

    pub fn none_passed(&self) -> Passed {
        Passed::none(self.all.len())
    }

    /// Adds the landmarks that hold to those `passed`, and counts those that are still to come, for
    /// the first time or again.
    pub fn count(&self, facts: &Facts, passed: &mut Passed) -> u32 {
        let (mut done, mut count) = (self.none_passed(), 0);
        for (id, _) in self.all.iter().enumerate().filter(|(_, it)| it.holds(facts)) {
            passed.set(flag(id));
            done.set(flag(id));
        }
        for id in &self.agenda {
            let is_behind = |other: &usize| match self.all[*other].is_goal {
                true => done.has(flag(*other)),
                false => passed.has(flag(*other)),
            };
            if done.has(flag(*id)) && !self.all[*id].undone_by.iter().all(is_behind) {
                done.set(!flag(*id));
            }
        }
        for (id, landmark) in self.all.iter().enumerate().filter(|(id, _)| !done.has(flag(*id))) {
            let is_ahead = |id: &usize| !passed.has(flag(*id));
            count += u32::from(
                landmark.is_goal || is_ahead(&id) || landmark.enables.iter().any(is_ahead),
            );
        }
        count + self.compound.iter().filter(|part| !part.holds(facts)).count() as u32
    }
}

impl Landmark {
    fn holds(&self, facts: &Facts) -> bool {
        self.literals.iter().any(|literal| facts.has(*literal))
    }
}

/// The literals that all of these rules need, and the small sets of facts with one predicate of
/// which each rule needs one.
fn shared_needs(problem: Problem, rules: &[&Rule]) -> Vec<Vec<Literal>> {
    let graph = &problem.solver.relaxed;
    let mut common = rules.first().map(|rule| rule.needs.clone()).unwrap_or_default();
    common.retain(|need| rules.iter().all(|rule| rule.needs.binary_search(need).is_ok()));
    // For each predicate, how many rules in a row from the first need it, and its facts.
    let mut groups: BTreeMap<u32, (usize, Vec<Literal>)> = BTreeMap::new();
    for (index, rule) in rules.iter().enumerate() {
        let own = rule.needs.iter().filter(|need| !common.contains(need));
        for literal in own.filter_map(|need| graph.literal(*need)).filter(|it| it.holds()) {
            let (users, literals) = groups.entry(problem.task.fact(literal.fact()).0).or_default();
            *users += usize::from(*users == index);
            if literals.len() <= MAX_ALTERNATIVES && !literals.contains(&literal) {
                literals.push(literal);
            }
        }
    }
    let mut shared: Vec<Vec<Literal>> =
        common.iter().filter_map(|need| Some(vec![graph.literal(*need)?])).collect();
    for (users, mut literals) in groups.into_values() {
        let is_met = literals.iter().any(|literal| problem.start.has(*literal));
        if users == rules.len() && literals.len() <= MAX_ALTERNATIVES && !is_met {
            literals.sort_unstable();
            shared.push(literals);
        }
    }
    shared
}
