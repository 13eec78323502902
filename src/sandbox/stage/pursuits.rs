use std::{collections::BTreeMap, sync::Arc};

use super::{CharacterId, NAME, Stage};
use crate::{
    game::{Call, Error, ParamType},
    library::Library,
    planner::{Actors, Planner, Status, WatchLevel},
};

/// Characters who each pursue one goal by learned behaviors, on what they themselves know.
#[derive(Clone, Debug)]
pub struct Pursuits {
    /// A planner without an agent. Each character gets a clone, so that all share the compiled
    /// library.
    blank: Planner,
    planners: BTreeMap<CharacterId, Planner>,
}

impl Pursuits {
    /// What a character's agent is called in its planner.
    pub const AGENT: &str = "character";

    pub fn new(library: Arc<Library>, seed: u64) -> Self {
        Self { blank: Planner::new(library, seed), planners: BTreeMap::new() }
    }

    /// Sets what the planners of later goals note down.
    pub fn watch(&mut self, watch: WatchLevel) {
        self.blank.watch(watch);
    }

    /// Gives a character a goal in place of any that it had, and lets it know of the things that
    /// the goal names.
    pub fn pursue(
        &mut self,
        stage: &mut Stage,
        who: CharacterId,
        goal: &Call,
    ) -> Result<(), Error> {
        let game = &self.blank.library().game.name;
        if *game != NAME {
            return Err(Error::new(format!(
                "this library plays {game}, and the game here is {NAME}"
            )));
        }
        let mut planner = self.planner(who).unwrap_or(&self.blank).clone();
        planner.start(Self::AGENT, goal, Actors::These(vec![stage.id(who).clone()]))?;
        let params =
            self.blank.library().game.goal(&goal.name).into_iter().flat_map(|goal| &goal.params);
        let things = params.zip(&goal.args).filter(|(param, _)| param.kind == ParamType::Entity);
        for id in things.filter_map(|(_, value)| value.as_id()) {
            if stage.known(who, &id).is_none_or(|known| known.position.is_none()) {
                stage.tell(who, &id)?;
            }
        }
        stage.stop(who);
        stage.tick_for(who);
        self.planners.insert(who, planner);
        Ok(())
    }

    /// Takes a character's goal away, and stops its action.
    pub fn release(&mut self, stage: &mut Stage, who: CharacterId) {
        if self.planners.remove(&who).is_some() {
            stage.stop(who);
        }
    }

    /// Lets each character decide. Call it before each step.
    pub fn play(&mut self, stage: &mut Stage) {
        for (who, planner) in &mut self.planners {
            if planner.status(Self::AGENT) != Some(Status::Running) {
                continue;
            }
            // The planner refuses only time that runs backwards, and a stage's never does.
            let Ok(decision) = planner.tick(&stage.tick_for(*who)) else { continue };
            for _ in &decision.cancel {
                stage.stop(*who);
            }
            // A refusal comes back as an action that failed.
            for action in &decision.actions {
                drop(stage.order(*who, action));
            }
        }
    }

    pub fn status(&self, who: CharacterId) -> Option<Status> {
        self.planner(who)?.status(Self::AGENT)
    }

    /// Why a character's goal failed.
    pub fn failure(&self, who: CharacterId) -> Option<&str> {
        self.planner(who)?.failure(Self::AGENT)
    }

    pub fn planner(&self, who: CharacterId) -> Option<&Planner> {
        self.planners.get(&who)
    }
}
