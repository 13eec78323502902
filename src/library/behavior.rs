use serde::{Deserialize, Serialize};

use super::{Id, Situation, Step};
use crate::game::{Expr, Game, Name, Param, json};

/// One way to reach a goal: what a group of like cases have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Behavior {
    pub id: Id,
    pub goal: Name,
    /// What the author calls it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The author's comment.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// It is tried only while this holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precondition: Option<Expr>,
    /// It is tried only where this holds, and fails as soon as it does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alive: Option<Expr>,
    /// Where this holds, it is tried before the goal's other behaviors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suits: Option<Expr>,
    /// It is over once its steps are done, since the goal's success condition follows only later.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub ends_early: bool,
    /// Its steps go to whichever actors fit. Otherwise, unless it has standing rules, one actor does them all.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub team: bool,
    /// Most urgent first. Their order in time is in each step's `after`.
    pub steps: Vec<Step>,
    /// After standing still for this long, it falls back on the step whose precedents are most like the present.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patience: Option<f64>,
    /// How many cases it was drawn from.
    pub demonstrations: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Id>,
    /// Where those cases began, which is what retrieval compares.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub situations: Vec<Situation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// What its cases also did, and how often, that followed no pattern and so is in no step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<(Name, usize)>,
}

/// A choice that the demonstrations leave open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Question {
    pub step: Id,
    /// What the step uses.
    pub taken: Expr,
    /// What fits the demonstrations as well.
    pub other: Expr,
    /// The question in words, with what to demonstrate to settle it.
    pub advice: String,
}

impl Behavior {
    pub fn step(&self, id: Id) -> Option<&Step> {
        self.steps.iter().find(|step| step.id == id)
    }

    /// What its expressions can name: the goal's parameters, and the arguments that its steps give
    /// a name.
    pub fn names(&self, game: &Game) -> Vec<Param> {
        let aliases = self.steps.iter().flat_map(|step| {
            let params = step.args.iter().zip(step.task.params(game).unwrap_or_default());
            params.filter_map(|(arg, param)| {
                Some(Param { name: arg.alias.clone()?, ..param.clone() })
            })
        });
        game.goal(&self.goal).iter().flat_map(|goal| goal.params.clone()).chain(aliases).collect()
    }

    /// Whether each step that runs once follows the last such step above it, and each rule follows
    /// nothing.
    pub fn is_in_sequence(&self) -> bool {
        self.steps
            .iter()
            .zip(self.sequence())
            .all(|(step, earlier)| step.after == earlier.as_slice())
    }

    pub fn put_in_sequence(&mut self) {
        let sequence = self.sequence();
        for (step, earlier) in self.steps.iter_mut().zip(sequence) {
            step.after = Vec::from_iter(earlier);
        }
    }

    fn sequence(&self) -> Vec<Option<Id>> {
        let mut last_once = None;
        self.steps
            .iter()
            .map(|step| if step.repeats() { None } else { last_once.replace(step.id) })
            .collect()
    }

    /// Removes a step. Its successors inherit its predecessors.
    pub fn remove_step(&mut self, id: Id) {
        let Some(index) = self.steps.iter().position(|step| step.id == id) else { return };
        let removed = self.steps.remove(index);
        for step in self.steps.iter_mut().filter(|step| step.after.contains(&id)) {
            step.after.retain(|earlier| *earlier != id && !removed.after.contains(earlier));
            step.after.extend(&removed.after);
        }
    }

    /// Every condition and description in it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let own = [&self.precondition, &self.alive, &self.suits].into_iter().flatten();
        own.chain(self.steps.iter().flat_map(Step::expressions))
    }

    /// The goals that its steps call, each once.
    pub fn subgoals(&self) -> Vec<&Name> {
        let mut goals = Vec::new();
        for goal in self.steps.iter().filter_map(|step| step.task.goal()) {
            if !goals.contains(&goal) {
                goals.push(goal);
            }
        }
        goals
    }

    /// The partial order of the steps, as a graph whose node indices are the steps'. An edge leads
    /// to the later step.
    pub fn order(&self) -> petgraph::graph::DiGraph<Id, ()> {
        let mut order = petgraph::graph::DiGraph::new();
        let nodes: Vec<_> = self.steps.iter().map(|step| order.add_node(step.id)).collect();
        for (step, node) in self.steps.iter().zip(&nodes) {
            for earlier in step
                .after
                .iter()
                .filter_map(|id| self.steps.iter().position(|other| other.id == *id))
            {
                order.add_edge(nodes[earlier], *node, ());
            }
        }
        order
    }
}
