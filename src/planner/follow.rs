//! Running beside a recording: at each moment the planner says what it would do, and then goes
//! along with what was done.
//!
//! This is how pins are checked and corrections are understood. Where the recording parts from the
//! planner, the actor is lent to it as in a take-over, so that goals which had got somewhere are
//! taken up again afterwards.

use std::sync::Arc;

use super::{
    Agent, Planner, Status,
    assignments::JobLink,
    compiled::CompiledLibrary,
    tree::{GoalNode, Job, Phase, StepRun, Work},
};
use crate::{
    game::{Action, Call, Context, Doing, Error, Name, Tick, Value, expr::Bound},
    library::Id,
};

/// How many steps of a sequence a recording may have missed.
const MOST_SKIPPED: usize = 40;

/// What the planner wanted of one actor at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct ActorIntent {
    pub actor: Name,
    /// What it was doing as the moment began.
    pub was: Option<Doing>,
    /// What it would be doing after the decision, which may be the same.
    pub wanted: Option<Call>,
    /// The goals that it serves, from the agent's down, and then the team's other live goals.
    pub goals: Vec<LiveGoal>,
}

impl ActorIntent {
    /// Whether the planner would start something.
    pub fn is_eager(&self) -> bool {
        self.wanted.is_some() && self.wanted.as_ref() != self.was.as_ref().map(|was| &was.action)
    }

    pub fn wants(&self, action: &Name) -> bool {
        self.wanted.as_ref().is_some_and(|wanted| wanted.name == *action)
    }
}

/// A live goal.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveGoal {
    pub behavior: Id,
    /// The goal's parameters, then the arguments that its steps have named.
    pub params: Vec<Bound>,
    /// The step that has the actor, and what it became.
    pub step: Option<(Id, Call)>,
    /// That step started at this moment.
    pub fresh: bool,
}

impl Planner {
    /// Takes a recorded moment in place of a tick. There is no intent for an actor that is in the
    /// middle of an action which the planner would not have begun, unless it is [handed
    /// back](Self::hand_back) first.
    pub fn follow(&mut self, tick: &Tick, shown: &[Action]) -> Result<Vec<ActorIntent>, Error> {
        let has_ended = |actor: &Name| tick.ended.iter().any(|ended| ended.actor == *actor);
        for actor in self.taken_over() {
            if has_ended(&actor) || shown.iter().any(|action| action.actor == actor) {
                self.hand_back(&actor);
            }
        }
        for agent in self.agents.iter_mut().filter(|agent| agent.root.status == Status::Failed) {
            agent.root = GoalNode::new(&self.library, agent.root.goal.clone(), None);
        }
        let before: Vec<Doing> =
            self.team().iter().filter(|doing| !has_ended(&doing.actor)).cloned().collect();
        let (last_ticket, library) = (self.shared.tickets, self.library.clone());
        self.idle.invalidate();
        self.tick_trees(tick)?;
        let (game, mut intents) = (&library.source.game, Vec::<ActorIntent>::new());
        for agent in &self.agents {
            for actor in agent
                .actors
                .among(&Context::new(game, &tick.state))
                .into_iter()
                .map(|actor| &actor.id)
            {
                let links = self.shared.assignments.chain(actor);
                if links.first().is_some_and(|it| it.ticket != agent.ticket)
                    || intents.iter().any(|it| it.actor == *actor)
                {
                    continue;
                }
                intents.push(ActorIntent {
                    actor: actor.clone(),
                    was: before.iter().find(|doing| doing.actor == *actor).cloned(),
                    wanted: self.shared.assignments.doing(actor).map(|doing| doing.action.clone()),
                    goals: frames(&library, agent, links.get(1..).unwrap_or_default(), last_ticket),
                });
            }
        }
        for intent in &intents {
            let action = shown.iter().rfind(|action| action.actor == intent.actor);
            self.apply_recorded(intent, action.and_then(|action| game.conform_action(action).ok()));
        }
        self.idle.end_period();
        Ok(intents)
    }

    /// A tick that comes after [following](Self::follow) a recording. What ended there was never
    /// given with the controls, so the trees are told of it directly.
    pub fn tick_after_following(&mut self, tick: &Tick) -> Result<(), Error> {
        if !self.library.has_controls {
            return self.tick(tick).map(drop);
        }
        self.tick_trees(tick)?;
        self.tick(&Tick::new(tick.time, tick.state.clone())).map(drop)
    }

    /// Comes before following a recording that starts in mid-game. Where an actor is at a later
    /// step of a sequence than the planner would begin with, the steps before are taken to be done,
    /// unless the state says that they are not.
    pub fn catch_up(&mut self, tick: &Tick, shown: &[Action]) {
        for action in shown {
            let mut ahead = self.clone();
            for passed in 0..MOST_SKIPPED {
                ahead.idle.invalidate();
                if ahead.tick_trees(tick).is_ok()
                    && ahead
                        .shared
                        .assignments
                        .doing(&action.actor)
                        .is_some_and(|it| it.action.name == action.name)
                {
                    if passed > 0 {
                        // Nothing has been told to the game, so the next decision is made afresh.
                        for doing in ahead.team().to_vec() {
                            ahead.shared.assignments.release(&doing.actor);
                            ahead.shared.assignments.note_external(&doing.actor, None);
                        }
                        ahead.idle.end_period();
                        *self = ahead;
                    }
                    break;
                }
                if ahead.skip_step(&action.actor).is_none() {
                    break;
                }
            }
        }
    }

    /// Counts the actor's step as done, if it runs once and leaves no sign of having run.
    fn skip_step(&mut self, actor: &Name) -> Option<()> {
        let links = self.shared.assignments.chain(actor).to_vec();
        let (node, _) = descend(&mut self.agents, &links)?;
        let (last, attempt) = (links.last()?, node.attempt.as_mut()?);
        let step = &self.library.behaviors[attempt.behavior_index].source.steps[last.step];
        (!step.repeats() && step.unless.is_none()).then(|| {
            (attempt.steps[last.step], attempt.acted) =
                (StepRun { phase: Phase::Done, jobs: Vec::new() }, true);
            self.shared.assignments.dismiss(last.ticket, true);
        })
    }

    fn apply_recorded(&mut self, intent: &ActorIntent, shown: Option<Call>) {
        let ActorIntent { actor, was, wanted, .. } = intent;
        let Some(shown) = shown else {
            // A recording does not show cancellations, so one that the planner wants is assumed to
            // have happened.
            if wanted.is_some() && wanted.as_ref() != was.as_ref().map(|was| &was.action) {
                self.shared.assignments.release(actor);
                self.shared.assignments.note_external(actor, was.clone());
            }
            return;
        };
        if wanted.as_ref() == Some(&shown) {
            return;
        }
        let mut goals = self
            .shared
            .assignments
            .doing(actor)
            .map(|doing| doing.goals.clone())
            .unwrap_or_default();
        if let Some(own) = wanted.as_ref().filter(|own| own.name == shown.name) {
            for (own, other) in own.args.iter().zip(&shown.args).filter(|(own, other)| own != other)
            {
                if self.redirect_goal(actor, own, other).is_some() {
                    for goal in &mut goals {
                        replace(&mut goal.args, own, other);
                    }
                }
            }
        }
        if self.accept_as_step(actor, &shown).is_none() {
            self.shared.assignments.reserve(actor);
            goals.clear();
        }
        self.shared
            .assignments
            .note_external(actor, Some(Doing { actor: actor.clone(), action: shown, goals }));
    }

    /// Makes a procedure that has only just been begun for one entity be about another, so that its
    /// later steps are too.
    fn redirect_goal(&mut self, actor: &Name, own: &Value, other: &Value) -> Option<()> {
        let links = self.shared.assignments.chain(actor).to_vec();
        let (leaf, _) = descend(&mut self.agents, &links)?;
        let is_procedure = !self.library.behaviors[leaf.attempt.as_ref()?.behavior_index]
            .source
            .steps[links.last()?.step]
            .repeats();
        let is_about = |node: &GoalNode| {
            node.params.iter().take(node.goal.args.len()).any(|it| it.entity && it.value == *own)
        };
        let outermost = (2..=links.len()).find(|end| {
            descend(&mut self.agents, &links[..*end]).is_some_and(|it| is_about(it.0))
        })?;
        (is_procedure
            && outermost > 2
            && !descend(&mut self.agents, &links[..outermost])?.0.has_progress())
        .then_some(())?;
        for end in outermost - 1..=links.len() {
            let (node, _) = descend(&mut self.agents, &links[..end])?;
            replace(&mut job_mut(node, &links[end - 1])?.call.args, own, other);
            if end >= outermost {
                replace(&mut Arc::make_mut(&mut node.goal).args, own, other);
                replace(node.params.iter_mut().map(|bound| &mut bound.value), own, other);
            }
        }
        Some(())
    }

    /// Lets an action count as the actor's step, if it differs only in arguments that no goal above
    /// it is about.
    fn accept_as_step(&mut self, actor: &Name, shown: &Call) -> Option<()> {
        let links = self.shared.assignments.chain(actor).to_vec();
        let (last, (node, subjects)) = (links.last()?, descend(&mut self.agents, &links)?);
        let step =
            &self.library.behaviors[node.attempt.as_ref()?.behavior_index].source.steps[last.step];
        let job = job_mut(node, last)?;
        let is_free = job
            .call
            .args
            .iter()
            .zip(&shown.args)
            .all(|(own, it)| own == it || !subjects.contains(own));
        (matches!(job.work, Work::Action) && job.call.name == shown.name && is_free)
            .then(|| job.call = shown.clone())?;
        for (arg, value) in step.args.iter().zip(&shown.args) {
            let named =
                node.params.iter_mut().filter(|bound| Some(&bound.name) == arg.alias.as_ref());
            for bound in named {
                bound.value = value.clone();
            }
        }
        Some(())
    }
}

/// The goal whose step is the last of these links, and the arguments of all the goals down to it.
fn descend<'a>(
    agents: &'a mut [Agent],
    links: &[JobLink],
) -> Option<(&'a mut GoalNode, Vec<Value>)> {
    let first = links.first()?;
    let mut node = &mut agents.iter_mut().find(|agent| agent.ticket == first.ticket)?.root;
    let mut subjects = node.goal.args.clone();
    for link in links.get(1..links.len() - 1)? {
        let Work::Goal(child) = &mut job_mut(node, link)?.work else { return None };
        node = child;
        subjects.extend(node.goal.args.iter().cloned());
    }
    Some((node, subjects))
}

fn replace<'a>(values: impl IntoIterator<Item = &'a mut Value>, old: &Value, new: &Value) {
    for value in values.into_iter().filter(|value| **value == *old) {
        *value = new.clone();
    }
}

fn job_mut<'a>(node: &'a mut GoalNode, link: &JobLink) -> Option<&'a mut Job> {
    node.attempt
        .as_mut()?
        .steps
        .get_mut(link.step)?
        .jobs
        .iter_mut()
        .find(|job| job.ticket == link.ticket)
}

fn frames(
    library: &CompiledLibrary,
    agent: &Agent,
    links: &[JobLink],
    last_ticket: u64,
) -> Vec<LiveGoal> {
    let frame = |node: &GoalNode, job: Option<(usize, &Job)>| {
        let behavior = &library.behaviors[node.attempt.as_ref()?.behavior_index].source;
        Some(LiveGoal {
            behavior: behavior.id,
            params: node.params.clone(),
            step: job.map(|(index, job)| (behavior.steps[index].id, job.call.clone())),
            fresh: job.is_some_and(|(_, job)| job.ticket > last_ticket),
        })
    };
    let served: Vec<_> = agent.root.along(links).collect();
    let mut frames: Vec<LiveGoal> =
        served.iter().filter_map(|(node, index, job)| frame(node, Some((*index, job)))).collect();
    let mut open: Vec<&GoalNode> =
        [&agent.root].into_iter().chain(served.last().and_then(|(.., job)| job.node())).collect();
    while let Some(node) = open.pop() {
        if !served.iter().any(|(own, ..)| std::ptr::eq(*own, node)) {
            frames.extend(frame(node, None));
        }
        open.extend(node.jobs().filter(|job| job.actor.is_none()).filter_map(Job::node));
    }
    frames
}
