//! Bad files, and saves that fail.

use std::fs;

use playact::internal::trace::Status;

use super::window::{SAMPLE_TRACE, Window, goals};
use crate::program::{self, Finished};

#[test]
fn damaged_files_are_listed_with_their_errors_and_the_rest_opens() {
    let window = Window::on(|folder| {
        crate::ide::sample::unpack(folder).unwrap();
        for (path, text) in [
            ("traces/empty.trace.jsonl", ""),
            ("traces/future.trace.jsonl", r#"{"format": "playact-trace/9", "game": "rts"}"#),
            ("traces/stray.trace.jsonl", r#"{"format": "playact-trace/1", "game": "chess"}"#),
            ("behaviors/cut.library.json", "{\n\"format\": \"playact-library/1\",\n\"game\": {"),
            ("foreign.game.json", "<html>"),
        ] {
            fs::write(folder.join(path), text).unwrap();
        }
    });
    window.expect("empty.trace.jsonl: the file is empty");
    window.expect("future.trace.jsonl: \"format\": version 9 is newer");
    window.expect("stray.trace.jsonl: this is a trace of chess");
    window.expect("cut.library.json: line 3");
    window.expect("foreign.game.json: line 1: this is not a Playact game");
    window.expect("Action 1:");
}

#[test]
fn a_trace_cut_short_opens_as_far_as_it_goes_and_is_backed_up_before_a_change() {
    let mut cut = Vec::new();
    let mut window = Window::on(|folder| {
        crate::ide::sample::unpack(folder).unwrap();
        let whole = fs::read_to_string(folder.join(SAMPLE_TRACE)).unwrap();
        // Line 41 stops in the middle of a letter.
        cut = whole
            .split_inclusive('\n')
            .take(40)
            .chain(["{\"time\": \"é"])
            .collect::<String>()
            .into_bytes();
        cut.pop();
        fs::write(folder.join(SAMPLE_TRACE), &cut).unwrap();
    });
    window.expect("light-rush-canyon.trace.jsonl: line 41");
    assert_eq!(fs::read(window.path(SAMPLE_TRACE)).unwrap(), cut, "opening changes nothing");
    window.click("Add DefendBase");
    window.click("Undo");
    assert_eq!(window.trace(SAMPLE_TRACE).entries.len(), 39);
    assert_eq!(fs::read(window.path(&format!("{SAMPLE_TRACE}.bak"))).unwrap(), cut);
}

#[test]
fn an_unknown_goal_is_named_with_its_place_and_can_be_removed() {
    let mut window = Window::on(|folder| {
        crate::ide::sample::unpack(folder).unwrap();
        let mut trace =
            playact::internal::project::files::load_trace(&folder.join(SAMPLE_TRACE)).unwrap();
        trace
            .actions_mut()
            .next()
            .unwrap()
            .annotate("Conquer()".parse().unwrap(), Status::Authored);
        fs::write(folder.join(SAMPLE_TRACE), trace.to_jsonl()).unwrap();
    });
    window.expect("light-rush-canyon.trace.jsonl: line 2");
    window.expect("rts has no goal called Conquer");
    window.click("Remove Conquer here");
    assert!(!window.shows("Conquer"));
}

#[test]
fn a_failed_save_keeps_the_work_and_says_so() {
    let mut window = Window::on_sample();
    let (traces, aside) = (window.path("traces"), window.path("aside"));
    fs::rename(&traces, &aside).unwrap();
    fs::write(&traces, "a file in the folder's place").unwrap();
    window.click("Add DefendBase");
    window.expect("light-rush-canyon.trace.jsonl: cannot write it");
    window.expect("Some changes are not saved");

    fs::remove_file(&traces).unwrap();
    fs::rename(&aside, &traces).unwrap();
    window.click("Save again");
    window.expect("All changes saved");
    assert!(
        goals(&window.trace(SAMPLE_TRACE), Status::Authored)[0].contains(&"DefendBase()".into())
    );
}

#[test]
fn a_window_that_cannot_open_says_why() {
    let refusal = |folder: &std::path::Path| {
        let mut playact = program::command(&std::env::temp_dir());
        playact.arg(folder).env_clear();
        Finished::of(playact, "").printed_with(2)
    };
    let folder = tempfile::tempdir().unwrap();
    assert!(refusal(&folder.path().join("nowhere")).contains("nowhere: cannot open it"));
    if cfg!(target_os = "linux") {
        assert!(refusal(folder.path()).contains("there is no display"));
    }
}
