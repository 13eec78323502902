//! The small dungeon on the stage.

use std::sync::Arc;

use playact::{
    Drama, DramaManager,
    internal::sandbox::{
        drama::{DUNGEON_SCENE, DramaPerformance, LogEntry},
        stage::{Scene, built_in_library},
    },
};
use rand::RngExt;
use serde_json::json;

use super::fixture::{dungeon, luck};

fn small() -> Drama {
    Drama::from_json(&dungeon("small").file().to_json()).unwrap()
}

fn perform(manager: DramaManager, scene: &str) -> Result<DramaPerformance, playact::Error> {
    DramaPerformance::new(
        &Scene::from_json(scene).unwrap(),
        Arc::new(built_in_library("mystery").unwrap()),
        manager,
    )
}

/// With a manager that takes the first of these actions that it may.
fn wishing(actions: &[&str]) -> DramaManager {
    let policy =
        json!({"format": "playact-policy/1", "drama": "dungeon-small", "nodes": [{"do": actions}]});
    DramaManager::with_policy(&small(), &policy.to_string()).unwrap()
}

/// Sends the hero to a thing, and plays on until all is still. Returns what was seen.
#[track_caller]
fn go_for(performance: &mut DramaPerformance, thing: &str) -> String {
    performance.approach(&thing.into()).unwrap();
    let mut seen = String::new();
    for _ in 0..5000 {
        performance.step();
        seen.extend(
            performance.stage.events().iter().map(|event| performance.stage.narrate(event) + "\n"),
        );
        if performance.is_at_rest() {
            assert!(
                !performance.beats.iter().any(|beat| matches!(beat, LogEntry::Fault(_))),
                "{:?}",
                performance.beats
            );
            return seen;
        }
    }
    panic!("the stage never came to rest: {seen}");
}

fn room(performance: &DramaPerformance, thing: &str) -> Option<String> {
    Some(performance.stage.world().find(thing)?.attributes.get("room")?.as_text()?.to_string())
}

#[test]
fn the_thing_of_a_plot_point_that_is_ruled_out_leaves_the_stage() {
    let mut file = dungeon("small").file().clone();
    let point = file.point("hear_of_prisoner").unwrap();
    file.points[point].before.push("hear_of_sword".into());
    let policy =
        json!({"format": "playact-policy/1", "drama": "dungeon-small", "nodes": [{"do": []}]});
    let drama = Drama::from_json(&file.to_json()).unwrap();
    let manager = DramaManager::with_policy(&drama, &policy.to_string()).unwrap();
    let mut performance = perform(manager, DUNGEON_SCENE).unwrap();
    let [lost, first] =
        ["hear_of_prisoner", "hear_of_sword"].map(|it| performance.thing(it).unwrap().clone());
    let is_there = |performance: &DramaPerformance| room(performance, &lost).is_some();
    assert!(is_there(&performance));
    go_for(&mut performance, &first);
    assert!(!is_there(&performance));
}

#[test]
fn a_character_walks_up_and_hands_over_the_sword() {
    let mut performance = perform(wishing(&["give_sword"]), DUNGEON_SCENE).unwrap();
    let seen = go_for(&mut performance, "smith");
    assert!(seen.contains("Squire gave the sword to Hero."), "{seen}");
    assert!(performance.manager.happened().take(2).eq(["hear_of_sword", "get_sword"]));
    assert_eq!(room(&performance, "squire"), None);
}

#[test]
fn a_hint_is_spoken_and_a_character_is_sent_with_the_news() {
    let mut performance = perform(wishing(&["send_cook", "hint_get_key"]), DUNGEON_SCENE).unwrap();
    let seen = go_for(&mut performance, "smith");
    assert_eq!(seen.matches("Cook, to Hero").count(), 1, "{seen}");
    assert!(seen.contains("Page, to Hero: “Someone has dropped a key.”"), "{seen}");
}

#[test]
fn a_denied_thing_is_gone_until_it_is_re_enabled_and_comes_back_where_it_was_moved() {
    let mut performance = perform(wishing(&["move_key", "hide_key"]), DUNGEON_SCENE).unwrap();
    assert_eq!([room(&performance, "key"), room(&performance, "wyrm")], [Some("e5".into()), None]);
    go_for(&mut performance, "smith");
    go_for(&mut performance, "sword");
    assert_eq!(room(&performance, "key"), None);
    performance.relent();
    assert_eq!(room(&performance, "key").unwrap(), "e3");
}

#[test]
fn a_player_who_goes_anywhere_finishes_the_dungeon_under_the_search() {
    let (manager, luck) = (DramaManager::with_search(&small(), 2000), &mut luck(0));
    for _ in 0..4 {
        let mut performance = perform(manager.clone(), DUNGEON_SCENE).unwrap();
        for _ in 0..20 {
            let things: Vec<_> = performance
                .manager
                .available()
                .map(|point| performance.thing(point).unwrap().clone())
                .collect();
            if !things.is_empty() {
                go_for(&mut performance, &things[luck.random_range(0..things.len())]);
            }
        }
        assert!(performance.manager.is_over(), "{:?}", performance.beats);
        assert!(performance.beats.iter().any(|beat| matches!(beat, LogEntry::Took(_))));
    }
}

#[test]
fn a_scene_that_cannot_carry_out_an_action_is_refused() {
    let refusal =
        |old, new| perform(wishing(&[]), &DUNGEON_SCENE.replace(old, new)).unwrap_err().to_string();
    assert!(refusal("\"squire\"", "\"knight\"").starts_with("action give_sword: "));
    assert_eq!(
        refusal("\"free_prisoner\": \"shackles\", ", ""),
        "action delay_free_prisoner: free_prisoner has no thing"
    );
}
