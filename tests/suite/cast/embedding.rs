//! A cast in an outside game: through the public API, and through `serve`.

use std::fs;

use playact::{
    Action, Cast, Entity, Record, State, Tick, Troupe,
    internal::cast::{CastWithLibrary, Catalogue},
};
use serde_json::{Value as Json, json};

use super::fixture::{casting, chore, library, reflex};
use crate::program;

fn exported(name: &str) -> String {
    let role = json!({"name": "R", "motives": [{"name": "zeal", "rate": 1}], "behaviors": [chore(name), reflex("Bell", 0)]});
    let cast = casting(
        &json!({"roles": [role], "parts": [{"actor": 7, "role": "R"}, {"actor": "bob", "role": "R"}]}),
    );
    CastWithLibrary::for_shipping(&cast, &Catalogue::default(), &library()).to_json()
}

fn tick(time: u32) -> Tick {
    Tick::new(time, State::new(["7", "bob"].map(|id| Entity::new(id, "person"))))
}

#[test]
fn a_game_runs_saves_and_restores_a_cast() {
    let cast = Cast::from_json(&exported("Sweep")).unwrap();
    let (mut troupe, act) = (Troupe::new(&cast), |actor: &str, what: &str, step: u32| {
        Action::new(actor, "Do").with("what", what).with("step", step)
    });
    assert_eq!(
        troupe.tick(&tick(0)).unwrap().actions,
        [act("7", "sweep", 1), act("bob", "sweep", 1)]
    );
    assert_eq!(
        troupe.tick(&tick(3).with_ended("bob", true)).unwrap().actions,
        [act("bob", "sweep", 2)]
    );
    let heard = tick(4).with_event("Bell", Record::default());
    let decision =
        troupe.tick_with_views(&tick(4), |actor| (actor == "bob").then_some(&heard)).unwrap();
    assert_eq!(decision.actions, [act("bob", "bell", 1)]);

    let mut loaded = Troupe::new(&cast);
    loaded.restore(&troupe.save()).unwrap();
    assert_eq!(
        (loaded.behaviors("bob"), loaded.motive("bob", "zeal")),
        (vec!["Bell".into(), "Sweep".into()], Some(4.0))
    );
    assert!(loaded.tick(&tick(2)).unwrap_err().to_string().contains("time runs backwards"));
    assert_eq!(
        loaded.tick(&tick(7).with_ended("bob", true)).unwrap().actions,
        [act("bob", "sweep", 2)]
    );
}

#[test]
fn a_save_that_does_not_fit_is_refused_and_changes_nothing() {
    let [mut troupe, mut other] =
        ["Sweep", "Mop"].map(|name| Troupe::new(&Cast::from_json(&exported(name)).unwrap()));
    troupe.tick(&tick(0)).unwrap();
    let saved = troupe.save();
    assert!(other.restore(&saved).unwrap_err().to_string().contains("other roles"));
    for (old, new) in [
        ("\"routine\":0", "\"routine\":9"),
        ("\"role\":0", "\"role\":3"),
        ("\"bond\":null", "\"bond\":{\"partner\":1,\"follows\":true}"),
    ] {
        assert!(
            troupe
                .restore(&saved.replacen(old, new, 1))
                .unwrap_err()
                .to_string()
                .contains("damaged"),
            "{old}"
        );
    }
    assert_eq!(troupe.save(), saved);
}

fn serve(lines: &[Json]) -> Vec<Json> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bare.cast.json"), exported("Sweep")).unwrap();
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    program::feed(folder.path(), "serve bare.cast.json --stdio", input).answers()
}

#[test]
fn serve_plays_a_cast_and_another_process_goes_on_from_its_save() {
    let state = json!({"entities": [{"id": 7, "kind": "person"}]});
    let first = serve(&[
        json!({"time": 0, "state": state}),
        json!({"time": 1, "state": {"changes": true}, "views": {"7": {"state": state, "events": [{"name": "Bell"}]}}}),
        json!({"why": {"actor": 7}}),
        json!({"save": {}}),
    ]);
    assert_eq!(
        first[0]["actions"],
        json!([{"actor": 7, "name": "Do", "args": {"what": "sweep", "step": 1}}])
    );
    assert_eq!(
        first[1]["happenings"][0],
        json!({"time": 1, "actor": 7, "event": "interrupt", "name": "Sweep"})
    );
    assert!(first[2]["why"].as_str().unwrap().contains("cued when Bell happens"));

    let second = serve(&[
        json!({"restore": first[3]["saved"]}),
        json!({"time": 4, "state": {"changes": true}, "ended": [{"actor": 7}]}),
        json!({"cast": {"actor": "cy", "role": "Q"}}),
        json!({"start": {"goal": "Nap()"}}),
        json!({"dismiss": {"actor": 7}}),
        json!({"time": 5, "state": {"changes": true}}),
        json!({"start": {}}),
        json!({"time": 0, "state": state}),
    ]);
    assert_eq!(
        (&second[1]["happenings"][1]["event"], &second[1]["actions"]),
        (&json!("resume"), &first[0]["actions"])
    );
    assert!(
        second[2]["error"].as_str().unwrap().contains("no role or pattern called Q")
            && second[3]["error"].is_string()
    );
    assert_eq!((&second[5]["cancel"], &second[7]), (&json!([7]), &first[0]));
}
