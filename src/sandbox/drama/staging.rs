use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    game::{Error, Name, json},
    sandbox::stage::Scene,
};

pub const DUNGEON_SCENE: &str = include_str!("../../../assets/dramas/dungeon-small.scene.json");

/// A scene's `drama` field: which of its things stand for a drama's plot points.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Staging {
    /// The drama's.
    pub name: String,
    pub player: Name,
    /// By plot point. A denial takes the thing offstage, and a relocation moves it.
    #[serde(default)]
    pub things: BTreeMap<String, Name>,
    /// The plot points whose things stay offstage until their ordering constraints are met.
    #[serde(default)]
    pub waiting: Vec<String>,
}

impl Staging {
    pub fn is_for(scene: &Scene, drama: &str) -> bool {
        scene.other.get("drama").is_some_and(|staging| staging["name"] == drama)
    }

    pub fn of(scene: &Scene) -> Result<Self, Error> {
        let field = scene.other.get("drama").ok_or_else(|| Error::new("the scene has no \"drama\""))?;
        Self::deserialize(field).map_err(|error| json::unlocated(&error).at("\"drama\""))
    }
}
