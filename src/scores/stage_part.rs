//! Whom a library plays in the levels of the stage.

use std::{any::Any, fmt, path::Path};

use serde::{Deserialize, Serialize};

use crate::{
    game::{Call, Error, Name},
    library::Library,
    live::{
        Setup,
        stage::{PlayedBy, StageSetup},
    },
    project::{Project, files},
    sandbox::stage::mystery,
};

/// A scene, one of its characters, and that character's goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct StagePart {
    /// Its path in the project. Without one, it is the built-in mystery.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
    pub character: Name,
    pub goal: Call,
}

impl StagePart {
    /// The part that `setup` gives the library. `None` for the set-up of another game.
    pub fn of(
        setup: &dyn Setup,
        project: &Project,
        library: &Library,
    ) -> Result<Option<Self>, Error> {
        let Some(setup) = (setup as &dyn Any).downcast_ref::<StageSetup>() else { return Ok(None) };
        let scene = setup.read(project)?;
        let nobody = || Error::new("this scene has no character on stage; place one in Scenes");
        let character = setup.actor(&scene).ok_or_else(nobody)?.id.clone();
        let goal = match setup.part(&scene, &character) {
            PlayedBy::Goal(goal) => Some(goal),
            _ => library.top.clone(),
        };
        let no_goal = || Error::new("the library has no top goal; choose a goal in Rehearse");
        let scene = setup.path(project).map(|path| project.shorten(&path));
        Ok(Some(Self { scene, character, goal: goal.ok_or_else(no_goal)? }))
    }

    /// The set-up in which the library plays this part, and the others their roles.
    pub fn setup(&self, project: &Project) -> Result<StageSetup, Error> {
        let scene = self.scene.as_ref().map(|path| project.folder().join(path));
        if let Some(gone) = scene.as_ref().filter(|path| project.text(path).is_none()) {
            return Err(
                Error::new("this scene is no longer in the project").in_file(gone.display())
            );
        }
        let setup = StageSetup {
            scene,
            actor: Some(self.character.clone()),
            parts: [(self.character.clone(), PlayedBy::Goal(self.goal.clone()))].into(),
            in_roles: true,
            ..StageSetup::default()
        };
        Ok(setup.finished(project))
    }
}

/// As `finch in mystery, pursuing Greet(clara)`.
impl fmt::Display for StagePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scene =
            self.scene.as_ref().map_or(mystery::NAME.into(), |it| files::stem(Path::new(it)));
        write!(f, "{} in {scene}, pursuing {}", self.character, self.goal)
    }
}
