//! Changing the library under running agents.
//!
//! A goal keeps its behavior if the new library has that behavior or its heir, and a step keeps its progress if it is
//! still there. Whatever is dropped is decided again by the next tick, and an action that is wanted again goes on.

use std::sync::Arc;

use super::{
    Planner, Status,
    crew::{Crew, Link},
    group::Members,
    playbook::{Play, Playbook},
    tree::{Attempt, Node, Phase, StepRun, Work},
};
use crate::{
    game::Error,
    library::{Library, Step},
};

struct Swap<'a> {
    old: &'a Playbook,
    new: &'a Playbook,
    crew: &'a mut Crew,
}

impl Planner {
    /// An agent that had failed tries again. A library that lacks some agent's goal is refused, and changes nothing.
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
        let new = Playbook::new(library);
        if new.has_controls && !self.playbook.has_controls {
            let super::Shared { crew, motor, .. } = &mut self.shared;
            for doing in crew.all_wanted() {
                motor.witness(&doing.actor, doing.action.clone());
            }
        }
        let mut swap = Swap { old: &self.playbook, new: &new, crew: &mut self.shared.crew };
        for agent in &mut self.agents {
            if agent.root.status == Status::Failed {
                agent.root = Node::new(&new, agent.root.goal.clone(), None);
            }
            swap.goal(&mut agent.root);
            agent.forced = agent
                .forced
                .filter(|forced| new.plays.iter().any(|play| play.behavior.id == *forced));
        }
        self.playbook = Arc::new(new);
        self.rest.end();
        Ok(())
    }
}

impl Swap<'_> {
    fn goal(&mut self, node: &mut Node) {
        // A behavior that failed gets another try if it has changed.
        let unchanged = |old: &usize| {
            self.heir(*old)
                .filter(|new| self.new.plays[*new].behavior == self.old.plays[*old].behavior)
        };
        node.tried = node.tried.iter().filter_map(unchanged).collect();
        // The goal's parameters may have been renamed.
        let named = node.params.split_off(node.goal.args.len().min(node.params.len()));
        node.params = [Node::new(self.new, node.goal.clone(), None).params, named].concat();
        let Some(attempt) = node.attempt.take() else { return };
        match self.heir(attempt.play) {
            Some(play) => node.attempt = Some(self.attempt(attempt, play)),
            None => {
                for run in &attempt.steps {
                    self.drop_jobs(run);
                }
                node.lead = None;
            }
        }
    }

    /// The same behavior, or else the one that has its cases, or else the one that took over as its goal's only way.
    fn heir(&self, old: usize) -> Option<usize> {
        let was = &self.old.plays[old].behavior;
        let ways = self.new.ways_to(&was.goal);
        let find = |test: &dyn Fn(&Play) -> bool| {
            ways.iter().copied().find(|place| test(&self.new.plays[*place]))
        };
        find(&|play| play.behavior.id == was.id)
            .or_else(|| {
                find(&|play| play.behavior.cases.iter().any(|case| was.cases.contains(case)))
            })
            .or_else(|| find(&|_| ways.len() == 1 && self.old.ways_to(&was.goal).len() == 1))
    }

    fn attempt(&mut self, attempt: Attempt, place: usize) -> Attempt {
        let (old, play) = (&self.old.plays[attempt.play].behavior, &self.new.plays[place]);
        let mut left: Vec<(&Step, StepRun)> = old.steps.iter().zip(attempt.steps).collect();
        let (mut steps, mut members) = (Vec::new(), Members::default());
        for (place, step) in play.behavior.steps.iter().enumerate() {
            let is_renamed =
                |was: &Step| play.behavior.step(was.id).is_none() && does_the_same(was, step);
            let same = left.iter().position(|(was, _)| was.id == step.id && was.task == step.task);
            let mut same = same
                .or_else(|| left.iter().position(|(was, _)| is_renamed(was)))
                .map(|it| left.remove(it));
            let old_place =
                same.as_ref().and_then(|(was, _)| old.steps.iter().position(|it| it.id == was.id));
            if let Some(old_place) = old_place.filter(|_| step.group.is_some()) {
                members.inherit(place, &attempt.members, old_place);
            }
            if let Some((_, run)) = same.as_ref().filter(|_| step.group.is_some()) {
                // Those who were at the rule before it asked for a group are not called back.
                members.admit(place, run);
            }
            // An action's duty is kept with its channel, so it begins again if that has changed.
            let input = |play: &Play, place: usize| (play.channels[place], play.continuous[place]);
            let has_moved = old_place
                .is_some_and(|it| input(&self.old.plays[attempt.play], it) != input(play, place));
            if let Some((_, run)) = same.take_if(|(_, run)| has_moved && !run.jobs.is_empty()) {
                self.drop_jobs(&run);
            }
            steps.push(
                same.map_or_else(StepRun::default, |(was, run)| self.step(was, play, place, run)),
            );
        }
        for (_, run) in &left {
            self.drop_jobs(run);
        }
        skip_what_is_past(play, &mut steps);
        let situation = attempt.situation.map(|kept| Box::new((play.behavior.id, kept.1)));
        Attempt {
            play: place,
            steps,
            situation,
            setbacks: 0,
            stalled: 0,
            members,
            stall: None,
            ..attempt
        }
    }

    fn step(&mut self, was: &Step, play: &Play, place: usize, mut run: StepRun) -> StepRun {
        let step = &play.behavior.steps[place];
        let is_same_work = does_the_same(was, step);
        let is_same_time =
            (&was.guard, &was.unless, was.repeat, was.waits, was.otherwise, &was.after)
                == (
                    &step.guard,
                    &step.unless,
                    step.repeat,
                    step.waits,
                    step.otherwise,
                    &step.after,
                );
        run.jobs.retain_mut(|job| {
            // A procedure that is half done is seen through, though it might not be begun now.
            let stays =
                (is_same_work && is_same_time) || job.node().is_some_and(Node::has_progress);
            if !stays {
                self.crew.dismiss(job.ticket, true);
                return false;
            }
            self.crew.relink(Link::of(play, place, job));
            if let Work::Goal(child) = &mut job.work {
                self.goal(child);
            }
            true
        });
        if !(is_same_work && is_same_time) && (run.phase != Phase::Done || step.repeat) {
            run.phase = Phase::Pending;
        }
        run
    }

    fn drop_jobs(&mut self, run: &StepRun) {
        for job in &run.jobs {
            self.crew.dismiss(job.ticket, true);
        }
    }
}

fn does_the_same(a: &Step, b: &Step) -> bool {
    let descriptions =
        |step: &Step| step.args.iter().map(|arg| arg.description.clone()).collect::<Vec<_>>();
    a.task == b.task && a.longest == b.longest && a.by == b.by && descriptions(a) == descriptions(b)
}

/// A step that is new, or has changed, has missed its turn if one that follows it is done or under way.
fn skip_what_is_past(play: &Play, steps: &mut [StepRun]) {
    let has_begun =
        |place: &usize| steps[*place].phase == Phase::Done || !steps[*place].jobs.is_empty();
    let mut earlier: Vec<usize> =
        (0..steps.len()).filter(has_begun).flat_map(|it| play.after[it].clone()).collect();
    while let Some(place) = earlier.pop() {
        let run = &mut steps[place];
        if run.phase == Phase::Pending && run.jobs.is_empty() && !play.behavior.steps[place].repeat
        {
            run.phase = Phase::Skipped;
            earlier.extend(&play.after[place]);
        }
    }
}
