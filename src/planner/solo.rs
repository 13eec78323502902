//! One goal pursued by one actor, in little memory, so that it can be set aside and taken up again.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    Agent, Decision, Fallback, Planner, Status,
    assignments::SoloAssignment,
    backoff::FailureBackoff,
    compiled::CompiledLibrary,
    motor::Motor,
    saved,
    tree::{GoalNode, Phase, Work},
    visitor::TreeVisitor,
};
use crate::{
    game::{Action, Call, Context, Doing, Ended, Entity, Error, Expr, History, Name, Tick},
    library::{GuardEnd, Library},
};

/// Runs goals that each have one actor, such as those of a cast's characters. It holds what they
/// share: the library and the random generator.
#[derive(Clone, Debug)]
pub struct SoloPlanner(Planner);

/// One actor's goal with its progress. The caller keeps it, and a [`SoloPlanner`] updates it.
#[derive(Clone, Debug)]
pub struct GoalRun {
    root: GoalNode,
    assignment: SoloAssignment,
    backoff: FailureBackoff,
    wake: WakeCondition,
}

/// The inputs of one actor that is played with keys, channels or skills. It outlasts the actor's
/// goals.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct SoloMotor(Motor);

impl SoloMotor {
    /// For an actor that the game has doing this.
    pub fn new(actor: &Name, told: Option<Call>) -> Self {
        let mut motor = Motor::default();
        if let Some(call) = told {
            motor.note_external(actor, call);
        }
        Self(motor)
    }
}

/// When a goal needs updating, other than at the end of its action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Vigil")]
enum WakeCondition {
    /// When a pause ends at `until`, or, with `goals`, when a success condition comes to hold.
    For {
        until: Option<f64>,
        goals: bool,
    },
    Anything,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "SavedPursuit")]
pub struct SavedGoalRun {
    root: GoalNode,
    goals: Vec<GoalNode>,
    #[serde(rename = "post")]
    assignment: SoloAssignment,
    #[serde(rename = "shunned")]
    backoff: FailureBackoff,
    #[serde(rename = "vigil")]
    wake: WakeCondition,
}

/// The ticket of every root goal here. Those of jobs start at 1.
const ROOT: u64 = 0;

impl SoloPlanner {
    pub fn new(library: Arc<Library>, seed: u64) -> Self {
        Self(Planner::new(library, seed))
    }

    pub fn library(&self) -> &Arc<Library> {
        self.0.library()
    }

    /// A call as the game is told it. All actions of one name share their parameters' names.
    pub fn action_for(&self, actor: &Name, call: &Call) -> Action {
        self.0.library.action_for(actor, call)
    }

    /// A random number, for the caller's own choices.
    pub fn next_seed(&mut self) -> u64 {
        self.0.shared.random.random()
    }

    pub fn begin(&self, goal: Call) -> GoalRun {
        let root = GoalNode::new(&self.0.library, goal, None);
        GoalRun {
            root,
            assignment: SoloAssignment::default(),
            backoff: FailureBackoff::default(),
            wake: WakeCondition::Anything,
        }
    }

    /// Whether an update could change anything. `context` is the actor's.
    #[inline]
    pub fn should_wake(goal_run: &GoalRun, context: &Context<'_>) -> bool {
        match goal_run.wake {
            WakeCondition::Anything => true,
            WakeCondition::For { until, goals } => {
                until.is_some_and(|until| context.now >= until)
                    || (goals && is_met_somewhere(&goal_run.root, context))
            }
        }
    }

    /// Brings a goal up to date with what its actor knows, and with what the `team` is doing.
    pub fn update(
        &mut self,
        goal_run: &mut GoalRun,
        actor: &Entity,
        seen: &Tick,
        now: f64,
        past: Option<&mut History>,
        team: &[Doing],
    ) {
        let Planner { library, shared, .. } = &mut self.0;
        let mut past = past;
        if let Some(past) = &mut past {
            std::mem::swap(&mut shared.history, past);
        }
        shared.assignments.load_solo(&actor.id, std::mem::take(&mut goal_run.assignment));
        shared.assignments.add_teammates(&actor.id, team);
        let (actors, mut spent) = ([actor], Vec::new());
        let mut visitor =
            TreeVisitor::new(library, seen, &actors, shared, &mut goal_run.backoff, &mut spent);
        visitor.now = now;
        visitor.update(&mut goal_run.root, ROOT, None);
        if !team.is_empty() {
            shared.assignments.drop_teammates(&actor.id);
        }
        goal_run.assignment = shared.assignments.take_solo();
        if let Some(past) = &mut past {
            std::mem::swap(&mut shared.history, past);
        }
        goal_run.wake = WakeCondition::For { until: None, goals: false };
        widen_wake_condition(&mut goal_run.root, library, &mut goal_run.wake);
        if !goal_run.backoff.is_empty() || !goal_run.root.is_busy() {
            goal_run.wake = WakeCondition::Anything;
        }
    }

    /// Whether behaviors or skills go by velocities, for which each tick's state is to be
    /// remembered.
    pub fn uses_velocity(&self) -> bool {
        self.0.library.uses_velocity
    }

    /// Remembers the state for those who have no history of their own.
    pub fn see(&mut self, tick: &Tick) {
        if self.uses_velocity() {
            self.0.shared.history.record_recent_state(tick.time, &tick.state);
        }
    }

    /// Whether what a goal wants cannot go to the game as it is.
    #[inline]
    pub fn needs_motor(&self, goal_run: &GoalRun) -> bool {
        let library = &self.0.library;
        let is_special = |call: &Call| {
            library
                .action(&call.name)
                .is_some_and(|it| it.is_key() || it.channel.is_some() || it.skill.is_some())
        };
        library.has_controls && goal_run.actions().any(is_special)
    }

    /// Takes in what the game ended, and gives what has ended for the goal.
    pub fn observe(
        &self,
        motor: &mut SoloMotor,
        context: &Context<'_>,
        ended: &[Ended],
    ) -> Vec<Ended> {
        let history = context.history.or(Some(&self.0.shared.history));
        motor.0.observe(&self.0.library, &Context { history, ..*context }, ended)
    }

    /// What the game is to be told, for the actor to do what its goal wants, or nothing.
    pub fn drive(
        &self,
        motor: &mut SoloMotor,
        context: &Context<'_>,
        actor: &Name,
        goal_run: Option<&GoalRun>,
    ) -> Decision {
        let history = context.history.or(Some(&self.0.shared.history));
        let wanted = goal_run.into_iter().flat_map(GoalRun::actions).map(|call| (actor, call));
        motor.0.decide(&self.0.library, &Context { history, ..*context }, wanted)
    }

    /// The steps that were forced since the last call.
    pub fn take_fallbacks(&mut self) -> Vec<Fallback> {
        std::mem::take(&mut self.0.shared.fallbacks)
    }

    /// Resumes a goal that was interrupted for the time `away`. Its pauses go on from where they
    /// were, and a step is done again if the one after it was cut short and what it achieved no
    /// longer holds.
    pub fn resume(&self, goal_run: &mut GoalRun, away: f64, context: &Context<'_>) {
        goal_run.wake = WakeCondition::Anything;
        if let Some(ticket) = resume_node(&mut goal_run.root, &self.0.library, away, context) {
            goal_run.assignment.withdraw(ticket);
        }
    }

    /// A planner whose one agent, named after the actor, has this goal. It is for explanations.
    pub fn planner_of(&self, goal_run: &GoalRun, actor: &Name) -> Planner {
        let mut planner = self.0.clone();
        planner.shared.assignments.load_solo(actor, goal_run.assignment.clone());
        planner.agents.push(Agent {
            name: actor.to_string(),
            ticket: ROOT,
            actors: super::Actors::These(vec![actor.clone()]),
            root: goal_run.root.clone(),
            backoff: goal_run.backoff.clone(),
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
    pub fn restore_goal_run(&self, saved: SavedGoalRun) -> Option<GoalRun> {
        let SavedGoalRun { mut root, mut goals, assignment, backoff, wake } = saved;
        saved::nest(&mut root, &mut goals, &self.0.library, 0)?;
        Some(GoalRun { root, assignment, backoff, wake })
    }
}

impl GoalRun {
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

    /// Its action and the goals that are under way, as team-mates see them.
    pub fn doing(&self, actor: &Name) -> Option<Doing> {
        let action = self.action()?.clone();
        let (mut goals, mut nodes) = (Vec::new(), vec![&self.root]);
        while let Some(node) = nodes.pop() {
            goals.push(Call::clone(&node.goal));
            nodes.extend(node.jobs().filter_map(|job| job.node()));
        }
        Some(Doing { actor: actor.clone(), action, goals })
    }

    /// The same on all channels.
    fn actions(&self) -> impl Iterator<Item = &Call> {
        [&self.assignment]
            .into_iter()
            .chain(&self.assignment.channels)
            .filter_map(|assignment| assignment.action.as_ref())
    }

    /// Notes that the motor has passed its actions on, so that a key which is pressed once can be
    /// let go.
    pub fn note_told(&mut self) {
        self.assignment.told = true;
        for assignment in &mut self.assignment.channels {
            assignment.told = true;
        }
    }

    /// Ends the action that the motor names, and returns it.
    pub fn end_named(&mut self, ended: &Ended) -> Option<Call> {
        let end = |assignment: &mut SoloAssignment| {
            let action =
                assignment.action.take_if(|call| ended.only.as_ref() == Some(&call.name))?;
            assignment.ended = Some(ended.ok);
            Some(action)
        };
        self.wake = WakeCondition::Anything;
        end(&mut self.assignment).or_else(|| self.assignment.channels.iter_mut().find_map(end))
    }

    pub fn end_action(&mut self, ok: bool) {
        (self.assignment.action, self.assignment.ended, self.wake) =
            (None, Some(ok), WakeCondition::Anything);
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

    /// Until this time it needs an update only if its action ends. `None` if a change of the state
    /// can call for one.
    pub fn idle_until(&self) -> Option<f64> {
        match self.wake {
            WakeCondition::For { until, goals: false } => Some(until.unwrap_or(f64::MAX)),
            _ => None,
        }
    }

    pub fn saved(&self) -> SavedGoalRun {
        let Self { mut root, assignment, backoff, wake } = self.clone();
        let mut goals = Vec::new();
        saved::flatten(&mut root, &mut goals);
        SavedGoalRun { root, goals, assignment, backoff, wake }
    }
}

fn is_met_somewhere(node: &GoalNode, context: &Context<'_>) -> bool {
    let success = context
        .game
        .goal(&node.goal.name)
        .filter(|goal| !goal.ongoing)
        .and_then(|it| it.success.as_ref());
    success.is_some_and(|success| Context { params: &node.params, ..*context }.holds(success))
        || node.jobs().filter_map(|job| job.node()).any(|child| is_met_somewhere(child, context))
}

/// Widens the wake condition to all that this tree depends on. It also frees spare capacity, since
/// a crowd has many trees.
fn widen_wake_condition(node: &mut GoalNode, library: &CompiledLibrary, wake: &mut WakeCondition) {
    if let WakeCondition::For { goals, .. } = wake {
        *goals |=
            library.goal(&node.goal.name).is_some_and(|it| it.success.is_some() && !it.ongoing);
    }
    let Some(attempt) = &mut node.attempt else { return };
    let behavior = &library.behaviors[attempt.behavior_index].source;
    if behavior.alive.is_some()
        || library.behaviors[attempt.behavior_index].continuous.contains(&true)
        || behavior
            .steps
            .iter()
            .any(|step| step.interrupt || step.retarget || step.guard_end != GuardEnd::Continues)
    {
        *wake = WakeCondition::Anything;
    }
    for run in &mut attempt.steps {
        run.jobs.shrink_to_fit();
        for job in &mut run.jobs {
            match (&mut job.work, &mut *wake) {
                (Work::Goal(child), _) => widen_wake_condition(child, library, wake),
                (Work::Wait { until: end }, WakeCondition::For { until, .. }) => {
                    *until = Some(until.map_or(*end, |until| until.min(*end)));
                }
                _ => {}
            }
        }
    }
}

/// Returns the ticket of a job that was dropped so that the step before it is done again.
fn resume_node(
    node: &mut GoalNode,
    library: &CompiledLibrary,
    away: f64,
    context: &Context<'_>,
) -> Option<u64> {
    let attempt = node.attempt.as_mut()?;
    attempt.stop_stall_clock();
    let behavior = &library.behaviors[attempt.behavior_index];
    let context = Context { params: &node.params, ..*context };
    let mut dropped = None;
    for index in 0..attempt.steps.len() {
        let undone = behavior.after[index].iter().copied().find(|earlier| {
            let purpose = behavior.source.steps[*earlier].unless.as_ref();
            matches!(attempt.steps[*earlier].phase, Phase::Done | Phase::Skipped)
                && purpose.is_some_and(|it| {
                    !it.contains(|part| *part == Expr::Chosen) && !context.holds(it)
                })
        });
        let jobs = &mut attempt.steps[index].jobs;
        match (undone, jobs.as_slice()) {
            (Some(earlier), [job]) if !job.node().is_some_and(GoalNode::has_progress) => {
                dropped = jobs.pop().map(|job| job.ticket);
                attempt.steps[earlier].phase = Phase::Pending;
            }
            _ => {
                for job in jobs.iter_mut() {
                    match &mut job.work {
                        Work::Wait { until } => *until += away,
                        Work::Goal(child) => {
                            dropped = resume_node(child, library, away, &context).or(dropped)
                        }
                        Work::Action | Work::Stored => {}
                    }
                }
            }
        }
    }
    dropped
}
