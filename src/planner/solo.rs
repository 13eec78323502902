//! One goal pursued by one actor, in little memory, so that it can be set aside and taken up again.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    Agent, Decision, Fallback, Planner, Status,
    crew::Post,
    motor::Motor,
    playbook::Playbook,
    saved,
    shunned::Shunned,
    tree::{Node, Phase, Work},
    world::World,
};
use crate::{
    game::{Call, Context, Ended, Entity, Error, Expr, History, Name, Tick},
    library::Library,
};

/// What any number of pursuits share: the library and the draws. It is a planner that keeps no agent of its own.
#[derive(Clone, Debug)]
pub struct Coach(Planner);

#[derive(Clone, Debug)]
pub struct Pursuit {
    root: Node,
    post: Post,
    shunned: Shunned,
    vigil: Vigil,
}

/// The inputs of one actor that is played with keys, channels or skills. It outlasts the actor's pursuits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct SoloMotor(Motor);

impl SoloMotor {
    /// For an actor that the game has doing this.
    pub fn new(actor: &Name, told: Option<Call>) -> Self {
        let mut motor = Motor::default();
        if let Some(call) = told {
            motor.witness(actor, call);
        }
        Self(motor)
    }
}

/// What, beside the end of its action, a pursuit has to be thought about for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
enum Vigil {
    /// A pause that ends, or a goal that is met by the way.
    For {
        until: Option<f64>,
        goals: bool,
    },
    Anything,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct SavedPursuit {
    root: Node,
    goals: Vec<Node>,
    post: Post,
    shunned: Shunned,
    vigil: Vigil,
}

/// Every pursuit's place in the chains of duty. The coach gives out tickets from 1.
const ROOT: u64 = 0;

impl Coach {
    pub fn new(library: Arc<Library>, seed: u64) -> Self {
        Self(Planner::new(library, seed))
    }

    pub fn library(&self) -> &Arc<Library> {
        self.0.library()
    }

    pub fn luck(&mut self) -> u64 {
        self.0.shared.random.random()
    }

    pub fn begin(&self, goal: Call) -> Pursuit {
        let root = Node::new(&self.0.playbook, goal, None);
        Pursuit { root, post: Post::default(), shunned: Shunned::default(), vigil: Vigil::Anything }
    }

    /// Whether thinking could change anything. `context` is the actor's.
    #[inline]
    pub fn stirs(pursuit: &Pursuit, context: &Context<'_>) -> bool {
        match pursuit.vigil {
            Vigil::Anything => true,
            Vigil::For { until, goals } => {
                until.is_some_and(|until| context.now >= until)
                    || (goals && is_met_somewhere(&pursuit.root, context))
            }
        }
    }

    /// Brings a pursuit up to date with what its actor knows.
    pub fn think(
        &mut self,
        pursuit: &mut Pursuit,
        actor: &Entity,
        seen: &Tick,
        now: f64,
        past: Option<&mut History>,
    ) {
        let Planner { playbook, shared, .. } = &mut self.0;
        let mut past = past;
        if let Some(past) = &mut past {
            std::mem::swap(&mut shared.history, past);
        }
        shared.crew.seat(&actor.id, std::mem::take(&mut pursuit.post));
        let (actors, mut spent) = ([actor], Vec::new());
        let mut world =
            World::new(playbook, seen, &actors, shared, &mut pursuit.shunned, &mut spent);
        world.now = now;
        world.think(&mut pursuit.root, ROOT, None);
        pursuit.post = shared.crew.unseat();
        if let Some(past) = &mut past {
            std::mem::swap(&mut shared.history, past);
        }
        pursuit.vigil = Vigil::For { until: None, goals: false };
        survey(&mut pursuit.root, playbook, &mut pursuit.vigil);
        if !pursuit.shunned.is_empty() || !pursuit.root.is_busy() {
            pursuit.vigil = Vigil::Anything;
        }
    }

    /// Whether behaviors or skills go by velocities, for which each tick's state is to be remembered.
    pub fn uses_velocity(&self) -> bool {
        self.0.playbook.uses_velocity
    }

    /// Remembers the state for those who have no history of their own.
    pub fn see(&mut self, tick: &Tick) {
        if self.uses_velocity() {
            self.0.shared.history.saw_lately(tick.time, &tick.state);
        }
    }

    /// Whether what a pursuit wants cannot go to the game as it is.
    #[inline]
    pub fn needs_motor(&self, pursuit: &Pursuit) -> bool {
        let playbook = &self.0.playbook;
        let is_special = |call: &Call| {
            playbook
                .action(&call.name)
                .is_some_and(|it| it.is_key() || it.channel.is_some() || it.skill.is_some())
        };
        playbook.has_controls && pursuit.actions().any(is_special)
    }

    /// Takes in what the game ended, and gives what has ended for the pursuit.
    pub fn observe(
        &self,
        motor: &mut SoloMotor,
        context: &Context<'_>,
        ended: &[Ended],
    ) -> Vec<Ended> {
        let history = context.history.or(Some(&self.0.shared.history));
        motor.0.observe(&self.0.playbook, &Context { history, ..*context }, ended)
    }

    /// What the game is to be told, for the actor to do what its pursuit wants, or nothing.
    pub fn drive(
        &self,
        motor: &mut SoloMotor,
        context: &Context<'_>,
        actor: &Name,
        pursuit: Option<&Pursuit>,
    ) -> Decision {
        let history = context.history.or(Some(&self.0.shared.history));
        let wanted = pursuit.into_iter().flat_map(Pursuit::actions).map(|call| (actor, call));
        motor.0.decide(&self.0.playbook, &Context { history, ..*context }, wanted)
    }

    /// The steps that were forced since the last call.
    pub fn take_fallbacks(&mut self) -> Vec<Fallback> {
        std::mem::take(&mut self.0.shared.fallbacks)
    }

    /// Takes a pursuit up again. Its pauses go on from where they were, and a step is done again if the one after it
    /// was cut short and what it achieved no longer holds.
    pub fn resume(&self, pursuit: &mut Pursuit, away: f64, context: &Context<'_>) {
        pursuit.vigil = Vigil::Anything;
        if let Some(ticket) = take_up(&mut pursuit.root, &self.0.playbook, away, context) {
            pursuit.post.withdraw(ticket);
        }
    }

    /// A planner whose one agent, named after the actor, is this pursuit: for all that a planner can explain.
    pub fn planner_of(&self, pursuit: &Pursuit, actor: &Name) -> Planner {
        let mut planner = self.0.clone();
        planner.shared.crew.seat(actor, pursuit.post.clone());
        planner.agents.push(Agent {
            name: actor.to_string(),
            ticket: ROOT,
            actors: super::Actors::These(vec![actor.clone()]),
            root: pursuit.root.clone(),
            shunned: pursuit.shunned.clone(),
            forced: None,
            last_actors: None,
        });
        planner
    }

    pub fn save(&self) -> String {
        self.0.save()
    }

    pub fn restore(&mut self, saved: &str) -> Result<(), Error> {
        self.0.restore(saved)
    }

    /// `None` if it does not fit the library.
    pub fn revive(&self, saved: SavedPursuit) -> Option<Pursuit> {
        let SavedPursuit { mut root, mut goals, post, shunned, vigil } = saved;
        saved::nest(&mut root, &mut goals, &self.0.playbook, 0)?;
        Some(Pursuit { root, post, shunned, vigil })
    }
}

impl Pursuit {
    pub fn goal(&self) -> &Call {
        &self.root.goal
    }

    pub fn status(&self) -> Status {
        self.root.status
    }

    /// What its actor is to be doing.
    pub fn action(&self) -> Option<&Call> {
        self.actions().next()
    }

    /// The same on all channels.
    fn actions(&self) -> impl Iterator<Item = &Call> {
        [&self.post].into_iter().chain(&self.post.channels).filter_map(|post| post.action.as_ref())
    }

    /// Notes that the motor has passed its actions on, so that a key which is pressed once can be let go.
    pub fn note_told(&mut self) {
        self.post.told = true;
        for post in &mut self.post.channels {
            post.told = true;
        }
    }

    /// Ends the action that the motor names, and returns it.
    pub fn end_named(&mut self, ended: &Ended) -> Option<Call> {
        let end = |post: &mut Post| {
            let action = post.action.take_if(|call| ended.only.as_ref() == Some(&call.name))?;
            post.ended = Some(ended.ok);
            Some(action)
        };
        self.vigil = Vigil::Anything;
        end(&mut self.post).or_else(|| self.post.channels.iter_mut().find_map(end))
    }

    pub fn end_action(&mut self, ok: bool) {
        (self.post.action, self.post.ended, self.vigil) = (None, Some(ok), Vigil::Anything);
    }

    /// An action or a pause is under way.
    pub fn is_busy(&self) -> bool {
        self.root.is_busy()
    }

    /// It has nothing to do, and its next step's descriptions pick out nothing.
    pub fn lacks_something(&self) -> bool {
        let mut steps = self.root.attempt.iter().flat_map(|attempt| &attempt.steps);
        !self.is_busy() && steps.any(|run| run.phase == Phase::Lacking)
    }

    /// The time until which only the end of its action can stir it; `None` if the state can.
    pub fn sleeps_until(&self) -> Option<f64> {
        match self.vigil {
            Vigil::For { until, goals: false } => Some(until.unwrap_or(f64::MAX)),
            _ => None,
        }
    }

    pub fn saved(&self) -> SavedPursuit {
        let Self { mut root, post, shunned, vigil } = self.clone();
        let mut goals = Vec::new();
        saved::flatten(&mut root, &mut goals);
        SavedPursuit { root, goals, post, shunned, vigil }
    }
}

fn is_met_somewhere(node: &Node, context: &Context<'_>) -> bool {
    let success = context
        .game
        .goal(&node.goal.name)
        .filter(|goal| !goal.ongoing)
        .and_then(|it| it.success.as_ref());
    success.is_some_and(|success| Context { params: &node.params, ..*context }.holds(success))
        || node.jobs().filter_map(|job| job.node()).any(|child| is_met_somewhere(child, context))
}

/// Widens the vigil to all that this tree depends on, and frees the room that it no longer needs.
fn survey(node: &mut Node, playbook: &Playbook, vigil: &mut Vigil) {
    if let Vigil::For { goals, .. } = vigil {
        *goals |=
            playbook.goal(&node.goal.name).is_some_and(|it| it.success.is_some() && !it.ongoing);
    }
    let Some(attempt) = &mut node.attempt else { return };
    let behavior = &playbook.plays[attempt.play].behavior;
    if behavior.alive.is_some()
        || playbook.plays[attempt.play].continuous.contains(&true)
        || behavior
            .steps
            .iter()
            .any(|step| step.interrupt || step.retarget || step.yields || step.stops)
    {
        *vigil = Vigil::Anything;
    }
    for run in &mut attempt.steps {
        run.jobs.shrink_to_fit();
        for job in &mut run.jobs {
            match (&mut job.work, &mut *vigil) {
                (Work::Goal(child), _) => survey(child, playbook, vigil),
                (Work::Wait { until: end }, Vigil::For { until, .. }) => {
                    *until = Some(until.map_or(*end, |until| until.min(*end)));
                }
                _ => {}
            }
        }
    }
}

/// Returns the ticket of a job that was dropped so that the step before it is done again.
fn take_up(node: &mut Node, playbook: &Playbook, away: f64, context: &Context<'_>) -> Option<u64> {
    let attempt = node.attempt.as_mut()?;
    attempt.stop_stall_clock();
    let play = &playbook.plays[attempt.play];
    let context = Context { params: &node.params, ..*context };
    let mut dropped = None;
    for place in 0..attempt.steps.len() {
        let undone = play.after[place].iter().copied().find(|earlier| {
            let purpose = play.behavior.steps[*earlier].unless.as_ref();
            matches!(attempt.steps[*earlier].phase, Phase::Done | Phase::Skipped)
                && purpose.is_some_and(|it| {
                    !it.contains(|part| *part == Expr::Chosen) && !context.holds(it)
                })
        });
        let jobs = &mut attempt.steps[place].jobs;
        match (undone, jobs.as_slice()) {
            (Some(earlier), [job]) if !job.node().is_some_and(Node::has_progress) => {
                dropped = jobs.pop().map(|job| job.ticket);
                attempt.steps[earlier].phase = Phase::Pending;
            }
            _ => {
                for job in jobs.iter_mut() {
                    match &mut job.work {
                        Work::Wait { until } => *until += away,
                        Work::Goal(child) => {
                            dropped = take_up(child, playbook, away, &context).or(dropped)
                        }
                        Work::Action | Work::Stored => {}
                    }
                }
            }
        }
    }
    dropped
}
