//! `learn` and `show` refuse what they cannot use, say where and why, and leave the output alone.

use std::fs;

use tempfile::TempDir;

use super::fixture::{Rules, assert_mentions, learned};
use crate::program;

const GAME: &str = "farm.game.json";
const TRACE: &str = "day.trace.jsonl";
const LIBRARY: &str = "farm.library.json";

/// Spoils one of three good files, and runs the command that reads it.
#[track_caller]
fn check(file: &str, spoil: impl Fn(&str) -> String, expected: &[&str]) {
    let rules =
        Rules::new().action("Pick(plant)", "plant.picked = true").goal("Tend(crop)", "crop.picked");
    let trace = rules
        .world("ann farmer; bean plant")
        .pass(1)
        .perform("ann: Pick(bean)", &["Tend(bean)"])
        .trace("day");
    let folder = TempDir::new().unwrap();
    for (name, text) in [
        (GAME, rules.game.to_json()),
        (TRACE, trace.to_jsonl()),
        (LIBRARY, learned(&rules, &[trace]).to_json()),
    ] {
        fs::write(folder.path().join(name), if name == file { spoil(&text) } else { text })
            .unwrap();
    }
    let library = || fs::read(folder.path().join(LIBRARY)).unwrap();
    let before = library();
    let run = |arguments: &[&str]| {
        let refused = program::run(folder.path(), &arguments.join(" "));
        assert_eq!(refused.output, "");
        refused.printed_with(2)
    };
    let errors = if file == LIBRARY {
        run(&["show", LIBRARY])
    } else {
        run(&["learn", "--game", GAME, TRACE, "-o", LIBRARY])
    };
    assert_mentions(&errors, &[&[file], expected].concat());
    assert_eq!(library(), before);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

fn replacing(old: &'static str, new: &'static str) -> impl Fn(&str) -> String {
    move |text| text.replace(old, new)
}

#[test]
fn a_truncated_file() {
    let cut = |text: &str| {
        text.lines().take(3).collect::<Vec<_>>().join("\n").rsplit_once('"').unwrap().0.to_string()
    };
    for file in [GAME, LIBRARY] {
        check(file, cut, &["line 3", "cut short"]);
    }
    check(TRACE, |text| cut(text) + "\n" + text.lines().last().unwrap(), &["line 3", "cut short"]);
}

#[test]
fn an_empty_file() {
    for file in [GAME, TRACE, LIBRARY] {
        check(file, |_| String::new(), &["is empty"]);
    }
}

#[test]
fn a_foreign_file() {
    for (file, kind) in [(GAME, "game"), (TRACE, "trace"), (LIBRARY, "library")] {
        let cause = format!("not a Playact {kind}");
        check(file, |_| "<html></html>".into(), &["line 1", &cause]);
        check(file, |_| r#"{"name": "left-pad"}"#.into(), &["\"format\"", &cause]);
    }
    check(TRACE, |_| Rules::new().game.to_json(), &["is a Playact game", "trace was expected"]);
    check(TRACE, replacing("\"test\"", "\"chess\""), &["line 1", "a trace of chess"]);
}

#[test]
fn a_newer_version() {
    check(GAME, replacing("/1\"", "/3\""), &["\"format\"", "version 3 is newer"]);
    check(TRACE, replacing("/2\"", "/3\""), &["\"format\"", "version 3 is newer"]);
    check(LIBRARY, replacing("library/2\"", "library/3\""), &["\"format\"", "version 3 is newer"]);
}

#[test]
fn an_unknown_goal() {
    check(
        TRACE,
        replacing("Tend(", "tend("),
        &["line 3", "no goal called tend", "did you mean Tend?"],
    );
    check(
        LIBRARY,
        replacing("\"goal\":\"Tend\"", "\"goal\":\"Weed\""),
        &["behavior", "no goal called Weed"],
    );
}

#[test]
fn a_wrong_parameter() {
    check(
        TRACE,
        replacing("Tend(bean)", "Tend(bean, 2)"),
        &["line 3", "does not fit the goal Tend(crop)"],
    );
    check(TRACE, replacing("Tend(bean)", "Tend([1, 2])"), &["line 3", "crop must be an entity"]);
    check(
        TRACE,
        replacing("{\"plant\":\"bean\"}", "{}"),
        &["line 3", "lacks its argument \"plant\""],
    );
    check(
        GAME,
        replacing("crop.picked", "crap.picked"),
        &["goal Tend", "crap, which is not a parameter"],
    );
    check(
        LIBRARY,
        replacing("\"description\":\"crop\"", "\"description\":\"weed\""),
        &["step 1", "speaks of weed"],
    );
}

#[test]
fn an_entry_that_cannot_be() {
    check(TRACE, replacing("\"time\":2", "\"time\":0.5"), &["line 4", "time runs backwards"]);
    check(TRACE, replacing("\"actor\":\"ann\"", "\"actor\":\"zoe\""), &["line 3", "no entity zoe"]);
    check(
        TRACE,
        replacing("\"id\":\"bean\"", "\"id\":\"ann\""),
        &["line 2", "two entities have the id ann"],
    );
}

#[test]
fn blank_lines_count_toward_the_place() {
    let spaced = |text: &str| format!("\n{}", text.replace('\n', "\n\n")).replace("Tend(", "Weed(");
    check(TRACE, spaced, &["line 6", "no goal called Weed"]);
}
