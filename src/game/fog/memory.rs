//! Turns the states that a side is shown into the states that it knows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Eye, LastSeen, Leads, SearchMap, Sight};
use crate::game::{Context, Entity, Game, Point, Record, State, Value};

const REMEMBERED: &str = "remembered";

/// Gives an entity the attributes of fog. `leads` are for one that can go and look.
pub fn annotate(attributes: &mut Record, remembered: bool, leads: Option<Leads>) {
    attributes.set(REMEMBERED, remembered);
    if let Some(Leads { hidden, unexplored }) = leads {
        let value =
            |cell: Option<[i32; 2]>| cell.map_or(Value::Null, |[x, y]| Point::new(x, y).into());
        attributes.set("nearest_hidden", value(hidden));
        attributes.set("nearest_unexplored", value(unexplored));
    }
}

/// Whether a state has the attributes of fog.
pub fn is_annotated(state: &State) -> bool {
    state.of_kind(None).any(|entity| entity.attributes.get(REMEMBERED).is_some())
}

/// What one side has seen of one level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Memory {
    things: LastSeen<Arc<Entity>>,
    search: SearchMap,
    /// The last result, with which the next shares the entities that did not change.
    #[serde(skip)]
    known: State,
}

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.things.is_empty() && self.search.is_empty()
    }

    /// The state with the entities that are remembered, and with the attributes of fog. It is
    /// returned as it is if the game has no fog, or if it has those attributes already.
    pub fn recall(&mut self, game: &Game, time: f64, shown: State) -> State {
        let Some(fog) = game.fog.as_ref().filter(|_| !is_annotated(&shown)) else {
            return shown;
        };
        let context = Context::new(game, &shown);
        let eye = |entity| {
            let radius = context.eval_on(&fog.sight, entity).number().filter(|it| *it >= 0.0)?;
            Some(Eye { at: entity.position?, radius })
        };
        let eyes: Vec<Option<Eye>> = shown.of_kind(None).map(eye).collect();
        let sight = Sight {
            eyes: eyes.iter().flatten().copied().collect(),
            terrain: shown.terrain(),
            walls_hide: fog.walls_hide,
        };
        // The side's own eyes are never out of sight, so one that is missing is gone.
        let others = shown.members().zip(&eyes).filter(|(_, eye)| eye.is_none());
        self.things.update(time, others.map(|(it, _)| it.clone()).collect(), &sight, fog.linger);
        // One may have changed sides, and so be an eye now.
        let remembered = self.things.remembered().filter(|it| shown.entity(&it.id).is_none());

        let solid = shown.members().chain(remembered.clone()).filter(|entity| {
            fog.solid.as_ref().is_some_and(|solid| context.eval_on(solid, entity).holds())
        });
        let mut leads = self.search.update(&sight, solid.filter_map(|it| it.position)).into_iter();

        let annotated = |entity: &Entity, remembered, leads| {
            let mut entity = entity.clone();
            annotate(&mut entity.attributes, remembered, leads);
            match self.known.locate(&entity.id) {
                Some((_, known)) if **known == entity => known.clone(),
                _ => Arc::new(entity),
            }
        };
        let in_view = shown.of_kind(None).zip(&eyes);
        let entities = in_view
            .map(|(entity, eye)| annotated(entity, false, eye.and_then(|_| leads.next())))
            .chain(remembered.map(|entity| annotated(entity, true, None)))
            .collect();
        self.known =
            self.known.next(entities, shown.globals().clone()).on_terrain(shown.terrain().clone());
        self.known.clone()
    }
}
