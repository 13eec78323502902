use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    game::{Error, Name, json},
    sandbox::stage::Scene,
};

pub const DUNGEON_SCENE: &str = include_str!("../../../assets/dramas/dungeon-small.scene.json");

/// A scene's `drama` field: which of its things stand for a drama's plot points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Staging {
    /// The drama's.
    pub name: String,
    pub player: Name,
    /// By plot point. A denial takes the thing offstage, and a relocation moves it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub things: BTreeMap<String, Name>,
    /// The plot points whose things stay offstage until their ordering constraints are met.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waiting: Vec<String>,
}

impl Staging {
    /// With the scene's lead as the player, and no things yet.
    pub fn new(drama: &str, scene: &Scene) -> Self {
        let player = scene.lead().map(|piece| piece.id.clone());
        Self {
            name: drama.into(),
            player: player.unwrap_or_default(),
            things: BTreeMap::new(),
            waiting: Vec::new(),
        }
    }

    /// Gives a scene this staging in place of any that it has, or with `None` leaves it without.
    pub fn set(scene: &mut Scene, staging: Option<&Self>) {
        match staging.and_then(|staging| serde_json::to_value(staging).ok()) {
            Some(field) => scene.other.insert("drama".into(), field),
            None => scene.other.shift_remove("drama"),
        };
    }

    /// Updates the staging for a renamed plot point, or with `None` for a deleted one.
    pub fn follow_point(&mut self, old: &str, new: Option<&str>) {
        let thing = self.things.remove(old);
        self.things.extend(new.map(String::from).zip(thing));
        let follow = |point: String| if point == old { new.map(String::from) } else { Some(point) };
        self.waiting = self.waiting.drain(..).filter_map(follow).collect();
    }

    /// Updates the staging for a renamed thing, or with `None` for a deleted one.
    pub fn follow_thing(&mut self, old: &Name, new: Option<&Name>) {
        self.things.retain(|_, id| id != old || new.is_some());
        if let Some(new) = new {
            for id in self.things.values_mut().chain([&mut self.player]).filter(|id| **id == *old) {
                *id = new.clone();
            }
        }
    }

    pub fn is_for(scene: &Scene, drama: &str) -> bool {
        scene.other.get("drama").is_some_and(|staging| staging["name"] == drama)
    }

    pub fn of(scene: &Scene) -> Result<Self, Error> {
        let field =
            scene.other.get("drama").ok_or_else(|| Error::new("the scene has no \"drama\""))?;
        Self::deserialize(field).map_err(|error| json::unlocated(&error).at("\"drama\""))
    }
}
