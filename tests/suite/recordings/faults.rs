//! Lines that are refused, disks that fill, and files that are cut short or replaced.

use std::{cell::Cell, fs, io};

use playact::{
    Entity, Recorder, State, Tick, Value,
    internal::{
        messages::{AgentsSession, TraceSession},
        project::files::load_trace,
        trace::{Loader, Trace},
    },
};
use serde_json::{Value as Json, json};

use super::text;
use crate::{
    outside::fixture::{self, action, assert_mentions, entry, lines, start, tick},
    program::Finished,
};

const RECORD: &str = "record --game farm.game.json --stdio -o day.trace.jsonl";

/// The bean is no longer dry.
fn watered(time: u32) -> Json {
    json!({"time": time, "state": {"changes": true, "updates": [{"id": "bean", "dry": false}]}})
}

fn unchanged(time: u32) -> Json {
    json!({"time": time, "state": {"changes": true}})
}

fn with(mut line: Json, field: &str, value: Json) -> Json {
    line[field] = value;
    line
}

/// For each entry, its time and whether the bean is dry.
fn dryness(trace: &Trace) -> Vec<(f64, bool)> {
    let is_dry = |state: &State| {
        state.find("bean").unwrap().attributes.get("dry") == Some(&Value::Bool(true))
    };
    trace.entries.iter().map(|entry| (entry.tick.time, is_dry(&entry.tick.state))).collect()
}

fn recorded(input: String) -> (Finished, Vec<(f64, bool)>) {
    let folder = fixture::folder();
    (folder.feed(RECORD, input), dryness(&load_trace(&folder.file("day.trace.jsonl")).unwrap()))
}

#[test]
fn the_changes_of_a_refused_line_reach_the_later_states() {
    for (field, fault) in [
        ("actions", json!([action("ann", "Prune", "bean")])),
        ("actions", json!([{"name": "Pick"}])),
        ("events", json!([{"loud": true}])),
        ("time", json!(0)),
    ] {
        let (done, entries) =
            recorded(lines(&[entry(1), with(watered(2), field, fault), unchanged(3)]));
        assert_eq!(entries, [(1.0, true), (3.0, false)]);
        assert_mentions(
            &done.printed_with(2),
            &["line 2 was not recorded", "lacks 1 line, and has the other 2"],
        );
    }
}

#[test]
fn after_a_state_that_cannot_be_read_changes_wait_for_a_whole_one() {
    let nameless = json!({"time": 2, "state": {"changes": true, "entities": [{"kind": "plant"}]}});
    for lost in [nameless.to_string(), watered(2).to_string().replace("false", "False")] {
        let (done, entries) = recorded(
            lines(&[entry(1)]) + &lost + "\n" + &lines(&[unchanged(3), tick(4), watered(5)]),
        );
        assert_eq!(entries, [(1.0, true), (4.0, true), (5.0, false)]);
        assert_mentions(&done.printed_with(2), &["a whole state must come next", "lacks 2 lines"]);

        let file = text(&[entry(1)]) + &lost + "\n" + &lines(&[unchanged(3), tick(4)]);
        assert_eq!(
            dryness(
                &Loader { skips_bad_lines: true, ..Loader::default() }
                    .load_text("", &file)
                    .unwrap()
                    .trace
            ),
            [(1.0, true), (4.0, true)]
        );
    }
}

#[test]
fn a_line_that_is_mended_and_sent_again_is_not_lost() {
    let faulty = with(watered(2), "state", json!({"changes": true, "updates": [{"id": "been"}]}));
    let (done, entries) = recorded(lines(&[entry(1), faulty, watered(2)]) + "\n");
    assert_eq!((done.code, entries), (0, vec![(1.0, true), (2.0, false)]));
}

#[test]
fn a_recording_that_kept_nothing_fails() {
    for input in [String::new(), lines(&[json!({"time": 0})])] {
        assert_mentions(
            &fixture::folder().feed(RECORD, input).printed_with(2),
            &["nothing was recorded"],
        );
    }
}

#[test]
fn a_game_that_is_played_or_stores_its_own_trace_loses_no_changes_either() {
    let refused = with(watered(1), "events", json!([{}])).to_string();
    let mut recorder = TraceSession::new("farm");
    let answers = [entry(0).to_string(), refused.clone(), unchanged(2).to_string()]
        .map(|line| recorder.answer(&line));
    let appended = |answer: &String| {
        serde_json::from_str::<Json>(answer).unwrap()["append"].as_str().unwrap().to_owned()
    };
    let trace =
        Trace::from_jsonl("", &answers.iter().flatten().map(appended).collect::<Vec<_>>().concat())
            .unwrap();
    assert_eq!(dryness(&trace), [(0.0, true), (2.0, false)]);

    // A tick of the refused one's time takes its place, and a later one follows it.
    for (time, wanted) in [(1, "Water"), (2, "Pick")] {
        let mut game = AgentsSession::new(&fixture::library(), 0);
        game.answer(&start("Sow()", &["bob"]).to_string()).unwrap();
        game.answer(&tick(0).to_string()).unwrap();
        game.answer(&refused).unwrap_err();
        game.answer(&start("Tend(bean)", &["ann"]).to_string()).unwrap();
        assert_mentions(&game.answer(&unchanged(time).to_string()).unwrap(), &[wanted]);
    }
}

#[test]
fn one_cause_is_reported_once() {
    let folder = fixture::folder();
    let stray = |time| {
        with(tick(time), "actions", json!([action(&format!("ghost{time}"), "Pick", "bean")]))
    };
    let entries: Vec<Json> =
        (0..1500).flat_map(|time| [stray(time), json!({"time": time})]).collect();
    assert_eq!(folder.feed(RECORD, lines(&entries)).errors.lines().count(), 3);
    folder.write("day.trace.jsonl", text(&entries));
    let findings = folder.run("check farm.game.json day.trace.jsonl").printed_with(2);
    assert_eq!(findings.matches("(1500 like this in all)").count(), 2, "{findings}");
    assert!(findings.lines().count() < 6, "{findings}");
}

#[test]
fn a_trace_is_read_up_to_a_last_line_that_is_cut_anywhere() {
    let (folder, whole) = (fixture::folder(), text(&[entry(0), watered(1)]));
    let last = r#"{"time": 2.5, "state": {"globals": {"é": [NaN, -Infinity, true, "\u00e9"]}}}"#
        .as_bytes();
    for (length, tail) in (1..last.len()).flat_map(|length| [(length, &b""[..]), (length, b"\0\0")])
    {
        fs::write(
            folder.file("day.trace.jsonl"),
            [whole.as_bytes(), &last[..length], tail].concat(),
        )
        .unwrap();
        assert_eq!(
            dryness(&load_trace(&folder.file("day.trace.jsonl")).unwrap()),
            [(0.0, true), (1.0, false)]
        );
    }
    let commands = [
        "learn day.trace.jsonl -o day.library.json",
        "check farm.game.json day.trace.jsonl",
        "annotations export day.trace.jsonl",
    ];
    for command in commands {
        assert_mentions(
            &folder.run(command).printed_with(0),
            &["day.trace.jsonl: line 4", "cut short"],
        );
    }
}

#[test]
fn a_trace_is_not_replaced_under_its_recorder() {
    let folder = fixture::folder();
    let server = folder.listen("record --game farm.game.json -o day.trace.jsonl");
    let mut game = server.connect();
    game.ask(&entry(0));
    folder.write(
        "goals.csv",
        folder.run("annotations export day-1.trace.jsonl").output.replace("Harvest() ", ""),
    );
    assert_mentions(
        &folder.run("annotations import day-1.trace.jsonl goals.csv").printed_with(2),
        &["recorded"],
    );
    assert_eq!(game.ask(&watered(1))["entries"], 2);
    assert_eq!(
        dryness(&load_trace(&folder.file("day-1.trace.jsonl")).unwrap()),
        [(0.0, true), (1.0, false)]
    );
}

#[test]
#[cfg(unix)]
fn when_another_program_replaces_a_trace_the_rest_goes_to_a_new_one() {
    let folder = fixture::folder();
    let server = folder.listen("record --game farm.game.json -o day.trace.jsonl");
    let mut game = server.connect();
    game.ask(&entry(0));
    folder.write("edited", text(&[tick(0)]));
    fs::rename(folder.file("edited"), folder.file("day-1.trace.jsonl")).unwrap();
    assert_eq!(game.ask(&watered(1))["trace"], "day-2.trace.jsonl");
    assert_eq!(dryness(&load_trace(&folder.file("day-2.trace.jsonl")).unwrap()), [(1.0, false)]);
}

/// A limit on a file's size stands in for a disk that has room for a short line and not for a long one.
#[test]
#[cfg(unix)]
fn a_full_disk_leaves_no_half_line() {
    let folder = fixture::folder();
    let mut command = std::process::Command::new("sh");
    let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {RECORD}");
    command.current_dir(folder.path()).args(["-c", &script, env!("CARGO_BIN_EXE_playact")]);
    let long = with(watered(1), "note", "x".repeat(10_000).into());
    let done = Finished::of(command, lines(&[entry(0), long, unchanged(2)]));
    assert_mentions(&done.printed_with(2), &["day.trace.jsonl: cannot write it", "lacks 1 line"]);
    assert_eq!(
        dryness(&load_trace(&folder.file("day.trace.jsonl")).unwrap()),
        [(0.0, true), (2.0, false)]
    );
    assert!(folder.read("day.trace.jsonl").ends_with("}\n"));
}

struct Disk<'a> {
    bytes: &'a mut Vec<u8>,
    room: &'a Cell<usize>,
}

impl io::Write for Disk<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(self.room.get());
        self.room.set(self.room.get() - length);
        self.bytes.extend(&bytes[..length]);
        if length == 0 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(length) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_games_own_recorder_finishes_the_line_that_a_full_disk_interrupted() {
    let moment = |time: u32| {
        Tick::new(time, State::new([Entity::new("bean", "plant").with("dry", time == 0)]))
    };
    for later in [&[1, 2][..], &[2]] {
        let (mut bytes, room) = (Vec::new(), Cell::new(1000));
        let mut recorder = Recorder::new(Disk { bytes: &mut bytes, room: &room }, "farm").unwrap();
        recorder.record(&moment(0), &[]).unwrap();
        room.set(20);
        recorder.record(&moment(1), &[]).unwrap_err();
        room.set(1000);
        for time in later {
            recorder.record(&moment(*time), &[]).unwrap();
        }
        let trace = Trace::from_jsonl("", str::from_utf8(&bytes).unwrap()).unwrap();
        assert_eq!(dryness(&trace), [(0.0, true), (1.0, false), (2.0, false)]);
    }
}

#[test]
fn unused_fields_outlast_recording_and_annotating_at_every_level() {
    let mut header = fixture::header();
    header["correction"] = json!({"order": 1, "reason": "late"});
    header["overrides"] = json!([{"first": ["Harvest()", 0], "second": ["Tend(bean)", 0], "link": "subgoal", "by": 1}]);
    let mut first = with(entry(0), "tester", json!({"says": [1, null]}));
    (first["state"]["camera"], first["actions"][0]["mood"]) = (json!([3, 4]), json!("calm"));
    let second = with(watered(1), "ended", json!([{"actor": "ann", "ok": true, "litres": 2}]));
    let (folder, sent) = (fixture::folder(), [header, first, second]);
    folder.feed(RECORD, lines(&sent)).printed_with(0);
    folder.write(
        "goals.csv",
        folder.run("annotations export day.trace.jsonl").output.replace("Harvest() ", "Sow() "),
    );
    folder.run("annotations import day.trace.jsonl goals.csv").printed_with(0);
    let written: Json =
        folder.read("day.trace.jsonl").lines().map(|line| line.parse::<Json>().unwrap()).collect();
    assert_eq!(written[1]["actions"][0]["goals"][0], "Sow()");
    for place in [
        "/0/correction/reason",
        "/0/overrides/0/by",
        "/1/tester",
        "/1/state/camera",
        "/1/actions/0/mood",
        "/2/ended/0",
    ] {
        assert_eq!(written.pointer(place).unwrap(), json!(sent).pointer(place).unwrap());
    }
}

#[test]
fn a_folder_stands_for_the_traces_in_it() {
    let folder = fixture::folder();
    fs::create_dir_all(folder.file("takes/monday")).unwrap();
    let learn = "learn --game farm.game.json takes -o day.library.json";
    assert_mentions(
        &folder.run(learn).printed_with(2),
        &["takes: this folder has no file", ".trace.jsonl"],
    );
    for name in ["a.trace.jsonl", "monday/b.TRACE.JSONL", "._a.trace.jsonl", "a.trace.jsonl.bak"] {
        folder.write(&format!("takes/{name}"), text(&[entry(0), watered(1)]));
    }
    assert_mentions(&folder.run(learn).printed_with(0), &["from 4 cases"]);
    let overlapping = format!("{learn} takes/monday ./takes/a.trace.jsonl");
    assert_mentions(&folder.run(&overlapping).printed_with(0), &["from 4 cases"]);
}
