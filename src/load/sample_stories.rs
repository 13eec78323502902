//! The stories that the binary carries.

use crate::sandbox::stage::mystery;

pub struct Sample {
    pub name: &'static str,
    /// The domain, the problem and the story file.
    pub texts: [&'static str; 3],
    /// The scene in which it is played, which has the same name.
    pub scene: Option<&'static str>,
}

macro_rules! sample {
    ($name:literal, $scene:expr) => {
        Sample {
            name: $name,
            texts: [
                include_str!(concat!("../../assets/stories/", $name, "/domain.pddl")),
                include_str!(concat!("../../assets/stories/", $name, "/problem.pddl")),
                include_str!(concat!("../../assets/stories/", $name, "/", $name, ".story.json")),
            ],
            scene: $scene,
        }
    };
}

pub const SAMPLES: [Sample; 4] = [
    sample!("island", Some(include_str!("../../assets/stories/island/island.scene.json"))),
    sample!("mystery", Some(mystery::SCENE_FILE)),
    sample!("spy", None),
    sample!("princess", None),
];
