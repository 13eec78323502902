//! A trace loses nothing in being written back, though it is thinned and flattened in memory.

use std::{collections::BTreeSet, fs, path::Path};

use playact::internal::{
    project::{Output, files, traces::MemoryBudget},
    trace::{ActionId, Loader, Revision, Status, Trace},
};
use serde_json::{Map, json};

use super::size::flock;
use crate::{outside::fixture, program::Folder};

/// A short text of the farm that takes 600 MB if it is held whole: one of a plant's many numbers changes in each entry.
pub fn wide_trace() -> String {
    let mut plant: Map<_, _> = (0..2500).map(|it| (format!("a{it}"), json!(0))).collect();
    plant.extend([("id".into(), json!("bean")), ("kind".into(), json!("plant"))]);
    let entities = json!([{"id": "ann", "kind": "farmer"}, plant, {"id": "pea", "kind": "plant"}]);
    let actions = json!([fixture::action("ann", "Pick", "pea")]);
    let first = json!({"time": 0, "state": {"entities": entities}, "actions": actions});
    let change = |time| json!({"time": time, "state": {"changes": true, "updates": [{"id": "bean", "a7": time}]}});
    super::text(&[first].into_iter().chain((1..WIDE_ENTRIES).map(change)).collect::<Vec<_>>())
}

const WIDE_ENTRIES: usize = 10_000;

/// Holds that a rewritten [`wide_trace`] has every change, and gives its first entry's line.
#[track_caller]
pub fn assert_wide_trace_is_exact(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines: Vec<&str> = text.lines().skip(1).collect();
    assert_eq!(lines.len(), WIDE_ENTRIES);
    for (time, line) in lines.iter().enumerate() {
        assert!(
            [',', '}'].iter().any(|end| line.contains(&format!("\"a7\":{time}{end}"))),
            "at {time}"
        );
    }
    lines[0].into()
}

/// The flock's file, with an unused field and a line that cannot be read, as it is held thinned and whole.
fn opened(folder: &Folder) -> [Trace; 2] {
    let text = flock()
        .to_jsonl()
        .replace("{\"time\":300,", "\n{\"time\": null}\n{\"camera\":4711,\"time\":300,");
    folder.write("sky.trace.jsonl", &text);
    let path = folder.file("sky.trace.jsonl");
    let loaded =
        MemoryBudget::for_editing(&[&path]).with_memory(1 << 20).load(&path, true).unwrap();
    assert!(loaded.is_thinned);
    [
        loaded.trace,
        Loader { skips_bad_lines: true, ..Loader::default() }
            .load_text("sky", &text)
            .unwrap()
            .trace,
    ]
}

#[test]
fn every_state_and_field_is_written_back_through_annotating_trimming_and_undoing() {
    let folder = Folder::new();
    let (path, mut traces) = (folder.file("sky.trace.jsonl"), opened(&folder));
    let check = |[thinned, whole]: &[Trace; 2]| {
        assert_eq!(Output::any(&path).write_trace(thinned, false).unwrap(), None);
        let written = folder.read("sky.trace.jsonl");
        assert!(Trace::from_jsonl("sky", &written).unwrap().entries == whole.entries);
        assert!(written.contains("\"camera\":4711"));
    };
    for shown in traces.iter_mut().flat_map(Trace::actions_mut) {
        shown.annotate("Roost()".parse().unwrap(), Status::Authored);
    }
    check(&traces);
    let changes: [fn(&Trace) -> Revision; 3] = [
        |it| it.trimming(110..480),
        |it| it.dropping(&BTreeSet::from([ActionId(2)])),
        |it| it.trimming(7..300),
    ];
    let mut undoings = Vec::new();
    for change in changes {
        undoings.push(traces.each_mut().map(|trace| {
            let mut revision = change(trace);
            revision.swap_with(trace);
            revision
        }));
        check(&traces);
    }
    check(&traces.each_ref().map(|trace| trace.excerpt(100..200)));
    for undoing in undoings.iter_mut().rev() {
        for (revision, trace) in undoing.iter_mut().zip(&mut traces) {
            revision.swap_with(trace);
        }
    }
    check(&traces);
}

#[test]
fn a_file_that_was_changed_in_place_lends_no_states_and_is_kept() {
    let folder = Folder::new();
    let (path, [thinned, _]) = (folder.file("sky.trace.jsonl"), opened(&folder));
    let theirs = folder.read("sky.trace.jsonl").replace("bird", "starling");
    folder.write("sky.trace.jsonl", &theirs);
    Output::any(&path).write_trace(&thinned, false).unwrap();
    assert!(folder.read("sky.trace.jsonl.bak") == theirs);
    assert!(files::load_trace(&path).unwrap().entries == thinned.entries);
}

#[test]
fn what_the_author_does_not_change_stays_as_the_game_wrote_it() {
    let ann = r#"{"id": "ann", "kind": "farmer", "Position": [1.0, 2], "bag": {"wood": 3, "tags": {}}, "aim": NaN}"#;
    let rest =
        format!(r#""state": {{"entities": [{ann}]}}, "seed": 123456789012345678901234567890"#);
    let pick = r#""actions": [{"actor": "ann", "name": "Pick"}]"#;
    let ended = r#""ended": [{"actor": "ann"}, {"actor": "bob", "why": {}}]"#;
    let lines = [
        format!("{{{pick}, \"time\": 0, {rest}}}"),
        format!("{{\"time\": 1, {rest}}}"),
        format!("{{\"time\": 2, {rest}, {ended}}}"),
    ];
    let folder = Folder::new();
    folder.write("day.trace.jsonl", super::text(&[]) + &lines.join("\r\n"));
    let path = folder.file("day.trace.jsonl");
    let mut trace = MemoryBudget::for_editing(&[&path]).load(&path, false).unwrap().trace;
    let written = |trace: &Trace| {
        Output::any(&path).write_trace(trace, false).unwrap();
        assert_eq!(files::load_trace(&path).unwrap().spans().len(), trace.spans().len());
        folder.read("day.trace.jsonl").lines().skip(1).map(String::from).collect::<Vec<_>>()
    };
    for shown in trace.actions_mut() {
        shown.annotate("Sow()".parse().unwrap(), Status::Authored);
    }
    let shown = r#"[{"id":0,"actor":"ann","name":"Pick","args":{},"goals":["Sow()"]}]"#;
    assert_eq!(
        written(&trace),
        [&format!("{{\"actions\": {shown}, \"time\": 0, {rest}}}"), &lines[1], &lines[2]]
            .map(String::clone)
    );
    trace.trimming(1..3).swap_with(&mut trace);
    assert_eq!(
        written(&trace),
        [format!("{{\"time\": 1, {rest},\"actions\":{shown}}}"), lines[2].clone()]
    );
    trace.dropping(&BTreeSet::from([ActionId(0)])).swap_with(&mut trace);
    let last = format!(r#"{{"time": 2, {rest}, "ended": [{{"actor": "bob", "why": {{}}}}]}}"#);
    assert_eq!(written(&trace), [lines[1].clone(), last]);
}
