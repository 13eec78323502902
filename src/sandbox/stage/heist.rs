//! The sample scene for playing with the keys: a thief, a chest and two guards on their rounds.

pub const NAME: &str = "heist";

pub const SCENE_FILE: &str = include_str!("../../../assets/scenes/heist.scene.json");
