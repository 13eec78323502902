//! Why the steps that an actor could do are not starting.

use super::{
    CheckKind, Obstacle, Parameter, Status, Unstarted,
    act::Turn,
    adapt::{Arguments, Hindrance},
    crew::Link,
    tree::{Attempt, Node, Phase},
    urges,
    world::World,
};
use crate::{
    game::{Call, Entity},
    library::{Performer, Task},
};

/// How many subgoals deep a step is tried out, to find what keeps it from starting.
const MOST_TRIAL_DEPTH: usize = 4;

impl<'a> World<'a> {
    /// The steps of a live goal and of those beneath it.
    pub fn unstarted(&mut self, link: Link, node: &Node, actor: &'a Entity) -> Vec<Unstarted> {
        self.unstarted_within(link, node, actor, MOST_TRIAL_DEPTH)
    }

    fn unstarted_within(
        &mut self,
        link: Link,
        node: &Node,
        actor: &'a Entity,
        trials: usize,
    ) -> Vec<Unstarted> {
        let Some(attempt) = &node.attempt else { return Vec::new() };
        let (play, mut found) = (&self.playbook.plays[attempt.play], Vec::new());
        self.path.push(link);
        self.goals.push((node.goal.clone(), node.actor.clone()));
        for (place, (step, run)) in play.behavior.steps.iter().zip(&attempt.steps).enumerate() {
            let own =
                run.jobs.iter().find(|job| job.actor.as_ref().is_none_or(|id| *id == actor.id));
            match own
                .filter(|job| job.actor.is_none() || self.shared.crew.holds(&actor.id, job.ticket))
            {
                Some(job) => found.extend(job.node().map_or(Vec::new(), |it| {
                    self.unstarted_within(Link::of(play, place, job), it, actor, trials)
                })),
                None if self.could_do(node, &step.by, actor) => {
                    found.push(self.examine(
                        node,
                        attempt,
                        Turn { play, place, step },
                        actor,
                        trials,
                    ));
                }
                None => {}
            }
        }
        self.goals.pop();
        self.path.pop();
        found
    }

    fn could_do(&self, node: &Node, by: &Performer, actor: &Entity) -> bool {
        match by {
            Performer::Anyone | Performer::Team => true,
            Performer::Kinds(kinds) => kinds.contains(&actor.kind),
            Performer::Described(description) => {
                let context = self.own_context(node);
                context
                    .entity(&context.eval(description))
                    .is_some_and(|described| described.id == actor.id)
            }
        }
    }

    fn examine(
        &mut self,
        node: &Node,
        attempt: &Attempt,
        turn: Turn<'a>,
        actor: &'a Entity,
        trials: usize,
    ) -> Unstarted {
        let (library, step) = (&*self.playbook.library, turn.step);
        let performer = (step.by != Performer::Team).then_some(actor);
        let sight = self.present(node, performer);
        let (context, params) =
            (sight.context(library), step.task.params(self.game).unwrap_or_default());
        // As many of the arguments as can be found.
        let mut args = Arguments::new();
        self.find_arguments(&context, turn, performer, &mut args);
        let (checks, lesson) =
            (sight.checks(library, step, &args), sight.lesson(library, step, &node.goal));
        let fails =
            |kind: CheckKind| checks.iter().any(|check| check.kind == kind && !check.passed);
        let link = Link::to(turn.play, turn.place, 0, performer.is_some());
        let mut within = Vec::new();
        let obstacle = self.out_of_turn(node, attempt, turn, actor).unwrap_or_else(|| {
            match self.adapt(node, turn, performer, 0) {
                Err(Hindrance::Unwanted) => Obstacle::Guard,
                Err(Hindrance::Lacking) => Obstacle::NothingFits(
                    params.get(args.len()).map(|param| param.name.clone()).unwrap_or_default(),
                ),
                Err(Hindrance::Needless) => Obstacle::Needless,
                Err(Hindrance::Hindered) if fails(CheckKind::Allowed) => Obstacle::NotAllowed,
                Err(Hindrance::Hindered) if fails(CheckKind::Affordable) => Obstacle::CannotPay,
                Err(Hindrance::Hindered) => Obstacle::FailedLately,
                Ok(_) if performer.is_some() && !self.can_take(actor, link) => Obstacle::Busy,
                Ok(_) if let Some(gathering) = self.gathering(node, attempt, turn, actor) => {
                    gathering
                }
                Ok(_) if step.chance.is_some() => Obstacle::Chance,
                Ok(adapted) if matches!(step.task, Task::Goal(_)) => {
                    let obstacle;
                    (obstacle, within) =
                        self.try_out(node, link, adapted.into_call(), actor, trials);
                    obstacle
                }
                Ok(_) => Obstacle::Ready,
            }
        });
        Unstarted {
            goal: Call::clone(&node.goal),
            behavior: turn.play.behavior.id,
            step: step.id,
            statement: urges::statement(step),
            obstacle,
            parameters: Parameter::all(library, step, &args, lesson.as_ref()),
            checks,
            lesson,
            within,
        }
    }

    fn gathering(
        &mut self,
        node: &Node,
        attempt: &Attempt,
        turn: Turn<'a>,
        actor: &Entity,
    ) -> Option<Obstacle> {
        let size = turn.step.group.filter(|_| !attempt.members.has(turn.place, Some(actor)))?;
        let ready = self.ready_newcomers(node, attempt, turn);
        (ready < size as usize).then_some(Obstacle::Gathering { size, ready })
    }

    /// What stands in a step's way whatever the state is.
    fn out_of_turn(
        &self,
        node: &Node,
        attempt: &Attempt,
        turn: Turn<'a>,
        actor: &Entity,
    ) -> Option<Obstacle> {
        let (run, play) = (&attempt.steps[turn.place], turn.play);
        let awaited = play.after[turn.place]
            .iter()
            .filter(|earlier| !attempt.lets_pass(play, **earlier, node));
        let awaited: Vec<_> = awaited.map(|earlier| play.behavior.steps[*earlier].id).collect();
        let holder =
            run.jobs.first().and_then(|job| job.actor.as_ref()).filter(|_| !turn.step.repeat);
        let lead = node
            .lead
            .as_ref()
            .filter(|lead| turn.step.by != Performer::Team && self.actor(lead).is_some());
        match run.phase {
            Phase::Done => Some(Obstacle::Done),
            Phase::Skipped => Some(Obstacle::Skipped),
            Phase::Replaced => Some(Obstacle::Replaced),
            _ if !awaited.is_empty() => Some(Obstacle::Follows(awaited)),
            _ => holder
                .or(lead)
                .filter(|other| **other != actor.id)
                .map(|other| Obstacle::GivenTo(other.clone())),
        }
    }

    /// Begins a subgoal, sees what comes of it, and takes that back.
    fn try_out(
        &mut self,
        parent: &Node,
        link: Link,
        goal: Call,
        actor: &'a Entity,
        trials: usize,
    ) -> (Obstacle, Vec<Unstarted>) {
        let before = (self.shared.clone(), self.spent.clone());
        let link = Link { ticket: self.shared.ticket(), ..link };
        let mut child = Node::new(
            self.playbook,
            goal,
            link.solo.then(|| actor.id.clone()).or(parent.actor.clone()),
        );
        self.within(link, &mut child, Self::run);
        let outcome = if child.is_busy() && child.status == Status::Running {
            (Obstacle::Ready, Vec::new())
        } else if child.attempt.is_none() && child.tried.is_empty() {
            (Obstacle::NoBehavior, Vec::new())
        } else {
            let within = trials
                .checked_sub(1)
                .map(|trials| self.unstarted_within(link, &child, actor, trials));
            (Obstacle::NothingToDo, within.unwrap_or_default())
        };
        (*self.shared, *self.spent) = before;
        outcome
    }
}
