//! Behaviors in plain words: sentences, help, reasons, and the author's names.

mod names;
mod reasons;
mod sentences;

use playact::internal::{
    game::Game,
    library::Library,
    project::files,
    wording::{Glossary, plain_text},
};

fn library(game: &Game, script: &str) -> Library {
    let mut library = Library::empty(game.clone());
    library.apply_script(script).unwrap();
    library
}

fn sample() -> Library {
    files::load_library("behaviors/light-rush.library.json".as_ref()).unwrap()
}

/// The sentence of the last step of the first behavior.
fn sentence(library: &Library) -> String {
    let behavior = &library.edited_behaviors()[0];
    Glossary::of(library).step(behavior, behavior.steps.last().unwrap()).to_string()
}

#[test]
fn show_prints_sentences_when_asked_to_be_plain() {
    let folder = crate::program::Folder::new();
    folder.write("rush.library.json", sample().to_json());
    let printed = folder.run("show --plain rush.library.json").printed_with(0);
    assert_eq!(printed, plain_text(&sample()));
    crate::program::assert_mentions(
        &printed,
        &["To win the game:", "Each Light kills the nearest enemy"],
    );
    assert!(!printed.contains("where") && !printed.contains("globals"), "{printed}");
}
