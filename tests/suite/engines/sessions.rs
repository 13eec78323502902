use playact::internal::{c::*, trace::Trace};
use serde_json::json;

use super::fixture::*;

#[test]
fn a_runtime_plays_explains_and_goes_on_from_a_save() {
    let (first, second) = (runtime(), runtime());
    first.ask(start("Tend(bean)", &["ann"]));
    assert_eq!(
        first.ask(format!("\u{feff}{:#}\r\n", tick(0)))["actions"],
        json!([action("ann", "Water", "bean")])
    );
    assert!(
        first.ask(json!({"why": {"actor": "ann"}}))["why"].as_str().unwrap().contains("Tend(bean)")
    );
    first.refuses("{\n\"time\": soon}", "line 2, column 9");
    first.refuses("[0]", "not a JSON object");

    second.restore_from(&first);
    assert_eq!(
        second.inspect(),
        json!({"status": "running", "agents": {"main": {"status": "running"}}})
    );
    let watered = json!({"time": 3, "state": {"changes": true}, "ended": [{"actor": "ann"}]});
    assert_eq!(second.ask(watered)["actions"], json!([action("ann", "Pick", "bean")]));
}

#[test]
fn a_recorder_gives_a_trace_without_what_it_refused() {
    let recorder = Session::new(unsafe { playact_recorder_new(c"ферма".as_ptr()) });
    let append = |time| recorder.ask(entry(time))["append"].as_str().unwrap().to_string();
    recorder.refuses(json!({"time": 0}), "state");
    let mut text = append(5);
    recorder.refuses(entry(4), "time runs backwards");
    text += &append(6);

    let trace = Trace::from_jsonl("day", &text).unwrap();
    assert_eq!(trace.header.game.as_str(), "ферма");
    assert_eq!(trace.entries.iter().map(|entry| entry.tick.time).collect::<Vec<_>>(), [5.0, 6.0]);
    assert_eq!(trace.entries[1].actions[0].annotations.len(), 2);
    assert_failed(
        unsafe { playact_save(recorder.raw()) }.is_null(),
        PLAYACT_BAD_ARGUMENT,
        "no save",
    );
}

#[test]
fn a_troupe_plays_and_shows_its_characters() {
    let (first, second) = (troupe(), troupe());
    assert_eq!(first.ask(tick(0))["actions"], json!([action("ann", "Water", "bean")]));
    first.ask(json!({"cast": {"actor": "bob", "role": "Farmer", "options": {"crop": "leek"}}}));
    assert_eq!(first.ask(tick(4))["actions"], json!([action("bob", "Pick", "leek")]));

    second.restore_from(&first);
    let ann =
        json!({"actor": "ann", "role": "Farmer", "behaviors": ["Tend"], "motives": {"worry": 22}});
    assert_eq!(second.ask(json!({"inspect": {"actor": "ann"}})), json!({"characters": [ann]}));
    assert_eq!(second.inspect()["characters"][1]["actor"], "bob");
    second.refuses(json!({"inspect": {"actor": "bean"}}), "bean");
}

#[test]
fn a_cast_tells_its_faults_and_lends_its_library() {
    let cast = cast("Weed(crop)");
    unsafe {
        assert!(taken(playact_cast_about(cast))["faults"][0].as_str().unwrap().contains("Weed"));
        let library = playact_cast_library(cast);
        playact_cast_free(cast);
        assert_eq!(taken(playact_library_about(library)), json!({"game": "farm"}));
        playact_library_free(library);
    }
}

#[test]
fn a_story_describes_its_actions() {
    let story = island();
    unsafe {
        assert_eq!(taken(playact_story_about(story)), json!({"warnings": []}));
        let described = taken(playact_story_describe(story, c"(go bob beach vending)".as_ptr()));
        assert_eq!(
            described,
            json!({"sentence": "Bob walks to the vending machine.", "goals": ["GoTo(vending)"]})
        );
        assert_failed(
            playact_story_describe(story, c"(swim bob)".as_ptr()).is_null(),
            PLAYACT_REFUSED,
            "swim",
        );
        playact_story_free(story);
    }
}

const BUY: &str = "(buy bob chips coin vending)";

#[test]
fn a_mediator_rules_without_a_search_once_it_has_thought() {
    let (first, second) = (mediator(), mediator());
    first.ask(json!({"observe": "(go bob beach vending)"}));
    let attempt = json!({"attempt": {"action": BUY, "now": 0}});
    assert_eq!(first.inspect()["plan"], json!(null));
    assert_eq!(first.ask(&attempt)["ruling"], json!(null));

    // A cancel does not reach the calls that come after it.
    assert_eq!(unsafe { playact_cancel(first.raw()) }, PLAYACT_OK);
    std::thread::scope(|scope| scope.spawn(|| while first.think() == 1 {}).join().unwrap());
    second.restore_from(&first);
    let ruled = first.ask(&attempt);
    assert_eq!(
        (&ruled["ruling"], &ruled["happened"]),
        (&json!("intervene"), &json!("(refund bob chips coin vending)"))
    );
    assert_eq!(ruled["plan"][0], "(go bob vending drawbridge)");
    assert_eq!(second.ask(json!({"decide": BUY})), ruled);
}

#[test]
fn a_mediator_takes_in_facts_and_states() {
    let (told, shown) = (mediator(), mediator());
    told.ask(json!({"observe_fact": {"fact": "(has bob coin)", "holds": false}}));
    shown.ask(json!({"time": 0, "state": {"entities": [
        {"id": "bob", "kind": "person", "room": "shore"},
        {"id": "palm", "kind": "prop", "room": "shore"},
        {"id": "coin", "kind": "prop", "holder": null},
    ]}}));
    for mediator in [told, shown] {
        assert!(mediator.ask(json!({"replan": {}}))["failure"].is_string());
        mediator.refuses(json!({"replan": {}, "save": {}}), "exactly one");
    }
}

#[test]
fn a_manager_directs_and_shows_the_story_so_far() {
    let (first, second) = (manager(), manager());
    assert_eq!(first.ask(json!({"happened": "get_sword"}))["action"]["name"], "hide_key");
    first.refuses(json!({"happened": "slay_wyrm"}), "cannot happen before");
    second.restore_from(&first);
    let seen = second.inspect();
    assert_eq!((&seen["story"], &seen["denied"]), (&json!(["get_sword"]), &json!(["get_key"])));
}
