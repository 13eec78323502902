//! Playing one character while layers play the others.

mod setup;

use std::{collections::VecDeque, rc::Rc};

pub use setup::{LeadIn, PlayedBy, StageSetup};

use super::{Controller, GameEnding, LiveGame};
use crate::{
    game::{Action, Error, Name, State},
    sandbox::stage::{CharacterId, Ensemble, EventKind, SceneOutcome, Stage, TICKS_PER_SECOND},
    wording::Conduct,
};

/// How many lines of the story are kept.
const LONGEST_JOURNAL: usize = 60;
/// The planner is ticked at this interval even if nothing happens, since its steps can wait for
/// time to pass.
const TICK_INTERVAL: u32 = 5;

#[derive(Clone, Debug)]
pub struct StageGame {
    pub ensemble: Ensemble,
    pub who: CharacterId,
    /// The picture shows only what the character knows.
    pub shows_only_known: bool,
    /// What the character has seen and heard, in words.
    pub journal: VecDeque<Rc<str>>,
    pub begun: bool,
}

impl StageGame {
    fn new(mut ensemble: Ensemble, actor: &str, shows_only_known: bool) -> Result<Self, Error> {
        let who = ensemble.stage.require_character(actor)?;
        ensemble.hand_to_player(who)?;
        Ok(Self { ensemble, who, shows_only_known, journal: VecDeque::new(), begun: false })
    }

    pub fn stage(&self) -> &Stage {
        &self.ensemble.stage
    }

    pub fn actor(&self) -> &Name {
        self.stage().id(self.who)
    }

    fn record_step(&mut self) {
        let stage = &self.ensemble.stage;
        let passing = [EventKind::Left, EventKind::Entered, EventKind::Gestured];
        let told = stage.unread(self.who).filter(|event| !passing.contains(&event.kind));
        self.journal.extend(told.map(|event| stage.narrate(event).into()));
        self.journal.drain(..self.journal.len().saturating_sub(LONGEST_JOURNAL));
    }
}

impl LiveGame for StageGame {
    fn time(&self) -> f64 {
        self.stage().time().into()
    }

    fn rate(&self) -> f32 {
        TICKS_PER_SECOND as f32
    }

    fn step(&mut self, controller: &mut Controller) -> Result<bool, Error> {
        let is_due =
            controller.planner().is_some() && self.stage().time().is_multiple_of(TICK_INTERVAL);
        if !std::mem::replace(&mut self.begun, true)
            || is_due
            || controller.has_orders()
            || self.stage().news(self.who).any()
        {
            self.record_step();
            let (who, stage) = (self.who, &mut self.ensemble.stage);
            let tick = stage.tick_for(who);
            let failed = controller.doing(stage.id(who)).filter(|_| {
                tick.ended.iter().any(|ended| !ended.ok) && controller.orders().is_empty()
            });
            self.journal.extend(failed.map(|action| {
                format!("{} could not {}.", stage.title(&action.actor), attempt(stage, action))
                    .into()
            }));
            let decision = controller.decide(&tick);
            for _ in &decision.cancel {
                stage.stop(who);
            }
            // A refusal comes back as an action that failed.
            for action in &decision.actions {
                drop(stage.order(who, action));
            }
        }
        self.ensemble.step();
        Ok(true)
    }

    fn state(&self) -> State {
        self.stage().knowledge(self.who)
    }

    fn actors(&self) -> Vec<Name> {
        vec![self.actor().clone()]
    }

    fn others(&self) -> Vec<(Name, String)> {
        self.stage().others(self.who)
    }

    fn conduct_of(&self, actor: &Name) -> Option<Conduct> {
        let who = self.stage().who(actor).filter(|who| *who != self.who)?;
        let known = self.stage().knowledge(who);
        let of_goal = self.ensemble.planner(who).map(|planner| Conduct::of(planner, actor, &known));
        let of_role = || Conduct::in_cast(self.ensemble.troupe()?, actor, &known);
        let idle =
            "It has no role and no goal. It follows its script or an earlier take, if it has one.";
        Some(of_goal.or_else(of_role).unwrap_or_else(|| Conduct::idle(idle)))
    }

    fn snapshot(&self) -> Box<dyn LiveGame> {
        Box::new(self.clone())
    }

    fn check(&self, action: &Action) -> Result<(), Error> {
        self.stage().check(action)
    }

    fn ending(&self) -> Option<GameEnding> {
        self.stage().outcome(self.who).map(|outcome| match outcome {
            SceneOutcome::Reached => GameEnding::Won,
            SceneOutcome::Caught => GameEnding::Lost,
        })
    }
}

/// An action as the end of "could not".
fn attempt(stage: &Stage, action: &Action) -> String {
    let object =
        action.args.values().first().and_then(|value| value.as_text()).map(|id| stage.called(id));
    match (action.name.as_str(), object) {
        ("Speak", Some(listener)) => format!("find {listener}"),
        ("Sit", Some(seat)) => format!("sit on {seat}"),
        ("Walk", _) | (_, None) => "get there".into(),
        (verb, Some(object)) => format!("{} {object}", verb.to_lowercase()),
    }
}
