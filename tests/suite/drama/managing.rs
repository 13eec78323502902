//! The embedding API.

use playact::{Drama, DramaEffect, DramaManager, Entity, State};
use serde_json::json;

use super::fixture::{dungeon, heist};

/// A manager that takes the first of these actions that it may.
fn wishing(actions: &[&str]) -> DramaManager {
    let policy =
        json!({"format": "playact-policy/1", "drama": "heist", "nodes": [{"do": actions}]});
    DramaManager::with_policy(&Drama::from_json(&heist().to_string()).unwrap(), &policy.to_string())
        .unwrap()
}

#[test]
fn an_action_comes_with_its_goal_and_its_actor() {
    let action = wishing(&["phone"]).report("key").unwrap().action.unwrap();
    assert_eq!(
        (action.name.as_str(), action.does, action.point.as_str()),
        ("phone", DramaEffect::Cause, "tip")
    );
    assert_eq!(
        (action.goal.unwrap(), action.actor.unwrap()),
        ("Call(thief)".into(), "fence".into())
    );
}

#[test]
fn a_plot_point_that_cannot_happen_is_refused_and_changes_nothing() {
    let mut manager = wishing(&[]);
    manager.report("tip").unwrap();
    let before = manager.save();
    let mut refusal = |point| manager.report(point).unwrap_err().to_string();
    assert_eq!(refusal("tip"), "tip has happened already");
    assert_eq!(refusal("door"), "door cannot happen before key or crowbar");
    assert_eq!(refusal("Key"), "there is no plot point Key; did you mean key?");
    assert_eq!(manager.save(), before);
    assert!(
        ["key", "door", "gem"]
            .iter()
            .all(|point| manager.quality().is_none() && manager.report(point).is_ok())
    );
    assert!(manager.is_over() && manager.quality().is_some());
    assert_eq!(
        manager.report("crowbar").unwrap_err().cause(),
        "crowbar cannot happen, since the story is over"
    );
}

#[test]
fn the_game_has_the_last_word_over_causes_and_denials() {
    let mut manager = wishing(&["phone", "lock"]);
    manager.report("key").unwrap();
    assert_eq!(manager.report("door").unwrap().action.unwrap().name, "lock");
    manager.report("gem").unwrap();
    assert!(manager.happened().eq(["key", "door", "gem"]) && manager.is_over());
}

#[test]
fn conditions_report_plot_points_once_and_in_a_possible_order() {
    let mut manager = wishing(&["phone"]);
    let state = |holder: &str| {
        State::new([Entity::new("k", "key").with("holder", holder)]).with_global("open", true)
    };
    assert_eq!(manager.observe(&state("guard")), Default::default());
    let direction = manager.observe(&state("thief"));
    assert_eq!(
        (direction.happened, direction.action.unwrap().name),
        (vec!["key".into(), "door".into()], "phone".into())
    );
    assert_eq!(manager.observe(&state("thief")), Default::default());
}

#[test]
fn the_game_is_told_when_a_denial_runs_out_and_can_ask_for_one_to_be_lifted() {
    let mut manager = wishing(&["patrol", "lock"]);
    manager.report("key").unwrap();
    assert!(manager.denied().eq(["door"]) && manager.available().eq(["tip", "crowbar"]));
    let mut patient = manager.clone();
    assert_eq!(
        ["tip", "crowbar"].map(|point| patient.report(point).unwrap().lapsed),
        [vec![], vec!["door"]]
    );
    assert_eq!(manager.relent().lapsed, ["door"]);
    manager.report("door").unwrap();
    assert_eq!(manager.relent().action.unwrap().name, "unlock");
    assert_eq!(manager.relent(), Default::default());
    patient.restore(&manager.save()).unwrap();
    assert!(patient.available().eq(["tip", "crowbar", "gem"]));
}

#[test]
fn a_restored_story_goes_on_as_it_would_have() {
    let mut manager = DramaManager::with_search(
        &Drama::from_json(&dungeon("small").file().to_json()).unwrap(),
        1000,
    );
    let (mut other, mut actions) = (manager.clone(), 0);
    while let Some(point) = manager.clone().available().last() {
        other.restart();
        other.restore(&manager.save()).unwrap();
        let direction = manager.report(point).unwrap();
        assert_eq!(other.report(point).unwrap(), direction);
        actions += direction.action.iter().count();
    }
    assert!(actions > 0 && manager.is_over() && other.quality() == manager.quality());
    let mut stranger = wishing(&[]);
    stranger.report("tip").unwrap();
    assert!(
        stranger
            .restore(&manager.save())
            .unwrap_err()
            .to_string()
            .starts_with("event 1: there is no plot point")
    );
    assert!(stranger.happened().eq(["tip"]));
}
