//! Trying one goal on one actor.

use super::{reasons, watched_planner};
use crate::{
    game::{Call, Error, Name, Tick},
    live::Controller,
    planner::{self, Actors, Decision, Planner},
    trace::ShownAction,
};

/// The name of the one agent of a trial.
const TRIAL: &str = "trial";

/// One goal that is being tried on one actor, apart from whatever else the library does.
#[derive(Clone)]
pub struct Trial {
    pub actor: Name,
    pub goal: Call,
    pub planner: Planner,
    pub(super) begun: bool,
}

impl Trial {
    pub fn status(&self) -> planner::Status {
        self.planner.status(TRIAL).unwrap_or_default()
    }

    pub fn failure(&self) -> Option<&str> {
        self.planner.failure(TRIAL)
    }
}

impl Controller {
    pub(in crate::live) fn begin_trial(&mut self, actor: &Name, goal: &Call) -> Result<(), Error> {
        let library =
            self.planner().ok_or_else(|| Error::new("no library is playing"))?.library().clone();
        let mut planner = watched_planner(library, 0);
        planner.start(TRIAL, goal, Actors::These(vec![actor.clone()]))?;
        self.end_trial();
        if let Some(planner) = &mut self.planner {
            drop(planner.take_over(actor));
        }
        self.trial =
            Some(Trial { actor: actor.clone(), goal: goal.clone(), planner, begun: false });
        Ok(())
    }

    /// Adds the trial's part to a decision.
    pub(super) fn try_on(
        &mut self,
        tick: &Tick,
        decision: &mut Decision,
    ) -> Result<Vec<ShownAction>, Error> {
        let Some(trial) = &mut self.trial else { return Ok(Vec::new()) };
        let own = trial.planner.tick(tick)?;
        self.report.events.extend(trial.planner.take_events());
        if !std::mem::replace(&mut trial.begun, true)
            && own.actions.is_empty()
            && self.doing.contains_key(&trial.actor)
        {
            decision.cancel.push(trial.actor.clone());
        }
        let actions: Vec<_> =
            own.actions.iter().map(|it| (it.clone(), reasons(&trial.planner, it))).collect();
        decision.actions.extend(own.actions);
        decision.cancel.extend(own.cancel);
        decision.fallback.extend(own.fallback);
        Ok(actions.into_iter().map(|(action, goals)| self.note(action, goals)).collect())
    }

    pub(in crate::live) fn end_trial(&mut self) {
        if let Some((trial, planner)) = self.trial.take().zip(self.planner.as_mut()) {
            planner.hand_back(&trial.actor);
            self.needs_tick = true;
        }
    }
}
