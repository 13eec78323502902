//! Follows steps toward a goal. For a reason, it also follows them as they would go without the
//! step that is to be explained, where each step that has become impossible is skipped. The step
//! makes a difference if the goal is then not met. So a walk there and back explains nothing.

use super::motives::MotiveView;
use crate::story::{ActId, Budget, Condition, Facts, Halt, Literal, pddl::ObjectId};

/// A state of a pursuit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub facts: Facts,
    /// The facts as they would be without the step that is to be explained.
    without: Option<Facts>,
    /// The goal that the step delegated, until it is met.
    delegation: Option<usize>,
}

pub enum Progress {
    Going(Position),
    Reached,
    Failed,
}

/// How a sequence of steps reached its goal.
#[derive(Clone, Copy)]
pub struct Success {
    /// The number of steps that it took.
    pub length: usize,
    /// Whether it needs another character to make use of the explained step unasked.
    pub counts_on_others: bool,
}

#[derive(Clone)]
pub struct Pursuit<'a> {
    pub view: MotiveView<'a>,
    goal: &'a Condition,
    /// `None` for the story's ending.
    intention: Option<usize>,
    pub start: Facts,
    /// The step that is to be explained, which comes first.
    pub first: Option<ActId>,
}

impl<'a> Pursuit<'a> {
    pub fn of_ending(view: MotiveView<'a>, goal: &'a Condition, start: &Facts) -> Self {
        Self { view, goal, intention: None, start: start.clone(), first: None }
    }

    pub fn of_intention(
        view: MotiveView<'a>,
        intention: usize,
        start: &Facts,
        first: Option<ActId>,
    ) -> Self {
        let goal = &view.task.intentions[intention].goal;
        Self { view, goal, intention: Some(intention), start: start.clone(), first }
    }

    /// The character whose plan this is. Its own steps need no further reason.
    pub fn owner(&self) -> Option<ObjectId> {
        self.intention.map(|id| self.view.task.intentions[id].agent)
    }

    /// Where it stands after the first step, if that is given.
    pub fn begin(&self) -> Progress {
        let (task, start) = (self.view.task, &self.start);
        let Some(first) = self.first else {
            return self
                .judge(Position { facts: start.clone(), without: None, delegation: None }, &[]);
        };
        let facts = task.act(first).apply(start);
        let delegation = facts.unlike(start).filter(|it| it.holds()).find_map(|literal| {
            task.delegations.binary_search_by_key(&literal.fact(), |it| it.fact).ok()
        });
        self.judge(Position { facts, without: Some(start.clone()), delegation }, &[])
    }

    /// The act must be possible.
    pub fn advance(&self, from: &Position, id: ActId) -> Progress {
        let act = self.view.task.act(id);
        let without = from.without.as_ref().map(|without| {
            let happens = act.precondition.holds(without) && !self.is_prompted(from, id);
            if happens { act.apply(without) } else { without.clone() }
        });
        let next = Position { facts: act.apply(&from.facts), without, ..*from };
        self.judge(next, &act.agents)
    }

    /// Whether the explained step gave another agent of this act its motive.
    fn is_prompted(&self, at: &Position, act: ActId) -> bool {
        let Some(without) = &at.without else { return false };
        let others = self.view.reasoners(act).filter(|agent| Some(*agent) != self.owner());
        let mut motives = others.flat_map(|it| self.view.open_intentions(&at.facts, act, it));
        motives.any(|id| !self.view.task.intentions[id].is_open(without))
    }

    /// `agents` are those of the step that led here.
    fn judge(&self, mut at: Position, agents: &[ObjectId]) -> Progress {
        let task = self.view.task;
        at.delegation.take_if(|id| task.delegations[*id].goal.holds(&at.facts));
        if self.goal.holds(&at.facts) {
            let is_needed = at.without.as_ref().is_none_or(|without| {
                !self.goal.holds(without) || self.helps_partner(&at.facts, without, agents)
            });
            let is_reached = is_needed && at.delegation.is_none();
            return if is_reached { Progress::Reached } else { Progress::Failed };
        }
        let Some(id) = self.intention else { return Progress::Going(at) };
        let wanted = &self.view.relevance.intentions[id].literals;
        let can_matter = at.without.as_ref().is_none_or(|without| {
            at.facts.unlike(without).any(|literal| wanted.contains(literal.index()))
        });
        let is_held = at.facts.has(Literal::new(task.intentions[id].fact, true));
        if can_matter && is_held { Progress::Going(at) } else { Progress::Failed }
    }

    /// Whether a joint last step meets a partner's goal only thanks to the explained step.
    fn helps_partner(&self, facts: &Facts, without: &Facts, agents: &[ObjectId]) -> bool {
        let is_joint = agents.len() > 1 && self.owner().is_some_and(|it| agents.contains(&it));
        is_joint
            && self.view.task.intentions.iter().any(|intention| {
                agents.contains(&intention.agent)
                    && Some(intention.agent) != self.owner()
                    && intention.is_open(without)
                    && intention.goal.holds(facts)
            })
    }

    /// Follows steps, of which the first must be the one to explain if there is one, until the goal
    /// is reached. It does not check the other characters' reasons.
    pub fn follow(&self, steps: &[ActId], budget: &mut Budget) -> Result<Option<Success>, Halt> {
        let (mut progress, mut length) = (self.begin(), usize::from(self.first.is_some()));
        let mut counts_on_others = false;
        loop {
            budget.spend(2)?;
            match (progress, steps.get(length)) {
                (Progress::Reached, _) => return Ok(Some(Success { length, counts_on_others })),
                (Progress::Going(at), Some(act)) if self.view.may_happen(&at.facts, *act) => {
                    counts_on_others |= self.is_favour(&at, *act);
                    (progress, length) = (self.advance(&at, *act), length + 1);
                }
                _ => return Ok(None),
            }
        }
    }

    /// Whether it is another character's act that the explained step made possible but did not
    /// prompt.
    fn is_favour(&self, at: &Position, id: ActId) -> bool {
        let act = self.view.task.act(id);
        at.without.as_ref().is_some_and(|without| !act.precondition.holds(without))
            && !act.agents.is_empty()
            && self.owner().is_some_and(|owner| !act.agents.contains(&owner))
            && !self.is_prompted(at, id)
    }

    /// Drops each step, with the later ones that then cannot happen, if `accepts` takes the rest.
    pub fn drop_needless(
        &self,
        mut steps: Vec<ActId>,
        budget: &mut Budget,
        mut accepts: impl FnMut(&[ActId], &mut Budget) -> Result<bool, Halt>,
    ) -> Result<Vec<ActId>, Halt> {
        let task = self.view.task;
        let mut index = usize::from(self.first.is_some());
        while index < steps.len() {
            budget.spend(steps.len())?;
            let (mut fewer, mut facts) = (Vec::new(), self.start.clone());
            for (_, act) in steps.iter().enumerate().filter(|(at, _)| *at != index) {
                if self.view.may_happen(&facts, *act) {
                    facts = task.act(*act).apply(&facts);
                    fewer.push(*act);
                }
            }
            match self.follow(&fewer, budget)? {
                Some(Success { length, .. }) if accepts(&fewer[..length], budget)? => {
                    steps = fewer[..length].to_vec();
                }
                _ => index += 1,
            }
        }
        Ok(steps)
    }
}
