//! The cast that is being worked on: the open scene's, or in an outside game a file of its own.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{CAST_ENDING, PATTERN_ENDING, Selected, run::Run};
use crate::{
    cast::{self, Casting, Catalogue, Fault, Place, Production, Role},
    game::{Error, Name},
    ide::{
        model::{Model, Workspace},
        stage::library_for,
    },
    library::Library,
    sandbox::{
        casting::{self, patterns},
        stage::{self, Kind, Scene},
    },
};

#[derive(Clone)]
pub struct OpenCast {
    pub path: PathBuf,
    pub scene: Option<Arc<Scene>>,
    pub casting: Casting,
    /// The patterns that it can name without holding them.
    pub built_in: Catalogue,
    /// The project's own patterns, which are copied in when they are used.
    pub saved: Vec<(PathBuf, Result<Role, Error>)>,
    /// Without the built-in behaviors.
    pub library: Arc<Library>,
    pub faults: Vec<Fault>,
}

pub fn has_scenes(model: &Model) -> bool {
    model.game().name == stage::NAME
}

pub fn current_path(model: &Model) -> Option<&PathBuf> {
    if has_scenes(model) {
        return model.scene().map(|open| &open.path);
    }
    let paths = || model.project.texts(CAST_ENDING).map(|document| &document.path);
    paths().find(|path| Some(*path) == model.cast.chosen.as_ref()).or_else(|| paths().next())
}

pub fn refresh(model: &mut Model) {
    if model.workspace != Workspace::Cast {
        model.cast.read_at = None;
        return;
    }
    let source = Some((model.project.revision(), current_path(model).cloned()));
    let library_changed = !has_scenes(model)
        && model
            .cast
            .cast()
            .zip(model.reading.as_ref())
            .is_some_and(|(cast, it)| !Arc::ptr_eq(&cast.library, &it.library));
    if model.cast.read_at == source && !library_changed {
        return;
    }
    let open = current_path(model).map(|path| OpenCast::read(model, path));
    let (state, new) = (&mut model.cast, open.as_ref().and_then(|open| open.as_ref().ok()));
    if !state.cast().zip(new).is_some_and(|(old, new)| old.plays_as(new)) {
        state.run = new.and_then(|cast| Run::new(cast, state.transport.seed));
        state.transport.playing = false;
    }
    let stays = |selected: &Selected| match (selected, new) {
        (Selected::Actor(actor), Some(cast)) => {
            cast.casting.part(actor).is_some() || cast.characters().contains(actor)
        }
        (Selected::Role(role), Some(cast)) => cast.role(role).is_some(),
        (_, None) => false,
    };
    let first = || Some(Selected::Actor(new?.casting.parts.first()?.actor.clone()));
    state.selected = state.selected.take().filter(stays).or_else(first);
    (state.open, state.read_at) = (open, source);
}

impl OpenCast {
    fn read(model: &Model, path: &Path) -> Result<Self, Error> {
        let saved = model.project.texts(PATTERN_ENDING).map(|document| {
            (
                document.path.clone(),
                Role::from_json(&document.content)
                    .map_err(|it| it.in_file(document.path.display())),
            )
        });
        let scene = model
            .scene()
            .filter(|_| has_scenes(model))
            .map(|open| open.scene.clone())
            .transpose()?;
        let (casting, built_in, library) = match &scene {
            Some(scene) => {
                (scene.cast.clone(), patterns::catalogue(), library_for(&model.project, scene))
            }
            None => {
                let text = model.project.text(path).map_or("", |text| text.as_str());
                let (casting, _) =
                    Production::parts(text).map_err(|error| error.in_file(path.display()))?;
                let learned = model.reading.as_ref().map(|reading| reading.library.clone());
                (
                    casting,
                    Catalogue::default(),
                    learned.unwrap_or_else(|| Library::empty(model.game().clone()).into()),
                )
            }
        };
        let cast = Self {
            path: path.into(),
            scene,
            casting,
            built_in,
            saved: saved.collect(),
            library,
            faults: Vec::new(),
        };
        Ok(Self { faults: cast.faults_of(&cast.casting), ..cast })
    }

    fn plays_as(&self, other: &Self) -> bool {
        self.scene == other.scene
            && (Arc::ptr_eq(&self.library, &other.library) || self.library == other.library)
    }

    /// What would be wrong if the cast were this one.
    pub fn faults_of(&self, casting: &Casting) -> Vec<Fault> {
        match &self.scene {
            Some(scene) => casting::faults(
                &Scene { cast: casting.clone(), ..Scene::clone(scene) },
                &self.library,
            ),
            None => cast::faults(casting, &self.built_in, &self.library, None),
        }
    }

    pub fn for_shipping(&self) -> Production {
        let supplemented =
            self.scene.as_ref().map(|_| patterns::supplemented(&self.library, &self.casting));
        Production::for_shipping(
            &self.casting,
            &self.built_in,
            supplemented.as_ref().unwrap_or(&self.library),
        )
    }

    /// The built-in patterns, and the project's own.
    pub fn catalogue(&self) -> Catalogue {
        let mut catalogue = self.built_in.clone();
        for pattern in self.saved_patterns() {
            catalogue.add(pattern.clone());
        }
        catalogue
    }

    fn saved_patterns(&self) -> impl Iterator<Item = &Role> {
        self.saved.iter().filter_map(|(_, pattern)| pattern.as_ref().ok())
    }

    pub fn role(&self, name: &Name) -> Option<&Role> {
        self.casting
            .role(name, &self.built_in)
            .or_else(|| self.saved_patterns().find(|it| it.name == *name))
    }

    pub fn holds(&self, role: &Name) -> bool {
        self.casting.roles.iter().any(|own| own.name == *role)
    }

    /// Every role and pattern that a character could be given, each once.
    pub fn role_names(&self) -> Vec<Name> {
        let patterns = self
            .catalogue()
            .patterns
            .into_iter()
            .map(|pattern| pattern.name)
            .filter(|it| !self.holds(it));
        self.casting.roles.iter().map(|role| role.name.clone()).chain(patterns).collect()
    }

    /// The cast with a copy of each of the project's patterns that it names, so that its file stands by itself.
    pub fn completed(&self, mut casting: Casting) -> Casting {
        let catalogue = self.catalogue();
        let is_lacking = |role: &&Role| casting.role(&role.name, &self.built_in).is_none();
        let lacking: Vec<Role> =
            casting.roles_in_use(&catalogue).into_iter().filter(is_lacking).cloned().collect();
        casting.roles.extend(lacking);
        casting
    }

    pub fn characters(&self) -> Vec<Name> {
        self.scene
            .iter()
            .flat_map(|scene| scene.of_kind(Kind::Character))
            .map(|piece| piece.id.clone())
            .collect()
    }

    /// What a thing is called.
    pub fn title(&self, id: &Name) -> String {
        self.scene
            .as_ref()
            .and_then(|scene| scene.piece(id))
            .map_or(id.as_str(), |piece| piece.title())
            .into()
    }

    pub fn faults_in_role<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a Fault> {
        self.faults
            .iter()
            .filter(move |fault| matches!(&fault.place, Place::Role { role, .. } if role == name))
    }

    pub fn faults_in_part<'a>(&'a self, id: &'a Name) -> impl Iterator<Item = &'a Fault> {
        self.faults
            .iter()
            .filter(move |fault| matches!(&fault.place, Place::Part { actor, .. } if actor == id))
    }
}
