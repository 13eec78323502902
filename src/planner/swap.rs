//! Changing the library under running agents.
//!
//! A goal keeps its behavior if the new library has that behavior or its successor, and a step
//! keeps its progress if it is still there. Whatever is dropped is decided again by the next tick,
//! and an action that is wanted again goes on.

use std::sync::Arc;

use super::{
    Planner, Status,
    assignments::{ActorAssignments, JobLink},
    compiled::{CompiledBehavior, CompiledLibrary},
    group::GroupMembers,
    tree::{Attempt, GoalNode, Phase, StepRun, Work},
};
use crate::{
    game::Error,
    library::{Library, Step},
};

struct LibrarySwap<'a> {
    old: &'a CompiledLibrary,
    new: &'a CompiledLibrary,
    assignments: &'a mut ActorAssignments,
}

impl Planner {
    /// An agent that had failed tries again. A library that lacks some agent's goal is refused, and
    /// changes nothing.
    pub fn set_library(&mut self, library: Arc<Library>) -> Result<(), Error> {
        let (was, is) = (&self.library().game.name, &library.game.name);
        if was != is {
            return Err(Error::new(format!(
                "this library plays {is}, and the game that is running is {was}"
            )));
        }
        for agent in &self.agents {
            library.game.conform_goal(&agent.root.goal)?;
        }
        let new = CompiledLibrary::new(library);
        if new.has_controls && !self.library.has_controls {
            let super::SharedState { assignments, motor, .. } = &mut self.shared;
            for doing in assignments.all_wanted() {
                motor.note_external(&doing.actor, doing.action.clone());
            }
        }
        let mut swap = LibrarySwap {
            old: &self.library,
            new: &new,
            assignments: &mut self.shared.assignments,
        };
        for agent in &mut self.agents {
            if agent.root.status == Status::Failed {
                agent.root = GoalNode::new(&new, agent.root.goal.clone(), None);
            }
            swap.goal(&mut agent.root);
            agent.forced = agent.forced.filter(|forced| {
                new.behaviors.iter().any(|behavior| behavior.source.id == *forced)
            });
        }
        self.library = Arc::new(new);
        self.idle.invalidate();
        Ok(())
    }
}

impl LibrarySwap<'_> {
    fn goal(&mut self, node: &mut GoalNode) {
        // A behavior that failed gets another try if it has changed.
        let unchanged = |old: &usize| {
            self.successor(*old)
                .filter(|new| self.new.behaviors[*new].source == self.old.behaviors[*old].source)
        };
        node.tried = node.tried.iter().filter_map(unchanged).collect();
        // The goal's parameters may have been renamed.
        let named = node.params.split_off(node.goal.args.len().min(node.params.len()));
        node.params = [GoalNode::new(self.new, node.goal.clone(), None).params, named].concat();
        let Some(attempt) = node.attempt.take() else { return };
        match self.successor(attempt.behavior_index) {
            Some(index) => node.attempt = Some(self.attempt(attempt, index)),
            None => {
                for run in &attempt.steps {
                    self.drop_jobs(run);
                }
                node.lead = None;
            }
        }
    }

    /// The same behavior, or else the one that has its cases, or else the one that took over as its
    /// goal's only way.
    fn successor(&self, old: usize) -> Option<usize> {
        let was = &self.old.behaviors[old].source;
        let candidates = self.new.behaviors_for(&was.goal);
        let find = |test: &dyn Fn(&CompiledBehavior) -> bool| {
            candidates.iter().copied().find(|index| test(&self.new.behaviors[*index]))
        };
        find(&|behavior| behavior.source.id == was.id)
            .or_else(|| {
                find(&|behavior| behavior.source.cases.iter().any(|case| was.cases.contains(case)))
            })
            .or_else(|| {
                find(&|_| candidates.len() == 1 && self.old.behaviors_for(&was.goal).len() == 1)
            })
    }

    fn attempt(&mut self, attempt: Attempt, index: usize) -> Attempt {
        let (old, behavior) =
            (&self.old.behaviors[attempt.behavior_index].source, &self.new.behaviors[index]);
        let mut left: Vec<(&Step, StepRun)> = old.steps.iter().zip(attempt.steps).collect();
        let (mut steps, mut members) = (Vec::new(), GroupMembers::default());
        for (index, step) in behavior.source.steps.iter().enumerate() {
            let is_renamed =
                |was: &Step| behavior.source.step(was.id).is_none() && does_the_same(was, step);
            let same = left.iter().position(|(was, _)| was.id == step.id && was.task == step.task);
            let mut same = same
                .or_else(|| left.iter().position(|(was, _)| is_renamed(was)))
                .map(|it| left.remove(it));
            let old_index =
                same.as_ref().and_then(|(was, _)| old.steps.iter().position(|it| it.id == was.id));
            if let Some(old_index) = old_index.filter(|_| step.group.is_some()) {
                members.inherit(index, &attempt.members, old_index);
            }
            if let Some((_, run)) = same.as_ref().filter(|_| step.group.is_some()) {
                // Those who were at the rule before it asked for a group are not called back.
                members.admit(index, run);
            }
            // An action's owner is recorded on its channel, so it begins again if that has changed.
            let input = |behavior: &CompiledBehavior, index: usize| {
                (behavior.channels[index], behavior.continuous[index])
            };
            let has_moved = old_index.is_some_and(|it| {
                input(&self.old.behaviors[attempt.behavior_index], it) != input(behavior, index)
            });
            if let Some((_, run)) = same.take_if(|(_, run)| has_moved && !run.jobs.is_empty()) {
                self.drop_jobs(&run);
            }
            steps.push(
                same.map_or_else(StepRun::default, |(was, run)| {
                    self.step(was, behavior, index, run)
                }),
            );
        }
        for (_, run) in &left {
            self.drop_jobs(run);
        }
        skip_what_is_past(behavior, &mut steps);
        let situation = attempt.situation.map(|kept| Box::new((behavior.source.id, kept.1)));
        Attempt {
            behavior_index: index,
            steps: steps.into(),
            situation,
            failures_in_a_row: 0,
            stalled: 0,
            members,
            stall: None,
            ..attempt
        }
    }

    fn step(
        &mut self,
        was: &Step,
        behavior: &CompiledBehavior,
        index: usize,
        mut run: StepRun,
    ) -> StepRun {
        let step = &behavior.source.steps[index];
        let is_same_work = does_the_same(was, step);
        let is_same_time =
            (&was.guard, &was.unless, was.repeats(), was.waits, was.otherwise, &was.after)
                == (
                    &step.guard,
                    &step.unless,
                    step.repeats(),
                    step.waits,
                    step.otherwise,
                    &step.after,
                );
        run.jobs.retain_mut(|job| {
            // A procedure that is half done is seen through, though it might not be begun now.
            let stays =
                (is_same_work && is_same_time) || job.node().is_some_and(GoalNode::has_progress);
            if !stays {
                self.assignments.dismiss(job.ticket, true);
                return false;
            }
            self.assignments.relink(JobLink::of(behavior, index, job));
            if let Work::Goal(child) = &mut job.work {
                self.goal(child);
            }
            true
        });
        if !(is_same_work && is_same_time) && (run.phase != Phase::Done || step.repeats()) {
            run.phase = Phase::Pending;
        }
        run
    }

    fn drop_jobs(&mut self, run: &StepRun) {
        for job in &run.jobs {
            self.assignments.dismiss(job.ticket, true);
        }
    }
}

fn does_the_same(a: &Step, b: &Step) -> bool {
    let descriptions =
        |step: &Step| step.args.iter().map(|arg| arg.description.clone()).collect::<Vec<_>>();
    a.task == b.task && a.longest == b.longest && a.by == b.by && descriptions(a) == descriptions(b)
}

/// A step that is new, or has changed, has missed its turn if one that follows it is done or under
/// way.
fn skip_what_is_past(behavior: &CompiledBehavior, steps: &mut [StepRun]) {
    let has_begun =
        |index: &usize| steps[*index].phase == Phase::Done || !steps[*index].jobs.is_empty();
    let mut earlier: Vec<usize> =
        (0..steps.len()).filter(has_begun).flat_map(|it| behavior.after[it].clone()).collect();
    while let Some(index) = earlier.pop() {
        let run = &mut steps[index];
        if run.phase == Phase::Pending
            && run.jobs.is_empty()
            && !behavior.source.steps[index].repeats()
        {
            run.phase = Phase::Skipped;
            earlier.extend(&behavior.after[index]);
        }
    }
}
