//! Table 2 and Figure 3 of Mehta, Ontañón, Amundsen and Ram's paper on authoring behaviors by demonstration.

use std::sync::atomic::AtomicBool;

use playact::internal::{
    learn::{Options, learn},
    library::{Library, script},
    sandbox::stage::{self, Lessons, Scene, Stage},
    trace::Trace,
};

use super::{fixture::Play, mystery::pursue};

const HOUSE: &str = r#"{"format": "playact-scene/1", "name": "house", "known": ["lounge", "landing", "attic"], "things": [
  {"kind": "room", "id": "lounge", "at": [1, 1], "size": [8, 5]},
  {"kind": "room", "id": "landing", "at": [10, 1], "size": [6, 5]},
  {"kind": "room", "id": "attic", "at": [10, 7], "size": [9, 6]},
  {"kind": "door", "id": "d1", "at": [9, 3]},
  {"kind": "door", "id": "d2", "at": [11, 6]},
  {"kind": "prop", "id": "p1", "name": "drink", "inside": "c2"},
  {"kind": "prop", "id": "p2", "name": "biscuit", "inside": "c4"},
  {"kind": "character", "id": "c1", "name": "Mary", "at": [1, 1]},
  {"kind": "character", "id": "c2", "name": "Tracy", "at": [7, 4]},
  {"kind": "character", "id": "c3", "name": "Otto", "at": [14, 2]},
  {"kind": "character", "id": "c4", "name": "Wanda", "at": [17, 11]}
]}"#;

/// The table's cycles, actions and goals. Introduce covers cycles 378 to 800.
const TABLE: &str = r#"{"format": "playact-lessons/1", "lessons": [{"name": "table-2", "actor": "c1", "lines": [
  {"at": 8, "do": "Walk([5, 4])"},
  {"at": 137, "do": "Speak(c2, \"Hi Tracy\")", "for": ["Greet(c2)"]},
  {"at": 378, "do": "Animate(wave)", "for": ["Introduce(c2)"]},
  {"at": 500, "do": "Speak(c2, \"I am Manuel Sharma\")", "for": ["Introduce(c2)"]},
  {"at": 678, "do": "Animate(smile)", "for": ["Introduce(c2)"]},
  {"at": 800, "do": "Speak(c2, \"I am working as a technician\")", "for": ["Introduce(c2)"]},
  {"at": 938, "do": "Speak(c2, \"Could you pass me a drink?\")", "for": ["AskForObject(c2, p1)"]}
]}]}"#;

fn house() -> Scene {
    Scene::from_json(HOUSE).unwrap()
}

fn table() -> Trace {
    let recorded = Lessons::from_json(TABLE).unwrap().record(&house()).unwrap().remove(0);
    Trace::from_jsonl("table-2", &recorded.to_jsonl()).unwrap()
}

fn learned() -> Library {
    learn(&stage::game(), &[&table()], Options::default(), &AtomicBool::new(false)).unwrap()
}

#[test]
fn table_two_gives_figure_three() {
    let trace = table();
    let cycles: Vec<f64> =
        trace.actions().map(|(entry, _)| trace.entries[entry].tick.time).collect();
    assert_eq!(cycles, [8.0, 137.0, 378.0, 500.0, 678.0, 800.0, 938.0]);
    let text = script::text(&learned());
    let lines = text
        .lines()
        .skip_while(|line| !line.starts_with("behavior Introduce"))
        .take_while(|line| !line.is_empty());
    let lines: Vec<&str> = lines.map(|line| line.split('#').next().unwrap().trim()).collect();
    let figure = [
        "behavior Introduce(who)",
        "Animate(\"wave\")",
        "Speak(who, \"I am Manuel Sharma\")",
        "Animate(\"smile\")",
        "Speak(who, \"I am working as a technician\")",
    ];
    assert_eq!(lines, figure, "{text}");
}

#[test]
fn a_line_that_was_shown_with_a_walk_to_another_room_is_still_said_to_someone_in_sight() {
    let lesson = r#"{"format": "playact-lessons/1", "lessons": [{"name": "far", "actor": "c1", "lines": [
      {"do": "Speak(c4, \"Hi Wanda\")", "for": ["Greet(c4)"]}, {"do": "Animate(bow)", "for": ["Greet(c4)"]}]}]}"#;
    let trace = Lessons::from_json(lesson).unwrap().record(&house()).unwrap().remove(0);
    let library =
        learn(&stage::game(), &[&trace], Options::default(), &AtomicBool::new(false)).unwrap();
    let story = pursue(&mut Stage::new(&house()).unwrap(), &library, "c2", "Greet(c1)");
    assert_eq!(story, ["Tracy, to Mary: “Hi Mary”", "Tracy (bow)"]);
}

#[test]
fn another_character_uses_it_on_another_listener_in_another_room() {
    let (library, mut stage) = (learned(), Stage::new(&house()).unwrap());
    assert_eq!(
        [stage.truth("c3", "room"), stage.truth("c4", "room")],
        ["landing".into(), "attic".into()]
    );
    assert_eq!(
        pursue(&mut stage.clone(), &library, "c3", "Greet(c4)"),
        ["Otto, to Wanda: “Hi Wanda”"]
    );
    assert_eq!(
        pursue(&mut stage, &library, "c3", "Introduce(c4)"),
        [
            "Otto (wave)",
            "Otto, to Wanda: “I am Manuel Sharma”",
            "Otto (smile)",
            "Otto, to Wanda: “I am working as a technician”"
        ]
    );
    assert_eq!(stage.heard("c4").iter().filter(|event| *event == "Spoke").count(), 2);
    assert!(stage.heard("c2").is_empty(), "Tracy is not spoken to");
    assert_eq!(
        pursue(&mut stage, &library, "c3", "AskForObject(c4, p2)"),
        ["Otto, to Wanda: “Could you pass me a biscuit?”"]
    );
}
