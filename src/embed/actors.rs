//! The actors of an agent, as a game gives them.

use crate::{
    game::{Error, Name},
    planner,
};

/// The entities that an agent may give actions to. An array or a `Vec` of ids converts to this.
#[derive(Clone, Debug, PartialEq)]
pub struct Actors(pub(super) planner::Actors);

impl Actors {
    /// Every entity for which a condition holds at the time, such as `mine` or `kind == "guard"`:
    /// for a side whose units come and go.
    ///
    /// # Errors
    /// If the text is not a condition.
    pub fn matching(condition: &str) -> Result<Self, Error> {
        Ok(Self(planner::Actors::Where(condition.parse()?)))
    }
}

impl<Id: Into<Name>> FromIterator<Id> for Actors {
    fn from_iter<I: IntoIterator<Item = Id>>(ids: I) -> Self {
        let mut seen = std::collections::HashSet::new();
        Self(planner::Actors::These(
            ids.into_iter().map(Id::into).filter(|id| seen.insert(id.clone())).collect(),
        ))
    }
}

impl<Id: Into<Name>, const N: usize> From<[Id; N]> for Actors {
    fn from(ids: [Id; N]) -> Self {
        ids.into_iter().collect()
    }
}

impl<Id: Into<Name>> From<Vec<Id>> for Actors {
    fn from(ids: Vec<Id>) -> Self {
        ids.into_iter().collect()
    }
}
