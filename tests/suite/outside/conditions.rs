//! `while`, on a behavior and on a step.

use serde_json::{Value as Json, json};

use super::fixture::{self, lines, start};

/// What each tick's answer says, where the bean is dry in the ticks that are `true`.
fn play(script: &str, dry: &[bool]) -> Vec<String> {
    let folder = fixture::folder();
    folder.write("s.txt", script);
    folder.run("apply s.txt s.library.json --game farm.game.json").printed_with(0);
    let ticks = (0..).zip(dry).map(|(time, dry)| {
        let mut tick = fixture::tick(time);
        tick["state"]["entities"][2]["dry"] = json!(dry);
        tick
    });
    let requests: Vec<Json> = [start("Tend(bean)", &["ann"])].into_iter().chain(ticks).collect();
    let said = |answer: &Json| match (
        answer["actions"][0]["name"].as_str(),
        &answer["cancel"],
        &answer["status"],
    ) {
        (Some(name), ..) => name.into(),
        (None, Json::Array(_), _) => "cancel".into(),
        (.., status) => status.as_str().unwrap().into(),
    };
    folder.feed("serve s.library.json --stdio", lines(&requests)).answers()[1..]
        .iter()
        .map(said)
        .collect()
}

#[test]
fn a_behavior_does_not_begin_where_its_condition_is_false() {
    let watering = "behavior Tend(crop) while crop.dry\n  Water(crop)\n";
    assert_eq!(play(watering, &[false]), ["failed"]);
    assert_eq!(play(watering, &[true, true, false]), ["Water", "running", "cancel"]);
    let or_picking = format!(
        "{}behavior Tend(crop)\n  Pick(crop)\n",
        watering.replace("while", "preferred if true while")
    );
    assert_eq!(play(&or_picking, &[false]), ["Pick"]);
}

#[test]
fn a_condition_on_what_a_step_names_is_asked_once_that_has_begun() {
    let script = "behavior Tend(crop) while it_.dry\n  Water(crop as it_)\n";
    assert_eq!(play(script, &[true, true, false]), ["Water", "running", "cancel"]);
}

#[test]
fn a_step_stops_with_its_condition_and_the_next_begins() {
    for step in ["Water(crop)", "Wait(50)", "Sow()", "Sow() by the team"] {
        let script = format!(
            "behavior Tend(crop)\n  while crop.dry: {step}\n  Pick(crop)\nbehavior Sow()\n  Dig([1, 1])\n"
        );
        let played = play(&script, &[true, true, false, true]);
        assert_eq!(played[1..], ["running", "Pick", "running"], "{step}");
    }
}

#[test]
fn a_rule_stops_though_no_other_wants_its_actor_and_starts_again() {
    let script = "behavior Tend(crop)\n  repeat while chosen.dry: Water(crop)\n";
    assert_eq!(
        play(script, &[true, true, false, false, true]),
        ["Water", "running", "cancel", "running", "Water"]
    );
}

#[test]
fn in_a_script_of_version_1_a_step_only_gives_way() {
    let script = "script 1 for farm\nbehavior Tend(crop)\n  repeat while crop.dry: Water(crop)\n";
    assert_eq!(play(script, &[true, false]), ["Water", "running"]);
    assert_eq!(
        play(&format!("{script}  repeat Pick(crop)\n"), &[true, true, false]),
        ["Water", "running", "Pick"]
    );
}
