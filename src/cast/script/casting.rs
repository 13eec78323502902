use serde::{Deserialize, Serialize};

use super::{Catalogue, Role};
use crate::game::{Name, Record};

/// Who plays which role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Casting {
    /// Its own roles. Any other that it names is a pattern of the catalogue.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Role>,
    /// The role with which each character begins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// How long a character waits: for a partner, to act on a cue, or for a goal to give it
    /// something to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patience: Option<f64>,
    /// How far an event carries, where the game does not say who noticed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hearing: Option<f64>,
    /// Groups of words that spoken cues take to mean the same.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub synonyms: Vec<Vec<String>>,
}

/// One character's first role. Its options and motives stay with it, by name, from role to role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub actor: Name,
    pub role: Name,
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub options: Record,
    /// Where its motives start, if not where the role has them.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub motives: Record,
}

impl Part {
    pub fn new(actor: impl Into<Name>, role: impl Into<Name>) -> Self {
        Self { actor: actor.into(), role: role.into(), ..Self::default() }
    }
}

impl Casting {
    pub const PATIENCE: f64 = 300.0;

    pub fn role<'a>(&'a self, name: &Name, catalogue: &'a Catalogue) -> Option<&'a Role> {
        self.roles.iter().find(|role| role.name == *name).or_else(|| catalogue.pattern(name))
    }

    pub fn part(&self, actor: &Name) -> Option<&Part> {
        self.parts.iter().find(|part| part.actor == *actor)
    }

    /// These roles and all that they can change to, each once.
    pub fn reached_from<'a>(
        &'a self,
        first: impl IntoIterator<Item = &'a Name>,
        catalogue: &'a Catalogue,
    ) -> Vec<&'a Role> {
        let mut roles: Vec<&Role> = Vec::new();
        let mut wanted: std::collections::VecDeque<&Name> = first.into_iter().collect();
        while let Some(name) = wanted.pop_front() {
            if let Some(role) =
                self.role(name, catalogue).filter(|_| roles.iter().all(|role| role.name != *name))
            {
                wanted.extend(role.changes.iter().map(|change| &change.role));
                roles.push(role);
            }
        }
        roles
    }

    /// Its own roles, and then the patterns that it uses.
    pub fn roles_in_use<'a>(&'a self, catalogue: &'a Catalogue) -> Vec<&'a Role> {
        let named = self
            .roles
            .iter()
            .map(|role| &role.name)
            .chain(self.parts.iter().map(|part| &part.role));
        self.reached_from(named, catalogue)
    }

    /// The same cast, with a copy of every pattern that it uses.
    #[must_use]
    pub fn self_contained(&self, catalogue: &Catalogue) -> Self {
        Self { roles: self.roles_in_use(catalogue).into_iter().cloned().collect(), ..self.clone() }
    }

    /// A name like `wanted` that no role or pattern has.
    pub fn free_name(&self, wanted: &str, catalogue: &Catalogue) -> Name {
        let numbered = (2..).map(|number| Name::from(format!("{wanted} {number}")));
        let mut names = [Name::from(wanted)].into_iter().chain(numbered);
        names.find(|name| self.role(name, catalogue).is_none()).unwrap_or_default()
    }

    /// Gives an actor a copy of its role, to be changed without touching anyone else's. Returns the
    /// copy's name.
    pub fn adapt(&mut self, actor: &Name, catalogue: &Catalogue) -> Option<Name> {
        let role = self.role(&self.part(actor)?.role, catalogue)?;
        let name = self.free_name(&format!("{} ({actor})", role.name), catalogue);
        self.roles.push(Role { name: name.clone(), ..role.clone() });
        self.parts.iter_mut().find(|part| part.actor == *actor)?.role = name.clone();
        Some(name)
    }

    /// The role of this name, to change. A pattern is first copied into the cast, where it stands
    /// in for the original.
    pub fn role_mut(&mut self, name: &Name, catalogue: &Catalogue) -> Option<&mut Role> {
        if self.roles.iter().all(|role| role.name != *name) {
            self.roles.push(catalogue.pattern(name)?.clone());
        }
        self.roles.iter_mut().find(|role| role.name == *name)
    }
}
