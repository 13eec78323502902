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
