//! A program that follows a release's manual must keep working. Those in `tests/frozen/programs`
//! are such programs, so a change that fails one would break a user's too. They use only what the
//! manual shows, which includes the crate's documentation, and need not use all of it.

#[rustfmt::skip]
#[path = "../../frozen/programs/api.rs"]
mod api;

#[rustfmt::skip]
#[path = "../../frozen/programs/fallback.rs"]
mod fallback;
#[rustfmt::skip]
#[path = "../../frozen/programs/keys.rs"]
mod keys;
mod transcript;

use std::{
    fs,
    path::{Path, PathBuf},
};

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut files: Vec<PathBuf> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    files.sort();
    files
}

fn programs(ending: &str) -> Vec<PathBuf> {
    let mut files = files_in("tests/frozen/programs");
    files.retain(|path| path.extension().is_some_and(|it| it == ending));
    assert!(!files.is_empty(), "there is no frozen .{ending} file");
    files
}

#[test]
fn the_commands_answer_as_they_did() {
    for path in programs("transcript") {
        let folder = tempfile::tempdir().unwrap();
        for input in files_in("tests/frozen/programs") {
            fs::copy(&input, folder.path().join(input.file_name().unwrap())).unwrap();
        }
        let played = transcript::play(&fs::read_to_string(&path).unwrap(), folder.path());
        played.unwrap_or_else(|fault| panic!("{}: {fault}", path.display()));
    }
}

#[test]
fn a_transcript_fails_on_any_other_answer() {
    let folder = tempfile::tempdir().unwrap();
    let story = "$ drama simulate dungeon-small --policy none --stories 1";
    let play = |expected: &str| transcript::play(&format!("{story}\n{expected}"), folder.path());
    assert_eq!(play(r#"< {"moves": [], "points": ["<text>", "..."]}"#), Ok(()));
    for wrong in [
        r#"< {"points": ["<text>"]}"#,
        r#"< {"quality": "<text>"}"#,
        r#"< {"mood": null}"#,
        "< {}\n< {}",
    ] {
        assert!(play(wrong).is_err(), "{wrong}");
    }
    assert!(
        ["exit 1", "wrote story.json", "< text", "whatever"]
            .iter()
            .all(|wrong| play(wrong).is_err())
    );
}
