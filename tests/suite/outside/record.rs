use playact::internal::{project::files::load_trace, trace::Trace};
use serde_json::{Value as Json, json};

use super::fixture::{self, assert_mentions, entry, header, lines, start, tick};
use crate::program::Folder;

#[track_caller]
fn assert_recorded(folder: &Folder, name: &str, entries: &[Json]) {
    let expected = Trace::from_jsonl("", &(lines(&[header()]) + &lines(entries))).unwrap();
    let trace = load_trace(&folder.file(name)).unwrap();
    assert_eq!((trace.header, trace.entries), (expected.header, expected.entries));
}

#[test]
fn a_recording_is_the_trace_that_was_sent() {
    let (folder, entries) = (fixture::folder(), [entry(0), tick(1), entry(2)]);
    let done = folder
        .feed("record --stdio -o takes/day.trace.jsonl", lines(&[header()]) + &lines(&entries));
    assert_eq!((done.code, &done.answers()[3]["entries"]), (0, &json!(3)));
    assert_recorded(&folder, "takes/day.trace.jsonl", &entries);
}

#[test]
fn what_does_not_fit_the_game_is_refused_and_leaves_no_mark() {
    let altered = |field: &str, value: Json| {
        let mut entry = entry(99);
        entry["actions"][0][field] = value;
        entry
    };
    let bad = [
        (altered("name", json!("Prune")), "no action called Prune"),
        (altered("actor", json!("ghost")), "no entity ghost"),
        (altered("args", json!({})), "lacks its argument"),
        (altered("goals", json!(["Nap()"])), "no goal called Nap"),
        (entry(0), "time runs backwards"),
        (json!({"format": "playact-trace/1", "game": "mine"}), "a header for mine"),
    ];
    let (folder, last) = (fixture::folder(), json!({"time": 2, "state": {"changes": true}}));
    let input = lines(&[entry(1)]) + &lines(&bad.clone().map(|(line, _)| line)) + &lines(&[last]);
    let done = folder.feed("record --game farm.game.json --stdio -o day.trace.jsonl", input);
    for (answer, (_, cause)) in done.answers()[1..].iter().zip(bad) {
        assert_mentions(answer["error"].as_str().unwrap(), &[cause]);
    }
    assert_recorded(&folder, "day.trace.jsonl", &[entry(1), tick(2)]);
}

#[test]
fn without_a_game_file_a_header_must_come_first() {
    let folder = fixture::folder();
    let done = folder.feed("record --stdio -o day.trace.jsonl", lines(&[entry(0)]));
    assert_mentions(&done.output, &["send a trace's header first"]);
    assert!(!folder.file("day.trace.jsonl").exists());
}

#[test]
fn a_start_begins_another_trace_and_no_file_is_replaced() {
    let (folder, command) =
        (fixture::folder(), "record --game farm.game.json --stdio -o day.trace.jsonl");
    let start = start("Harvest()", &["ann"]);
    folder.write("day-2.trace.jsonl", "precious");
    folder.feed(command, lines(&[start.clone(), entry(7), start, entry(0)]));
    let again = folder.feed(command, lines(&[entry(3)]));
    assert_eq!(again.code, 2);
    assert_mentions(&again.errors, &["day.trace.jsonl: it exists already"]);
    assert_recorded(&folder, "day.trace.jsonl", &[entry(7)]);
    assert_eq!(folder.read("day-2.trace.jsonl"), "precious");
    assert_recorded(&folder, "day-3.trace.jsonl", &[entry(0)]);
}

#[test]
fn each_connection_has_its_own_trace_on_disk_before_it_is_answered() {
    let folder = fixture::folder();
    let server = folder.listen("record --game farm.game.json -o day.trace.jsonl");
    let (mut first, mut second) = (server.connect(), server.connect());
    assert_eq!(first.ask(&entry(5))["trace"], "day-1.trace.jsonl");
    assert_eq!(second.ask(&entry(0))["trace"], "day-2.trace.jsonl");
    first.ask(&tick(6));
    assert_recorded(&folder, "day-1.trace.jsonl", &[entry(5), tick(6)]);
    assert_recorded(&folder, "day-2.trace.jsonl", &[entry(0)]);
}
