use std::sync::Arc;

use crate::{game::Error, library};

/// Everything learned for one game. Clones share it, so any number of runtimes and threads can use
/// one.
#[derive(Clone, Debug)]
pub struct Library(pub(crate) Arc<library::Library>);

impl Library {
    /// Reads what `playact learn` or `playact export --format json` wrote.
    ///
    /// # Errors
    /// If the text is not a library, is of a newer version, or has a behavior that does not fit its
    /// game.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        library::Library::from_json(text).map(|library| Self(Arc::new(library)))
    }

    /// The name of the game that it was learned for.
    pub fn game(&self) -> &str {
        &self.0.game.name
    }

    #[doc(hidden)]
    pub fn source(&self) -> &library::Library {
        &self.0
    }
}
