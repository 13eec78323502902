use super::Role;
use crate::game::Name;

/// The patterns that a cast may name without holding them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalogue {
    pub patterns: Vec<Role>,
}

impl Catalogue {
    pub fn pattern(&self, name: &Name) -> Option<&Role> {
        self.patterns.iter().find(|pattern| pattern.name == *name)
    }

    /// Adds a pattern, in place of any of its name.
    pub fn add(&mut self, pattern: Role) {
        match self.patterns.iter_mut().find(|known| known.name == pattern.name) {
            Some(known) => *known = pattern,
            None => self.patterns.push(pattern),
        }
    }
}
