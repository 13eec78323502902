use std::sync::Arc;

use super::{CharacterId, Line, Pursuits, Scene, Stage};
use crate::{
    cast::Troupe,
    game::{Call, Error, Name},
    library::Library,
    planner::Planner,
    sandbox::casting::CastPerformance,
    trace::Trace,
};

/// The attribute by which a cast's cues tell the player's character from the others.
const PLAYER: &str = "player";

/// What controls a character.
#[derive(Clone, Debug, Default)]
pub enum Layer {
    /// Its script in the scene, if it has one.
    #[default]
    Script,
    /// An earlier take, action for action.
    Take(Arc<Trace>),
    /// A goal, by learned behaviors.
    Goal(Call),
    /// Its role in the scene's cast.
    Role,
}

/// A stage on which each character is played by its own layer, and one by the caller.
#[derive(Clone, Debug)]
pub struct Ensemble {
    pub stage: Stage,
    player: Option<CharacterId>,
    pursuits: Pursuits,
    performance: Option<CastPerformance>,
}

impl Ensemble {
    pub fn new(
        scene: &Scene,
        library: Arc<Library>,
        seed: u64,
        layer: impl Fn(&Name) -> Layer,
    ) -> Result<Self, Error> {
        let (mut stage, mut cast) = (Stage::new(scene)?, scene.clone());
        let mut pursuits = Pursuits::new(library.clone(), seed);
        for who in stage.characters() {
            let id = stage.id(who).clone();
            match layer(&id) {
                Layer::Script | Layer::Role => {}
                Layer::Take(take) => stage.set_script(who, Line::of_take(&take, &id)),
                Layer::Goal(goal) => {
                    stage.set_script(who, Vec::new());
                    pursuits.pursue(&mut stage, who, &goal).map_err(|error| error.at(&id))?;
                }
            }
        }
        cast.cast.parts.retain(|part| matches!(layer(&part.actor), Layer::Role));
        let performance =
            (!cast.cast.parts.is_empty()).then(|| CastPerformance::new(&cast, library, seed));
        Ok(Self { stage, player: None, pursuits, performance })
    }

    /// Leaves a character to the caller from now on. The one that the caller had goes back to its
    /// role, if it has one.
    pub fn hand_to_player(&mut self, who: CharacterId) -> Result<(), Error> {
        self.pursuits.release(&mut self.stage, who);
        self.stage.set_script(who, Vec::new());
        self.stage.stop(who);
        let (before, id) = (
            self.player.replace(who).map(|before| self.stage.id(before).clone()),
            self.stage.id(who).clone(),
        );
        let Some(performance) = &mut self.performance else { return Ok(()) };
        // Either character may have no part in the cast, so errors are ignored.
        if let Some(before) = before {
            performance.hand_back(&before).ok();
            self.stage.set(&before, PLAYER, false)?;
        }
        performance.take_over(&id).ok();
        self.stage.set(&id, PLAYER, true)
    }

    /// The characters that play their roles, if any do.
    pub fn troupe(&self) -> Option<&Troupe> {
        self.performance.as_ref().map(CastPerformance::troupe)
    }

    /// The planner of a character that pursues one goal.
    pub fn planner(&self, who: CharacterId) -> Option<&Planner> {
        self.pursuits.planner(who)
    }

    /// Lets all but the player decide, and plays one tick.
    pub fn step(&mut self) {
        // The cast would consume the events of the player's character and cancel its action, so
        // both are saved and restored.
        let own = self.player.map(|who| {
            (who, self.stage.person(who).mind.inbox.clone(), self.stage.person(who).order.clone())
        });
        self.pursuits.play(&mut self.stage);
        if let Some(performance) = &mut self.performance {
            performance.play(&mut self.stage);
        }
        if let Some((who, news, order)) = own {
            let person = self.stage.person_mut(who);
            (person.mind.inbox, person.order) = (news, order);
        }
        self.stage.step();
    }
}
