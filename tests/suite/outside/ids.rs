//! What a long session remembers of the entities that have come and gone.

use serde_json::{Value as Json, json};

use super::fixture::{self, lines, start};

const SPARKS: u32 = 20;

/// Twenty sparks live for each tick. Ann names the first of all as her target from the second tick on.
fn tick(time: u32, as_changes: bool, with_ann: bool) -> Json {
    let ids = |time: u32| (0..SPARKS).map(move |n| format!("3f2504e0-4f89-11d3-{n:04}-{time:012}"));
    let mut entities: Vec<Json> = ids(time).map(|id| json!({"id": id, "kind": "spark"})).collect();
    entities.extend(
        with_ann
            .then(|| json!({"id": "ann", "kind": "farmer", "target": ids(0).next(), "age": time})),
    );
    let gone: Vec<String> = time.checked_sub(1).into_iter().flat_map(ids).collect();
    json!({"time": time, "state": if as_changes { json!({"changes": true, "entities": entities, "gone": gone}) } else { json!({"entities": entities}) }})
}

#[test]
fn a_save_stops_growing_and_an_id_that_is_still_named_stays_null() {
    let folder = fixture::folder();
    folder.write(
        "s.txt",
        "behavior Sow()\n  when actor.age > 0 and actor.target != null: Dig([1, 1])\n",
    );
    folder.run("apply s.txt s.library.json --game farm.game.json").printed_with(0);
    for as_changes in [false, true] {
        let ticks =
            (0..1000).map(|time| tick(time, as_changes, !as_changes || time < 2 || time == 999));
        let requests: Vec<Json> = [start("Sow()", &["ann"])]
            .into_iter()
            .chain(ticks)
            .chain([json!({"save": {}})])
            .collect();
        let mut answers = folder.feed("serve s.library.json --stdio", lines(&requests)).answers();
        let saved = answers.pop().unwrap()["saved"].take();
        assert!(
            answers.iter().all(|answer| *answer == json!({"actions": [], "status": "running"}))
        );
        // The 20,000 ids alone would take 780,000 bytes.
        assert!(saved.as_str().unwrap().len() < 200_000);

        let mut next = tick(1000, as_changes, true);
        next["ended"] = json!([{"actor": "3f2504e0-4f89-11d3-0000-000000000950", "ok": false}]);
        let answers = folder
            .feed("serve s.library.json --stdio", lines(&[json!({"restore": saved}), next]))
            .answers();
        assert_eq!(answers[1], json!({"actions": [], "status": "running"}));
    }
}
