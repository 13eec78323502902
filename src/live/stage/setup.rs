//! The settings of a take: the scene, the author's character, and what plays each of the others.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::StageGame;
use crate::{
    game::{Call, Error, Name, ParamType},
    live::{PlayMode, Setup, StartedGame},
    planner::Actors,
    project::{
        Project, files,
        scenes::{SCENE_ENDING, library_for},
    },
    sandbox::stage::{Cell, Ensemble, Kind, Layer, Piece, Scene, mystery},
};

#[derive(Clone, Debug, PartialEq)]
pub enum PlayedBy {
    Script,
    Role,
    Take(PathBuf),
    Goal(Call),
}

#[derive(Clone, Debug, Default)]
pub struct StageSetup {
    /// With `None`, the project's first scene, or else the built-in mystery.
    pub scene: Option<PathBuf>,
    /// The author's character. With `None`, the scene's [lead](Scene::lead).
    pub actor: Option<Name>,
    /// With `None`, where the scene has that character.
    pub start: Option<Cell>,
    pub parts: BTreeMap<Name, PlayedBy>,
    /// Everyone with a role plays it, unless `parts` says otherwise.
    pub in_roles: bool,
    pub shows_only_known: bool,
    /// Until this tick, the author's character is played by its part too.
    pub from: u32,
    /// A paused moment, to go on from in place of the scene's beginning.
    pub moment: Option<Arc<Ensemble>>,
    /// For the choices of a library that plays the author's character.
    pub seed: u64,
    /// For the header of a trace.
    pub names: String,
    /// The ticks before `from`, as far as they have been played.
    pub lead_in: RefCell<LeadIn>,
}

impl StageSetup {
    /// For playing a scene as a player would: the others in their roles, and only what the
    /// character knows in view.
    pub fn party(project: &Project, scene: Option<PathBuf>, actor: Option<Name>) -> Self {
        Self { scene, actor, in_roles: true, shows_only_known: true, ..Self::default() }
            .finished(project)
    }

    /// For a new take from where a game stands.
    pub fn going_on_from(self, project: &Project, game: &StageGame, actor: Name) -> Self {
        let moment = Some(Arc::new(game.ensemble.clone()));
        Self {
            actor: Some(actor),
            start: None,
            moment,
            shows_only_known: game.shows_only_known,
            ..self
        }
        .finished(project)
    }

    /// How many ticks are played before the take begins.
    pub fn leading_ticks(&self) -> u32 {
        if self.moment.is_some() { 0 } else { self.from }
    }

    /// With the description that its traces get, and with no lead-in played yet.
    #[must_use]
    pub fn finished(self, project: &Project) -> Self {
        let scene = self.read(project).unwrap_or_default();
        let actor = self.actor(&scene).map_or("nobody", Piece::title);
        Self {
            names: format!("in {}, as {actor}", self.title()),
            lead_in: RefCell::default(),
            ..self
        }
    }

    pub fn path(&self, project: &Project) -> Option<PathBuf> {
        let chosen = self.scene.clone().filter(|path| project.text(path).is_some());
        chosen.or_else(|| Some(project.texts(SCENE_ENDING).next()?.path.clone()))
    }

    pub fn read(&self, project: &Project) -> Result<Scene, Error> {
        if let Some(moment) = &self.moment {
            return Ok(moment.stage.scene().clone());
        }
        match self.path(project).and_then(|path| Some((project.text(&path)?, path))) {
            Some((text, path)) => {
                Scene::from_json(text).map_err(|error| error.in_file(path.display()))
            }
            None => mystery::scene(),
        }
    }

    pub fn actor<'a>(&self, scene: &'a Scene) -> Option<&'a Piece> {
        let chosen = scene
            .of_kind(Kind::Character)
            .find(|piece| Some(&piece.id) == self.actor.as_ref() && piece.at.is_some());
        chosen.or_else(|| scene.lead().filter(|piece| piece.at.is_some()))
    }

    pub fn part(&self, scene: &Scene, id: &Name) -> PlayedBy {
        let usual = if self.in_roles && scene.cast.part(id).is_some() {
            PlayedBy::Role
        } else {
            PlayedBy::Script
        };
        self.parts.get(id).cloned().unwrap_or(usual)
    }

    /// The scene at its first tick.
    pub fn ensemble(&self, project: &Project, purpose: PlayMode) -> Result<Ensemble, Error> {
        let mut scene = self.read(project)?;
        if let Some((actor, start)) =
            self.actor(&scene).map(|actor| actor.id.clone()).zip(self.start)
            && let Some(actor) = scene.piece_mut(&actor)
        {
            actor.at = Some(start);
        }
        let scene = &scene;
        let library_plays =
            self.actor(scene).map(|actor| &actor.id).filter(|_| purpose == PlayMode::Rehearse);
        let mut layers = BTreeMap::new();
        for id in scene.of_kind(Kind::Character).map(|piece| &piece.id) {
            let gone = |path: &Path| {
                Error::new("this take is no longer in the project").in_file(path.display())
            };
            let layer = match self.part(scene, id) {
                PlayedBy::Goal(_) if library_plays == Some(id) => Layer::Script,
                PlayedBy::Script => Layer::Script,
                PlayedBy::Role => Layer::Role,
                PlayedBy::Take(path) => {
                    Layer::Take(project.trace(&path).ok_or_else(|| gone(&path))?.content.clone())
                }
                PlayedBy::Goal(goal) => Layer::Goal(goal),
            };
            layers.insert(id, layer);
        }
        let layer = |id: &Name| layers.get(id).cloned().unwrap_or_default();
        Ensemble::new(scene, library_for(project, scene), 0, layer)
    }

    /// `ticks` are played here and now, unless the lead-in has been played in the background.
    pub fn start_after(
        &self,
        ticks: u32,
        project: &Project,
        purpose: PlayMode,
    ) -> Result<StartedGame, Error> {
        let scene = self.read(project)?;
        let nobody = || Error::new("this scene has no character on stage; place one in Scenes");
        let actor = self.actor(&scene).ok_or_else(nobody)?.id.clone();
        let ready =
            self.moment.as_deref().cloned().or_else(|| self.lead_in.borrow().played(project));
        let play = || {
            self.ensemble(project, purpose).map(|mut ensemble| {
                for _ in 0..ticks {
                    ensemble.step();
                }
                ensemble
            })
        };
        let ensemble = ready.map_or_else(play, Ok)?;
        let mut game = StageGame::new(ensemble, &actor, self.shows_only_known)?;
        let goal = match self.part(&scene, &actor) {
            PlayedBy::Goal(goal) if purpose == PlayMode::Rehearse => Some(goal),
            _ => None,
        };
        if let Some(goal) = &goal {
            let params = project.game().goal(&goal.name).into_iter().flat_map(|goal| &goal.params);
            let things =
                params.zip(&goal.args).filter(|(param, _)| param.kind == ParamType::Entity);
            things
                .filter_map(|(_, id)| id.as_text())
                .try_for_each(|id| game.ensemble.stage.tell(game.who, id))?;
        }
        Ok(StartedGame {
            game: Box::new(game),
            actors: Actors::These(vec![actor]),
            goal,
            seed: self.seed,
        })
    }
}

impl Setup for StageSetup {
    fn title(&self) -> String {
        self.scene.as_deref().map_or(mystery::NAME.into(), files::stem)
    }

    fn about(&self) -> String {
        self.names.clone()
    }

    fn start(&self, project: &Project, purpose: PlayMode) -> Result<StartedGame, Error> {
        self.start_after(self.from, project, purpose)
    }

    fn preview(&self, project: &Project, purpose: PlayMode) -> Option<Result<StartedGame, Error>> {
        Some(self.start_after(0, project, purpose))
    }
}

/// The ticks before a take that starts late, which can be played ahead of time.
#[derive(Clone, Debug, Default)]
pub struct LeadIn {
    /// The revision of the project from which it is played.
    pub revision: Option<u64>,
    pub played: Option<Ensemble>,
}

impl LeadIn {
    /// `None` until it has been played with the project as it now is.
    pub fn played(&self, project: &Project) -> Option<Ensemble> {
        self.played.as_ref().filter(|_| self.revision == Some(project.revision())).cloned()
    }
}
