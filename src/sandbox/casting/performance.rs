use std::sync::Arc;

use super::patterns;
use crate::{
    cast::{self, CastFault, Happening, Troupe},
    game::{Entity, Error, Name, State, Tick, Value},
    library::Library,
    sandbox::stage::{Scene, Stage},
};

/// A scene's cast, playing on a stage of that scene. Each character decides on what it alone knows.
#[derive(Clone, Debug)]
pub struct CastPerformance {
    troupe: Troupe,
    /// Pairs of a character and a thing that its options name. It is told of the thing before it
    /// first decides.
    briefings: Vec<(Name, Name)>,
}

/// Everything that is wrong with a scene's cast, given the scene's own library.
pub fn faults(scene: &Scene, library: &Library) -> Vec<CastFault> {
    let things =
        State::new(scene.things.iter().map(|piece| Entity::new(&piece.id, piece.kind.as_str())));
    let library = patterns::supplemented(library, &scene.cast);
    let mut faults = cast::faults(&scene.cast, &patterns::catalogue(), &library, Some(&things));
    for part in &scene.cast.parts {
        let kind =
            things.entity(&part.actor).map(|thing| &thing.kind).filter(|kind| *kind != "character");
        faults.extend(kind.map(|kind| {
            CastFault::of_part(part, None, format!("it is a {kind}, and not a character"))
        }));
    }
    faults
}

impl CastPerformance {
    /// The built-in patterns' behaviors stand in for any that the library lacks. Whatever
    /// [`faults`] finds is left out.
    pub fn new(scene: &Scene, library: Arc<Library>, seed: u64) -> Self {
        let library = Arc::new(patterns::supplemented(&library, &scene.cast));
        let briefings = scene.cast.parts.iter().flat_map(|part| {
            part.options
                .values()
                .iter()
                .filter_map(Value::as_text)
                .map(|thing| (part.actor.clone(), thing.clone()))
        });
        Self {
            troupe: Troupe::new(library, &scene.cast, &patterns::catalogue(), seed),
            briefings: briefings.collect(),
        }
    }

    /// Lets each character decide. Call it before each step. One who is down or offstage is out of
    /// the performance until it is back.
    pub fn play(&mut self, stage: &mut Stage) {
        for (actor, thing) in std::mem::take(&mut self.briefings) {
            if let Some(who) = stage.who(&actor).filter(|who| stage.known(*who, &thing).is_none()) {
                // A thing that is not in the scene is reported by `faults`, and whatever refers to
                // it is disabled.
                drop(stage.tell(who, &thing));
            }
        }
        let mut view =
            |actor: &Name| stage.who(actor).map(|who| (stage.tick_for(who), stage.is_able(who)));
        let views: Vec<Option<Tick>> = self
            .troupe
            .actors_by_index()
            .map(|actor| view(actor?).and_then(|(tick, able)| able.then_some(tick)))
            .collect();
        let moment = Tick::new(stage.time(), State::default());
        // A troupe refuses only time that runs backwards, and a stage's never does.
        let Ok(decision) = self.troupe.tick_with(&moment, &|index, _| views[index].as_ref()) else {
            return;
        };
        for who in decision.cancel.iter().filter_map(|actor| stage.who(actor)).collect::<Vec<_>>() {
            stage.stop(who);
        }
        // A refusal comes back as an action that failed.
        for action in &decision.actions {
            drop(stage.act(action));
        }
    }

    /// What began, ended or changed in the last [`Self::play`].
    pub fn happenings(&self) -> &[Happening] {
        self.troupe.happenings()
    }

    /// Leaves a character to the author or the player. It still notices what happens around it.
    pub fn take_over(&mut self, actor: &Name) -> Result<(), Error> {
        self.troupe.take_over(actor)
    }

    pub fn hand_back(&mut self, actor: &Name) -> Result<(), Error> {
        self.troupe.hand_back(actor)
    }

    /// For portraits, explanations and saving.
    pub fn troupe(&self) -> &Troupe {
        &self.troupe
    }

    pub fn troupe_mut(&mut self) -> &mut Troupe {
        &mut self.troupe
    }
}
