//! An opened trace holds once whatever does not change.

use playact::internal::{game::State, trace::Trace};
use serde_json::{Value, json};

fn states(states: impl IntoIterator<Item = Value>) -> Vec<State> {
    let header = json!({"format": "playact-trace/1", "game": "garden"});
    let lines = [header]
        .into_iter()
        .chain(states.into_iter().map(|state| json!({"time": 0, "state": state})));
    let trace =
        Trace::from_jsonl("", &lines.map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    trace.entries.into_iter().map(|entry| entry.tick.state).collect()
}

fn ant(id: u32, x: u32, hunger: u32) -> Value {
    json!({"id": id, "kind": "ant", "x": x, "y": 0, "hunger": hunger})
}

#[test]
fn whole_states_share_an_entity_that_stays_as_it_was_in_whatever_order_they_list_it() {
    let lists = [
        vec![ant(1, 0, 0), ant(2, 0, 0), ant(3, 0, 0)],
        vec![ant(2, 5, 0), ant(3, 0, 0)],
        vec![ant(3, 0, 0), ant(4, 0, 0), ant(2, 5, 0)],
    ];
    let states = states(lists.map(|entities| json!({"entities": entities})));
    let held = |state: usize, id| std::ptr::from_ref(states[state].find(id).unwrap());
    assert_eq!(
        [held(1, "3"), held(2, "3"), held(2, "2")],
        [held(0, "3"), held(0, "3"), held(1, "2")]
    );
    assert_ne!(held(0, "2"), held(1, "2"));
}

#[test]
fn attributes_that_were_seen_before_are_held_once() {
    let states = states(
        [(0, 1), (1, 2), (2, 1)].map(|(x, hunger)| json!({"entities": [ant(1, x, hunger)]})),
    );
    let held = |state: usize| states[state].find("1").unwrap().attributes.values().as_ptr();
    assert_eq!(held(0), held(2));
    assert_ne!(held(0), held(1));
}

#[test]
fn a_line_of_changes_leaves_all_other_entities_the_very_same() {
    let whole = json!({"entities": (0..100).map(|id| ant(id, 0, 0)).collect::<Vec<_>>()});
    let states =
        states([whole, json!({"changes": true, "entities": [ant(40, 1, 0), ant(100, 0, 0)]})]);
    let changed: Vec<&str> =
        states[1].changed_since(&states[0]).map(|entity| entity.id.as_str()).collect();
    assert_eq!(changed, ["40", "100"]);
}

#[test]
fn ground_that_is_given_again_is_held_once_and_can_still_change() {
    let states = states([1, 1, 2].map(|x| json!({"entities": [], "blocked": [[x, 0]]})));
    assert!(std::sync::Arc::ptr_eq(states[0].terrain(), states[1].terrain()));
    assert_eq!(states[2].terrain().blocked, [[2, 0]].into());
}

#[test]
fn updates_share_the_values_that_stay_and_read_as_whole_states_do() {
    let mut wide = ant(1, 0, 0);
    for number in 0..30 {
        wide[format!("trait{number}")] = number.into();
    }
    let updates = [
        json!({"id": 1, "hunger": 1}),
        json!({"id": 1, "trait7": "odd", "hunger": 2}),
        json!({"id": 1, "x": 3}),
        json!({"id": 1, "trait1": 9, "trait2": 9, "trait3": 9, "trait4": 9}),
        json!({"id": 1, "trait7": 7}),
        json!({"id": 1, "mood": "calm", "trait0": null}),
    ];
    let mut wholes = vec![json!({"entities": [wide]})];
    let mut changes = wholes.clone();
    for update in updates {
        wide.as_object_mut().unwrap().extend(update.as_object().unwrap().clone());
        wholes.push(json!({"entities": [wide]}));
        changes.push(json!({"changes": true, "updates": [update]}));
    }
    let (wholes, updated) = (states(wholes), states(changes));
    assert_eq!(updated, wholes);
    for pair in updated.iter().zip(&wholes) {
        let [a, b] = [pair.0, pair.1].map(|state| &state.find("1").unwrap().attributes);
        assert_eq!((a.values(), a.get("trait7")), (b.values(), b.get("trait7")));
    }
    let held = |state: usize| {
        std::ptr::from_ref(updated[state].find("1").unwrap().attributes.get("trait9").unwrap())
    };
    assert_eq!(held(0), held(3));
    assert_ne!(held(0), held(4), "a patch of many values gives way to a new list");
}

/// Updates that start with their id are read by a fast path, and the others by the general reader.
#[test]
fn an_update_reads_the_same_wherever_its_id_stands() {
    let read = |update: String| {
        let header = json!({"format": "playact-trace/2", "game": "garden"});
        let first = json!({"time": 0, "state": {"entities": [ant(1, 0, 0), ant(2, 0, 0)]}});
        let second =
            format!(r#"{{"time": 1, "state": {{"changes": true, "updates": [{update}]}}}}"#);
        let trace = Trace::from_jsonl("", &format!("{header}\n{first}\n{second}\n"));
        trace.map(|trace| format!("{:?}", trace.entries[1].tick.state.entities())).ok()
    };
    for (fields, is_sound) in [
        (r#""x": 1.5, "z": -2e1, "hunger": 0.1"#, true),
        (r#""x": 1, "x": 2, "hunger": 1, "hunger": 2"#, true),
        (r#""a\u0062": "a long \"text\"", "b": null, "c": false"#, true),
        (r#""hunger": -0, "big": 9007199254740993"#, true),
        (r#""X": 4, "pos.y": 5"#, true),
        (r#""kind": "bee", "x": null"#, true),
        (r#""bag": {"wood": 3}, "path": [1, 2]"#, true),
        (r#""x": "far""#, false),
        (r#""hunger": 01"#, false),
    ] {
        for id in ["1", "1.0", r#""2""#] {
            let first = read(format!(r#"{{"id": {id}, {fields}}}"#));
            assert_eq!(first, read(format!(r#"{{{fields}, "id": {id}}}"#)), "{fields}");
            assert_eq!(first.is_some(), is_sound, "{fields}");
        }
    }
}
