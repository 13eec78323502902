use std::{fs, path::Path};

use crate::program::{self, Finished};

const SCENE: &str = "assets/scenes/mystery.scene.json";
const LIBRARY: &str = "assets/mystery/mystery.library.json";

/// The exit code, and all that was printed.
fn stage(arguments: &[&str]) -> (i32, String) {
    let mut command = program::command(Path::new(env!("CARGO_MANIFEST_DIR")));
    command.arg("stage").args(arguments);
    let done = Finished::of(command, "");
    (done.code, done.output + &done.errors)
}

#[test]
fn demonstrate_makes_the_shipped_traces_again() {
    let folder = tempfile::tempdir().unwrap();
    let (code, said) = stage(&[
        "demonstrate",
        SCENE,
        "assets/mystery/mystery.lessons.json",
        "-o",
        folder.path().to_str().unwrap(),
    ]);
    assert_eq!((code, said.lines().count()), (0, 3), "{said}");
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/mystery/traces");
    for made in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
        let same =
            fs::read(made.path()).unwrap() == fs::read(shipped.join(made.file_name())).unwrap();
        assert!(
            same,
            "{:?} is out of date; docs/contributing.md says how to make it again",
            made.file_name()
        );
    }
}

#[test]
fn try_tells_what_happens_and_how_it_ended() {
    for (arguments, code, expected) in [
        (&["clara", "Greet(finch)"][..], 0, "Clara, to Finch: “Good evening, Finch.”"),
        (&["clara", "GoTo(study)"], 1, "GoTo(study) failed"),
        (&["clara", "Greet(finch)", "--ticks", "5"], 3, "not met after 5 ticks"),
        (&["clara", "Greet(nobody)"], 2, "the scene has no nobody"),
        (&["nobody", "Greet(finch)"], 2, "mystery.scene.json: the scene has no character nobody"),
    ] {
        let (got, said) = stage(&[&["try", SCENE, LIBRARY], arguments].concat());
        assert!(got == code && said.contains(expected), "{arguments:?}: {got}, {said}");
    }
}

#[test]
fn check_names_every_problem() {
    assert_eq!(stage(&["check", SCENE]).0, 0);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(
        &file,
        super::fixture::COTTAGE
            .replace("[13, 3]", "[0, 0]")
            .replace("[2, 3]", "[0, 1], \"hat\": 1"),
    )
    .unwrap();
    let (code, said) = stage(&["check", file.path().to_str().unwrap()]);
    assert_eq!(
        (code, said.matches("error: ").count(), said.matches("warning: ").count()),
        (2, 2, 1),
        "{said}"
    );
}
