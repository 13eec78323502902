//! A library that is written as a script, where a test has no need to learn one.

use playact::internal::{
    game::{Error, Game},
    library::Library,
};

pub fn library_from_script(text: &str, game: &Game) -> Result<Library, Vec<Error>> {
    let mut library = Library::empty(Library::with_top(game).0);
    library.apply_script(text).map(|()| library)
}
