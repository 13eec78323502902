//! A cast that is being edited, with the patterns that it can use and the errors that it has.

use std::{path::PathBuf, sync::Arc};

use crate::{
    cast::{self, CastFault, CastWithLibrary, Casting, Catalogue, FaultLocation, Role},
    game::{Error, Name},
    library::Library,
    sandbox::{
        casting::{self, patterns},
        stage::{Kind, Scene},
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
    /// The project's library, without the built-in patterns' behaviors.
    pub library: Arc<Library>,
    pub faults: Vec<CastFault>,
}

impl OpenCast {
    /// Whether a scene that is playing with this cast can go on with the other.
    pub fn plays_as(&self, other: &Self) -> bool {
        self.scene == other.scene
            && (Arc::ptr_eq(&self.library, &other.library) || self.library == other.library)
    }

    /// What would be wrong if the cast were this one.
    pub fn faults_of(&self, casting: &Casting) -> Vec<CastFault> {
        match &self.scene {
            Some(scene) => casting::faults(
                &Scene { cast: casting.clone(), ..Scene::clone(scene) },
                &self.library,
            ),
            None => cast::faults(casting, &self.built_in, &self.library, None),
        }
    }

    pub fn for_shipping(&self) -> CastWithLibrary {
        let supplemented =
            self.scene.as_ref().map(|_| patterns::supplemented(&self.library, &self.casting));
        CastWithLibrary::for_shipping(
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

    /// The cast with a copy of each of the project's patterns that it names, so that its file
    /// stands by itself.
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

    pub fn faults_in_role<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a CastFault> {
        self.faults
            .iter()
            .filter(move |fault| matches!(&fault.location, FaultLocation::Role { role, .. } if role == name))
    }

    pub fn faults_in_part<'a>(&'a self, id: &'a Name) -> impl Iterator<Item = &'a CastFault> {
        self.faults
            .iter()
            .filter(move |fault| matches!(&fault.location, FaultLocation::Part { actor, .. } if actor == id))
    }
}
