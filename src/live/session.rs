//! A game that is played against the clock, and what has happened in it so far.

use std::{
    any::Any,
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Breakpoint, Comparison, Controller, DeclaredGoal, GameEnding, LiveGame, SessionInput,
    StartedGame, Take,
    breakpoint::PauseReason,
    controller::{StepReport, watched_planner},
    history::{GameFrame, RunHistory},
    rewind::Rewind,
};
use crate::{
    game::{Action, Error, Game, Name, State, Tick},
    index::{EntityLabels, Lanes},
    library::Library,
    planner::{Branch, Explanation, Planner, PlannerEvent, PlannerEventKind, Status},
    project::Project,
    trace::{ActionId, Entry},
};

/// The name of a built-in game's one agent.
const AGENT: &str = "player";

/// As multiples of the usual speed.
pub const SPEEDS: [f32; 5] = [0.5, 1.0, 2.0, 4.0, 16.0];

/// Limits the steps that one frame of the window plays: always a few, and more while they are
/// quick.
pub(super) struct StepBudget(Instant, usize);

impl StepBudget {
    pub fn new() -> Self {
        Self(Instant::now(), 0)
    }

    pub fn spend(&mut self) -> bool {
        self.1 += 1;
        self.1 <= 16 || self.0.elapsed() < Duration::from_millis(12)
    }
}

pub struct LiveSession {
    pub paused: bool,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub labels: Arc<EntityLabels>,
    pub lanes: Lanes,
    /// The stretches in which the author took over.
    pub marks: Vec<(Range<f64>, String)>,
    pub take: Option<Take>,
    pub pause_reason: Option<PauseReason>,
    /// The actor that the author is asking about, and the action by which they chose it.
    pub asked: Option<(Name, Option<ActionId>)>,
    pub summary: FrameSummary,
    /// The demonstration that is watched beside the run.
    pub comparison: Option<Comparison>,

    pub(super) present: GameFrame,
    /// `None` in a demonstration of a remote game.
    pub(super) past: Option<Rewind>,
    /// The first entries of a new level, which the take under way must not hold.
    pub next_level: Option<StepReport>,
    /// How far time has gone since the last step, as a share of a step. Above 1, a step is due.
    pub(super) share: f32,
    /// A remote game has sent no further line yet.
    awaits_input: bool,
    /// Why a remote game will be paused at the moment that it is running to.
    pub(super) awaited_pause: Option<PauseReason>,
}

/// What is worked out from the frame that is shown.
#[derive(Default)]
pub struct FrameSummary {
    pub state: State,
    /// Each agent's goal tree.
    pub trees: Vec<Branch>,
    pub explanation: Option<Explanation>,
}

impl LiveSession {
    pub fn new(game: Box<dyn LiveGame>, definition: Arc<Game>, planner: Option<Planner>) -> Self {
        let present = GameFrame { game, controller: Controller::new(definition, planner), step: 0 };
        let has_past = present.controller.planner().is_some() || present.game.remote().is_none();
        let mut live = Self {
            paused: false,
            speed: 1,
            labels: Arc::default(),
            lanes: Lanes::default(),
            marks: Vec::new(),
            take: None,
            pause_reason: None,
            asked: None,
            summary: FrameSummary::default(),
            comparison: None,

            past: has_past.then(|| Rewind::new(RunHistory::from(&present))),
            present,
            next_level: None,
            share: 1.0,
            awaits_input: false,
            awaited_pause: None,
        };
        live.refresh_summary();
        live
    }

    /// Starts a game in which a library plays. Unless it `pursues` its goal, it only stands ready
    /// for a trial. A remote game starts its agents itself.
    pub fn run(
        start: StartedGame,
        definition: Arc<Game>,
        library: &Arc<Library>,
        pursues: bool,
    ) -> Result<Self, Error> {
        let StartedGame { game, actors, goal, seed } = start;
        let mut planner = watched_planner(library.clone(), seed);
        if pursues && game.remote().is_none() {
            let goal = goal.or_else(|| library.top.clone()).or_else(|| library.game.root_goal());
            let goal = goal.ok_or_else(|| Error::new("this library has no top goal to pursue"))?;
            planner.start(AGENT, &goal, actors)?;
        }
        Ok(Self::new(game, definition, Some(planner)))
    }

    /// Takes up any edit to the game's definition, or to the library that is playing.
    pub fn follow(&mut self, project: &Project, library: Option<&Arc<Library>>) {
        let controller = &self.present.controller;
        let game = Some(project.game()).filter(|game| !Arc::ptr_eq(game, &controller.game));
        let library = library.filter(|new| {
            controller.planner().is_some_and(|planner| !Arc::ptr_eq(planner.library(), new))
        });
        for input in game
            .cloned()
            .map(SessionInput::Definition)
            .into_iter()
            .chain(library.cloned().map(SessionInput::Library))
        {
            if let Err(error) = self.input(input) {
                self.pause_reason = Some(PauseReason {
                    words: format!("The edit does not apply to this run: {error}"),
                    actor: None,
                });
            }
        }
    }

    /// How far the picture should be on its way from the step before, from 0 to 1.
    pub fn step_progress(&self) -> f32 {
        if self.ending().is_some() { 1.0 } else { self.share.min(1.0) }
    }

    pub(super) fn shown(&self) -> &GameFrame {
        self.past.as_ref().and_then(|past| past.shown.as_ref()).unwrap_or(&self.present)
    }

    pub fn game(&self) -> &dyn LiveGame {
        &*self.shown().game
    }

    pub fn game_as<G: LiveGame>(&self) -> Option<&G> {
        (self.game() as &dyn Any).downcast_ref()
    }

    pub fn controller(&self) -> &Controller {
        &self.shown().controller
    }

    pub fn declared(&self) -> &[DeclaredGoal] {
        &self.controller().author_goals.declared
    }

    /// The one that the author is asking about, if it is theirs to command.
    pub fn asked_actor(&self) -> Option<&Name> {
        self.asked
            .as_ref()
            .map(|(actor, _)| actor)
            .filter(|actor| self.game().actors().contains(actor))
    }

    pub fn time(&self) -> f64 {
        self.game().time()
    }

    /// How far the game has got, whatever moment is shown.
    pub fn head(&self) -> f64 {
        self.present.game.time()
    }

    /// `None` while the game goes on.
    pub fn ending(&self) -> Option<GameEnding> {
        self.game().ending().filter(|_| !self.is_in_past())
    }

    /// Whether it is a remote game that has sent no tick yet.
    pub fn is_awaited(&self) -> bool {
        self.present.game.remote().is_some_and(|remote| !remote.is_stopped())
            && self.present.controller.last().is_none()
    }

    pub fn is_running(&self) -> bool {
        !self.paused && self.ending().is_none()
    }

    /// Whether there is work for the next frame, even if nobody wakes the window.
    pub fn needs_frame(&self) -> bool {
        (self.is_running() && !self.awaits_input) || self.is_seeking() || self.is_behind()
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.hold_remote();
        (self.paused, self.awaits_input) = (paused, false);
        self.pause_reason.take_if(|_| !paused);
    }

    /// Lets real time pass.
    pub fn elapse(&mut self, seconds: f32) {
        if self.is_running() && !self.is_seeking() {
            self.share += seconds * self.game().rate() * SPEEDS[self.speed];
        }
    }

    /// Pauses, and makes one step due.
    pub fn step(&mut self) {
        self.hold_remote();
        (self.paused, self.pause_reason, self.share) =
            (true, None, self.share.ceil().max(1.0) + 1.0);
    }

    /// Plays the steps that are due, up to a breakpoint, or to an idle actor if the game
    /// `awaits_orders`.
    pub fn catch_up(
        &mut self,
        breakpoints: &[Breakpoint],
        awaits_orders: bool,
    ) -> Result<(), Error> {
        let (mut budget, before) = (StepBudget::new(), self.shown().step);
        let mut outcome = self
            .follow_remote(breakpoints, awaits_orders)
            .and_then(|()| self.continue_seeking(&mut budget));
        while self.share > 1.0
            && outcome.is_ok()
            && !self.is_seeking()
            && !self.is_behind()
            && self.next_level.is_none()
        {
            if !budget.spend() {
                // A game that cannot keep up runs slower, and does not make up for the lost steps
                // later.
                self.share = 1.0;
                break;
            }
            self.share -= 1.0;
            let busy = if awaits_orders && self.take.is_some() {
                self.controller().busy_for_author()
            } else {
                Vec::new()
            };
            outcome = self.play_one(breakpoints).map(|played| self.awaits_input = !played);
            if busy.iter().any(|actor| {
                self.controller().doing(actor).is_none() && self.game().actors().contains(actor)
            }) {
                (self.paused, self.share) = (true, 1.0);
            }
            if self.pause_if_stopped() {
                self.awaits_input = false;
            } else if self.awaits_input {
                // A step that the author asked for waits for the game.
                self.share = if self.paused && self.ending().is_none() { 2.0 } else { 1.0 };
                break;
            }
        }
        if self.shown().step != before {
            self.refresh_summary();
        }
        if outcome.is_err() {
            (self.paused, self.share) = (true, 1.0);
        }
        self.delegate_remote(breakpoints, awaits_orders);
        outcome
    }

    /// Plays one step, and says whether there was one to play.
    pub(super) fn play_one(&mut self, breakpoints: &[Breakpoint]) -> Result<bool, Error> {
        let before = self.controller().last().map(|tick| tick.time);
        let breakpoints = if self.controller().is_in_control() { &[] } else { breakpoints };
        let holders = |it: &Breakpoint| it.holders(self.controller(), &self.game().actors());
        let held: Vec<_> = breakpoints.iter().map(holders).collect();
        let trying =
            self.controller().trial().is_some_and(|trial| trial.status() == Status::Running);
        let replayed = self.replay_one()?;
        let is_new = replayed.is_none();
        let Some(report) =
            replayed.map_or_else(|| self.present.advance(), |report| Ok(Some(report)))?
        else {
            return Ok(false);
        };
        let begins_level = report.begins_level(before);
        if is_new {
            self.record_step(&report, begins_level);
        }
        let mut watched = breakpoints.iter().zip(&held);
        let pause_reason = watched.find_map(|(it, held)| {
            let actors = self.game().actors();
            it.pause_reason(self.controller(), &actors, &report.events, held, &self.labels)
        });
        if let Some(reason) = pause_reason.or_else(|| self.trial_result().filter(|_| trying)) {
            self.pause_for(reason);
        }
        if is_new {
            self.compare(&report);
        }
        match &mut self.take {
            Some(_) if begins_level => self.next_level = Some(report),
            Some(take) if is_new => take.add(report),
            _ => {}
        }
        Ok(true)
    }

    pub(super) fn pause_for(&mut self, reason: PauseReason) {
        self.asked = reason.actor.clone().map(|actor| (actor, None)).or(self.asked.take());
        (self.pause_reason, self.paused, self.share) = (Some(reason), true, 1.0);
    }

    /// Goes to the first difference from the demonstration, once a new step has shown it.
    fn compare(&mut self, report: &StepReport) {
        let GameFrame { game, controller, .. } = &self.present;
        let Some(comparison) = self.comparison.as_mut().filter(|_| self.take.is_none()) else {
            return;
        };
        let is_found = comparison.follow(
            &controller.game,
            &report.entries,
            game.time(),
            game.ending().is_some(),
        );
        let Some(difference) = comparison.difference.clone().filter(|_| is_found) else { return };
        (self.paused, self.share, self.speed) = (true, 1.0, 1);
        if difference.is_of_run {
            self.asked = Some((difference.action.actor, None));
        } else {
            self.seek_time(difference.time);
        }
    }

    /// Keeps what the timeline and rewinding need of a new step.
    fn record_step(&mut self, report: &StepReport, begins_level: bool) {
        if begins_level {
            (self.labels, self.lanes, self.marks) = Default::default();
            if let Some(past) = &mut self.past {
                *past = Rewind::new(RunHistory::from(&self.present));
            }
        } else if let Some(past) = &mut self.past {
            past.history.note_step(&self.present);
        }
        if let Some(past) = &mut self.past {
            past.note_actions(self.present.step, report);
        }
        if !report.entries.is_empty() {
            Arc::make_mut(&mut self.labels).extend(&report.entries);
        }
        // The library knows which actions are keys, and their channels.
        let controller = &self.present.controller;
        let learned = controller
            .planner()
            .map(|planner| &planner.library().game)
            .filter(|game| game.has_controls());
        let game = learned.unwrap_or(&controller.game);
        let finishes = [PlannerEventKind::GoalSucceeded, PlannerEventKind::GoalFailed];
        for entry in &report.entries {
            let events = report.events.iter().filter(|it| it.time == entry.tick.time);
            for PlannerEvent { goal, actor, time, kind, .. } in
                events.filter(|it| finishes.contains(&it.kind))
            {
                self.lanes.finish_goal(
                    &self.labels.call(game, goal),
                    actor.as_ref(),
                    *time,
                    kind.is_failure(),
                );
            }
            self.lanes.push(game, entry, &self.labels);
        }
    }

    /// How the trial came out, once it has.
    fn trial_result(&self) -> Option<PauseReason> {
        let trial = self.controller().trial()?;
        let goal = self.labels.call(&self.controller().game, &trial.goal);
        let words = match trial.status() {
            Status::Succeeded => format!("“{goal}” succeeded"),
            Status::Failed => format!("“{goal}” failed: {}", trial.failure().unwrap_or_default()),
            _ => return None,
        };
        Some(PauseReason { words, actor: Some(trial.actor.clone()) })
    }

    /// Works out the summary of the frame that is shown.
    pub fn refresh_summary(&mut self) {
        let entry = Entry { tick: Tick::new(self.time(), self.game().state()), ..Entry::default() };
        Arc::make_mut(&mut self.labels).extend(std::slice::from_ref(&entry));
        let (controller, state) = (self.controller(), entry.tick.state);
        let planners =
            controller.trial().map(|trial| &trial.planner).into_iter().chain(controller.planner());
        let trees = planners
            .flat_map(|planner| planner.agents().filter_map(|(agent, _)| planner.tree(agent)));
        let asked = self
            .asked
            .as_ref()
            .map(|(actor, _)| actor)
            .filter(|actor| state.entity(actor).is_some());
        let explanation =
            asked.and_then(|actor| Some(controller.planner_of(actor)?.explain(actor, &state)));
        self.summary = FrameSummary { trees: trees.collect(), explanation, state };
    }

    /// Changes the present, and notes that for replaying.
    pub fn input(&mut self, input: SessionInput) -> Result<(), Error> {
        self.settle_remote()?;
        self.present.apply(input.clone())?;
        if let Some(past) = &mut self.past {
            past.history.note_input(self.present.step, input.clone());
        }
        self.awaits_input = false;
        self.refresh_summary();
        Ok(())
    }

    /// Says why the author cannot give an action, if they cannot.
    pub fn check(&self, action: &Action) -> Result<(), Error> {
        if !self.controller().is_in_control() || self.ending().is_some() {
            return Err(Error::new("you are not in control"));
        }
        self.controller().game.conform_action(action)?;
        if !self.game().actors().contains(&action.actor) {
            return Err(Error::new(format!(
                "{} is not yours to command",
                self.labels.label(&action.actor)
            )));
        }
        self.game().check(action)
    }

    /// Ends the take, with the orders that were given while paused and the state that they led to.
    pub fn end_take(&mut self) -> Option<Take> {
        // What could not be played is only missing from the take's end.
        self.settle_remote().ok();
        if self.is_rewindable_demonstration() {
            self.seek(usize::MAX);
        }
        let may_play =
            self.take.is_some() && self.next_level.is_none() && self.finish_seeking().is_ok();
        if may_play && !self.present.controller.orders().is_empty() {
            // If the game has gone, its last orders were never given.
            self.play_one(&[]).ok();
            self.refresh_summary();
        }
        let (mut take, time) = (self.take.take()?, self.head());
        if self.next_level.is_none()
            && take.trace.entries.last().is_some_and(|last| last.tick.time < time)
        {
            let last =
                Entry { tick: Tick::new(time, self.present.game.state()), ..Entry::default() };
            take.add(StepReport { entries: vec![last], ..StepReport::default() });
        }
        Some(take)
    }
}
