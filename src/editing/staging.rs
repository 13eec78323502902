//! Finds and edits the scene in which a drama is played.

use std::path::PathBuf;

use super::plot_events::{PlotEvent, plot_events};
use crate::{
    game::Error,
    project::{Edit, Project, scenes::SCENE_ENDING},
    sandbox::{drama::Staging, stage::Scene},
};

/// The project's scene that stages a drama.
pub struct StagedScene {
    pub path: PathBuf,
    pub scene: Scene,
    pub staging: Result<Staging, Error>,
    /// What its player can bring about.
    pub events: Vec<PlotEvent>,
}

impl StagedScene {
    pub fn find(project: &Project, drama: &str) -> Option<Self> {
        project.texts(SCENE_ENDING).filter(|scene| scene.content.contains("\"drama\"")).find_map(
            |document| {
                let scene = Scene::draft(&document.content)
                    .ok()
                    .filter(|scene| Staging::is_for(scene, drama))?;
                let staging = Staging::of(&scene);
                let events =
                    staging.as_ref().map(|it| plot_events(&scene, &it.player)).unwrap_or_default();
                Some(Self { path: document.path.clone(), staging, events, scene })
            },
        )
    }

    /// The scene with a change to its staging; `None` if that changes nothing.
    pub fn edit(&self, change: impl FnOnce(&mut Staging)) -> Option<Edit> {
        let old = self.staging.as_ref().ok()?;
        let mut new = old.clone();
        change(&mut new);
        (new != *old).then(|| restaged(self.path.clone(), self.scene.clone(), Some(&new)))
    }
}

pub fn restaged(path: PathBuf, mut scene: Scene, staging: Option<&Staging>) -> Edit {
    Staging::set(&mut scene, staging);
    Edit::text(path, scene.to_json())
}
