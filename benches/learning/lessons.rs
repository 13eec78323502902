//! What is learned from, at the usual size and at ten times that.

use std::sync::atomic::AtomicBool;

use playact::internal::{
    game::Game,
    learn::{Options, learn},
    trace::Trace,
};

pub fn opened(files: &[String]) -> Vec<Trace> {
    let open =
        |(number, text): (usize, &String)| Trace::from_jsonl(&format!("take {number}"), text);
    files.iter().enumerate().map(open).collect::<Result<_, _>>().expect("the traces read")
}

/// The library's file, as `playact learn` makes it.
pub fn learned(game: &Game, traces: &[Trace], suggest: bool) -> String {
    let library = learn(
        game,
        &traces.iter().collect::<Vec<_>>(),
        Options { suggest },
        &AtomicBool::new(false),
    );
    library
        .ok()
        .filter(|library| !library.behaviors.is_empty())
        .expect("something is learned")
        .to_json()
}
