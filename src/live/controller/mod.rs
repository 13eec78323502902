//! Who decides for the side that is shown: a library, the author, or each for some of the actors.

mod keys;
mod trial;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use self::{keys::HeldKey, trial::Trial};
use super::author_goals::AuthorGoals;
use crate::{
    game::{Action, Call, Context, Ended, Error, Game, History, Name, Tick},
    library::Library,
    planner::{Decision, Planner, PlannerEvent, WatchLevel},
    trace::{ActionId, Entry, ShownAction, Status},
};

const LONGEST_QUEUE: usize = 5;

#[derive(Clone)]
pub struct Controller {
    pub(super) game: Arc<Game>,
    pub(super) planner: Option<Planner>,
    pub(super) author_goals: AuthorGoals,
    trial: Option<Trial>,
    in_control: bool,
    /// The author has taken over all actors, including those that appear later.
    holds_all: bool,
    /// The planner must be ticked at the next step, even if the game reports nothing new.
    needs_tick: bool,
    /// The author's actions for the next moment, at most one for each actor.
    orders: Vec<Action>,
    /// Those that wait for their actors to be free.
    queued: Vec<Action>,
    keys: BTreeMap<Name, HeldKey>,
    doing: BTreeMap<Name, ShownAction>,
    last: Option<Tick>,
    history: History,
    actions: u32,
    report: StepReport,
}

/// What happened in some steps.
#[derive(Clone, Default)]
pub struct StepReport {
    pub entries: Vec<Entry>,
    /// The actions among them that the author gave.
    pub authored: BTreeSet<ActionId>,
    pub events: Vec<PlannerEvent>,
}

impl StepReport {
    /// Whether time has started again since a moment at the time `before`.
    pub(super) fn begins_level(&self, before: Option<f64>) -> bool {
        before.zip(self.entries.first()).is_some_and(|(time, entry)| entry.tick.time < time)
    }
}

/// What a person did in a remote game itself, and the screenshot that it took.
#[derive(Default)]
pub struct RemoteInput {
    pub actions: Vec<(Action, Vec<Call>)>,
    pub image: Option<String>,
}

pub fn watched_planner(library: Arc<Library>, seed: u64) -> Planner {
    let mut planner = Planner::new(library, seed);
    planner.watch(WatchLevel::Everything);
    planner
}

impl Controller {
    /// Without a planner, the author is in control throughout.
    pub(super) fn new(game: Arc<Game>, planner: Option<Planner>) -> Self {
        Self {
            game,
            in_control: planner.is_none(),
            holds_all: false,
            needs_tick: false,
            planner,
            author_goals: AuthorGoals::default(),
            trial: None,
            orders: Vec::new(),
            queued: Vec::new(),
            keys: BTreeMap::new(),
            doing: BTreeMap::new(),
            last: None,
            history: History::default(),
            actions: 0,
            report: StepReport::default(),
        }
    }

    pub fn definition(&self) -> &Game {
        &self.game
    }

    /// Whether it must be asked to decide, even if nothing has happened in the game.
    pub fn has_orders(&self) -> bool {
        let has_released = self.keys.values().any(|key| !key.is_down);
        !self.orders.is_empty()
            || has_released
            || self.trial.as_ref().is_some_and(|trial| !trial.begun)
            || self.needs_tick
    }

    /// Whether a pause of a behavior has ended by this time.
    pub fn is_due(&self, time: f64) -> bool {
        let mut planners =
            self.planner.iter().chain(self.trial.as_ref().map(|trial| &trial.planner));
        planners.any(|planner| planner.due().is_some_and(|due| due <= time))
    }

    /// The author's actions that the next step gives.
    pub fn orders(&self) -> &[Action] {
        &self.orders
    }

    pub fn queued<'a>(&'a self, actor: &'a Name) -> impl Iterator<Item = &'a Action> {
        self.queued.iter().filter(move |action| action.actor == *actor)
    }

    /// An actor's latest action, if it is not over.
    pub fn doing(&self, actor: &Name) -> Option<&Action> {
        self.orders
            .iter()
            .find(|order| order.actor == *actor)
            .or(self.doing.get(actor).map(|shown| &shown.action))
    }

    /// The actions that have been given and are not over.
    pub fn under_way(&self) -> impl Iterator<Item = &ShownAction> {
        self.doing.values()
    }

    /// The author's actors that have something to do.
    pub(super) fn busy_for_author(&self) -> Vec<Name> {
        let taken = self.planner().map(Planner::taken_over);
        let busy = self.doing.keys().chain(self.orders.iter().map(|order| &order.actor));
        busy.filter(|actor| taken.as_ref().is_none_or(|taken| taken.contains(actor)))
            .cloned()
            .collect()
    }

    pub fn is_in_control(&self) -> bool {
        self.in_control
    }

    /// The latest moment of choice.
    pub fn last(&self) -> Option<&Tick> {
        self.last.as_ref()
    }

    /// What a condition sees at that moment.
    pub fn context(&self) -> Option<Context<'_>> {
        let (tick, team) = (self.last()?, self.planner().map_or(&[][..], Planner::team));
        Some(Context {
            team,
            history: Some(&self.history),
            now: tick.time,
            ..Context::new(&self.game, &tick.state)
        })
    }

    pub fn planner(&self) -> Option<&Planner> {
        self.planner.as_ref()
    }

    pub fn trial(&self) -> Option<&Trial> {
        self.trial.as_ref()
    }

    pub fn planner_of(&self, actor: &Name) -> Option<&Planner> {
        self.trial
            .as_ref()
            .filter(|trial| trial.actor == *actor)
            .map(|trial| &trial.planner)
            .or(self.planner())
    }

    /// Says what is to start and to stop at a moment of choice.
    pub fn decide(&mut self, tick: &Tick) -> Decision {
        let mut planner = self.planner.take();
        // A planner refuses only time that runs backwards, which a built-in game's does not.
        let decision =
            self.decide_with(planner.as_mut(), tick, RemoteInput::default()).unwrap_or_default();
        self.planner = planner;
        decision
    }

    /// As [`Self::decide`], for a caller that holds the planner itself.
    pub(super) fn decide_with(
        &mut self,
        mut planner: Option<&mut Planner>,
        tick: &Tick,
        remote_input: RemoteInput,
    ) -> Result<Decision, Error> {
        if self.last.as_ref().is_some_and(|last| tick.time < last.time) {
            (self.doing, self.queued, self.author_goals, self.trial, self.history) =
                Default::default();
        }
        let seen = if self.in_control { remote_input.actions } else { Vec::new() };
        let (mut released, tick) = self.end_released(tick);
        let tick = &*tick;
        self.drop_ended(tick);
        self.repeat_keys();
        if let Some(planner) = planner.as_deref_mut().filter(|_| self.holds_all) {
            for entity in tick.state.entities() {
                self.author_goals.take_over(planner, &entity.id);
            }
        }
        let given = self.orders.iter().map(|order| (order.clone(), Vec::new()));
        let mut shown = Vec::new();
        for (action, goals) in given.chain(seen).collect::<Vec<_>>() {
            if let Some(planner) = &mut planner {
                self.author_goals.take_over(planner, &action.actor);
            }
            let goals = if goals.is_empty() {
                self.author_goals.goals_of(&action, planner.as_deref(), &tick.state)
            } else {
                goals
            };
            self.report.authored.insert(ActionId(self.actions));
            shown.push(self.note(action, goals));
        }
        let (mut decision, mut recorded) = (Decision::default(), tick.clone());
        if let Some(planner) = planner {
            decision = planner.tick(tick)?;
            self.report.events.extend(planner.take_events());
            for shown in &shown {
                planner.note_action(&shown.action);
            }
            shown.extend(
                decision
                    .actions
                    .iter()
                    .map(|action| self.note(action.clone(), reasons(planner, action))),
            );
            for action in self.try_on(tick, &mut decision)? {
                planner.note_action(&action.action);
                shown.push(action);
            }
            // An order of the author's has replaced what the library let go of.
            decision.cancel.retain(|actor| self.orders.iter().all(|order| order.actor != *actor));
            // A trace has no other way to say that a key came up.
            let is_key = |it: &ShownAction| {
                planner.library().game.action(&it.action.name).is_some_and(|it| it.is_key())
            };
            let let_go =
                decision.cancel.iter().filter(|actor| self.doing.get(*actor).is_some_and(is_key));
            recorded.ended.extend(let_go.map(|actor| Ended::new(actor, true)));
            recorded.ended.extend(
                decision.release.iter().map(|it| Ended::new(&it.actor, true).only(&it.name)),
            );
        }
        decision.actions.append(&mut self.orders);
        released.retain(|it| {
            !decision.cancel.contains(it) && decision.actions.iter().all(|new| new.actor != *it)
        });
        decision.cancel.append(&mut released);
        for actor in &decision.cancel {
            drop(self.doing.remove(actor));
        }
        (self.last, self.needs_tick) = (Some(tick.clone()), false);
        self.report.entries.push(Entry {
            tick: recorded,
            actions: shown,
            image: remote_input.image,
            unused: None,
        });
        Ok(decision)
    }

    /// Drops the actions that have ended, and starts the queued actions of actors that are free.
    fn drop_ended(&mut self, tick: &Tick) {
        let present = |actor: &Name| tick.state.entity(actor).is_some();
        for ended in &tick.ended {
            let done = self.doing.remove(&ended.actor).filter(|_| ended.ok);
            let done = done.and_then(|shown| self.game.conform_action(&shown.action).ok());
            done.inspect(|call| self.history.completed(tick.time, &ended.actor, call));
        }
        for event in &tick.events {
            self.history.happened(tick.time, event);
        }
        if !tick.ended.is_empty() || !tick.events.is_empty() {
            self.history.forget(&tick.state);
        }
        self.doing.retain(|actor, _| present(actor));
        self.orders.retain(|order| present(&order.actor));
        for action in
            std::mem::take(&mut self.queued).into_iter().filter(|action| present(&action.actor))
        {
            if self.doing(&action.actor).is_some() {
                self.queued.push(action)
            } else {
                self.orders.push(action)
            }
        }
        self.author_goals.follow(&self.game, &tick.state);
    }

    fn note(&mut self, action: Action, goals: Vec<Call>) -> ShownAction {
        let mut shown = ShownAction::new(ActionId(self.actions), action);
        for goal in goals {
            shown.annotate(goal, Status::Authored);
        }
        self.actions += 1;
        self.doing.insert(shown.action.actor.clone(), shown.clone());
        shown
    }

    pub(super) fn take_report(&mut self) -> StepReport {
        std::mem::take(&mut self.report)
    }

    pub(super) fn give(&mut self, action: Action) {
        self.keys.remove(&action.actor);
        self.orders.retain(|order| order.actor != action.actor);
        self.queued.retain(|queued| queued.actor != action.actor);
        self.orders.push(action);
    }

    pub(super) fn queue(&mut self, action: Action) -> Result<(), Error> {
        match self.doing(&action.actor) {
            None => self.give(action),
            Some(_) if self.queued(&action.actor).count() < LONGEST_QUEUE => {
                self.queued.push(action)
            }
            Some(_) => return Err(Error::new("the queue is full")),
        }
        Ok(())
    }

    /// Takes one actor, or all. Any other becomes the author's once they give it an action.
    pub(super) fn take_control(&mut self, actor: Option<&Name>) {
        self.end_trial();
        (self.in_control, self.holds_all, self.needs_tick) = (true, actor.is_none(), true);
        if let Some((planner, actor)) = self.planner.as_mut().zip(actor) {
            self.author_goals.take_over(planner, actor);
        }
    }

    pub(super) fn hand_back(&mut self) {
        (self.in_control, self.holds_all, self.orders, self.queued, self.author_goals) =
            Default::default();
        for key in self.keys.values_mut() {
            key.is_down = false;
        }
        self.needs_tick = true;
        if let Some(planner) = &mut self.planner {
            for actor in &planner.taken_over().to_vec() {
                planner.hand_back(actor);
            }
        }
    }

    pub(super) fn set_library(&mut self, library: &Arc<Library>) -> Result<(), Error> {
        self.needs_tick = true;
        let mut planners =
            self.planner.iter_mut().chain(self.trial.as_mut().map(|trial| &mut trial.planner));
        planners.try_for_each(|planner| planner.set_library(library.clone()))
    }
}

/// The goals for which a planner has just given an action, outermost first.
fn reasons(planner: &Planner, action: &Action) -> Vec<Call> {
    let reasons = planner.why(&action.actor);
    let is_skill =
        |name: &Name| planner.library().game.action(name).is_some_and(|it| it.skill.is_some());
    let fits = reasons
        .last()
        .is_some_and(|last| last.adapted.name == action.name || is_skill(&last.adapted.name));
    reasons.into_iter().filter(|_| fits).map(|reason| reason.goal).collect()
}
