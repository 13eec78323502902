//! Follows steps toward a goal. For a reason, it also follows them as they would go without the
//! step that is to be explained, where each step that has become impossible is skipped. The step
//! makes a difference if the goal is then not met. So a walk there and back explains nothing.

use super::motives::MotiveView;
use crate::story::{ActId, Budget, Condition, Facts, Halt, Intention, Literal, pddl::ObjectId};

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
    /// Whether that step undoes another goal of its agent.
    is_sacrifice: bool,
}

impl<'a> Pursuit<'a> {
    pub fn of_ending(view: MotiveView<'a>, goal: &'a Condition, start: &Facts) -> Self {
        Self { view, goal, intention: None, start: start.clone(), first: None, is_sacrifice: false }
    }

    pub fn of_intention(
        view: MotiveView<'a>,
        intention: usize,
        start: &Facts,
        first: Option<ActId>,
    ) -> Self {
        let Intention { agent, goal, .. } = &view.task.intentions[intention];
        let is_sacrifice = first.is_some_and(|first| {
            let after = view.task.act(first).apply(start);
            let mut own = view.task.intentions.iter().filter(|it| it.agent == *agent);
            own.any(|it| it.is_open(&after) && it.goal.holds(start))
        });
        Self { view, goal, intention: Some(intention), start: start.clone(), first, is_sacrifice }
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
        // Nobody harms themselves in the hope that someone else will make use of it.
        if self.is_sacrifice && self.is_favour(from, id) {
            return Progress::Failed;
        }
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

    /// Drops each step if `accepts` takes the rest. The later ones that then cannot happen are
    /// dropped too, or else put off until they can.
    pub fn drop_needless(
        &self,
        mut steps: Vec<ActId>,
        budget: &mut Budget,
        mut accepts: impl FnMut(&[ActId], &mut Budget) -> Result<bool, Halt>,
    ) -> Result<Vec<ActId>, Halt> {
        let mut index = usize::from(self.first.is_some());
        'steps: while index < steps.len() {
            for puts_off in [false, true] {
                budget.spend(steps.len())?;
                let fewer =
                    self.possible([&steps[..index], &steps[index + 1..]].concat(), puts_off);
                if let Some(Success { length, .. }) = self.follow(&fewer, budget)?
                    && accepts(&fewer[..length], budget)?
                {
                    steps = fewer[..length].to_vec();
                    continue 'steps;
                }
            }
            index += 1;
        }
        Ok(steps)
    }

    /// Those of the steps that may happen in their turn, or with `puts_off` at any later time.
    fn possible(&self, mut left: Vec<ActId>, puts_off: bool) -> Vec<ActId> {
        let (mut steps, mut facts) = (Vec::new(), self.start.clone());
        while let Some(next) = left.iter().position(|act| self.view.may_happen(&facts, *act)) {
            let act = left.remove(next);
            left.drain(..if puts_off { 0 } else { next });
            facts = self.view.task.act(act).apply(&facts);
            steps.push(act);
        }
        steps
    }
}
