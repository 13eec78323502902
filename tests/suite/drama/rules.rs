use playact::internal::drama::{Drama, Playthrough, Policy, Sequential, Simulation, file::Player};
use serde_json::json;

use super::fixture::{after, drama, heist, random_dramas};

fn legal(events: &str) -> String {
    let drama = drama(&heist());
    after(&drama, events)
        .legal(&drama)
        .map(|choice| drama.choice_name(choice))
        .collect::<Vec<_>>()
        .join(" ")
}

fn next(events: &str) -> String {
    let drama = drama(&heist());
    after(&drama, events)
        .next()
        .iter()
        .map(|point| drama.point_name(point))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn either_side_of_an_or_opens_a_plot_point() {
    assert_eq!(next(""), "tip key crowbar");
    assert_eq!(next("key"), "tip crowbar door");
    assert_eq!(next("crowbar"), "tip key door");
    assert_eq!(next("key door gem"), "");
}

#[test]
fn a_cause_comes_next_and_a_denial_lasts_until_it_is_lifted() {
    assert_eq!(next("key phone"), "tip");
    assert_eq!(next("key door lock tip"), "crowbar");
    assert_eq!(next("key door lock tip unlock"), "crowbar gem");
}

#[test]
fn a_timed_denial_runs_out_and_sooner_if_nothing_else_is_left() {
    assert_eq!(next("key patrol tip"), "crowbar");
    assert_eq!(next("key patrol tip crowbar"), "door");
    assert_eq!(next("tip key patrol crowbar"), "door");
}

#[test]
fn no_action_may_strand_the_player() {
    assert_eq!(legal("tip"), "none glint drop rust lose");
    // With the crowbar gone for good, the key is needed.
    let mut file = heist();
    file["points"]
        .as_array_mut()
        .unwrap()
        .extend([json!({"name": "coffee"}), json!({"name": "nap"})]);
    let idle = drama(&file);
    assert!(!after(&idle, "tip rust coffee").is_legal(&idle, idle.choice_named("lose").unwrap()));
    assert!(after(&idle, "tip coffee").is_legal(&idle, idle.choice_named("lose").unwrap()));
    assert_eq!(legal("tip key crowbar"), "none");
    assert_eq!(legal("tip key door lock crowbar"), "unlock");
}

pub fn unfinished(drama: &Drama, course: &Playthrough) -> usize {
    let after_point = |point| {
        let mut course = course.clone();
        course.happen(drama, point);
        let after_choice = |choice| {
            let mut course = course.clone();
            course.take(drama, choice);
            unfinished(drama, &course)
        };
        course
            .legal(drama)
            .map(after_choice)
            .reduce(|a, b| a + b)
            .unwrap_or(usize::from(!course.is_over()))
    };
    course.next().iter().map(after_point).reduce(|a, b| a + b).unwrap_or(1)
}

#[test]
fn every_way_of_making_legal_choices_finishes_the_story() {
    for drama in random_dramas(5, 10).take(100) {
        assert_eq!(unfinished(&drama, &Playthrough::new(&drama)), 0, "{}", drama.file().to_json());
    }
}

#[test]
fn each_feature_scores_as_documented() {
    let mut file = heist();
    file["weights"] = json!({"motivation": 3, "choices": 1});
    file["features"] = json!([
        {"name": "late", "weight": 4, "score": "door / length"},
        {"name": "missing", "weight": 0, "score": "key < door or key + 1"},
        {"name": "absent", "weight": 0, "score": "not exists(key) and crowbar + 1 == tip"},
    ]);
    let drama = drama(&file);
    let course = after(&drama, "crowbar phone tip door gem");
    let scores: Vec<_> =
        drama.scores(&course).iter().map(|score| (score.feature, score.value)).collect();
    let expected = [
        ("motivation", 0.5),
        ("thought_flow", 0.0),
        // Two doors to the crowbar, none to the tip that comes by phone, one back and one on: 4 of at most 8.
        ("location_flow", 0.5),
        ("plot_mixing", 1.0),
        ("plot_homing", 0.0),
        // Three options, one, two and two.
        ("choices", 0.5),
        ("manipulativity", 0.9),
        ("late", 0.75),
        ("missing", 0.0),
        ("absent", 1.0),
    ];
    assert_eq!(scores, expected);
    assert_eq!(drama.quality(&course), (3.0 * 0.5 + 0.5 + 4.0 * 0.75) / 8.0);
    let focused = drama.scores(&after(&drama, "key crowbar door gem"));
    assert_eq!([focused[1].value, focused[3].value], [2.0 / 3.0, 0.0]);
}

#[test]
fn the_explorer_prefers_what_is_near_and_follows_hints_and_relocations() {
    let drama = drama(&heist());
    let percent = |player: Player, events| {
        player
            .odds(&drama, &after(&drama, events))
            .map(|(_, odds)| (odds * 100.0).round())
            .collect::<Vec<_>>()
    };
    assert_eq!(percent(Player::Explorer, "tip"), [60.0, 40.0]);
    assert_eq!(percent(Player::Explorer, "tip glint"), [86.0, 14.0]);
    assert_eq!(percent(Player::Explorer, "tip drop"), [33.0, 67.0]);
    assert_eq!(percent(Player::Even, "tip glint"), [50.0, 50.0]);
}

#[test]
fn simulated_players_begin_as_their_kinds_would() {
    for (player, expected) in [("even", 1.0 / 3.0), ("explorer", 6.0 / 11.0), ("wanderer", 1.0)] {
        let mut file = heist();
        file["player"] = json!(player);
        let stories =
            Simulation::new(&drama(&file), 4000, 1).play(Policy::None, &Sequential).unwrap();
        let tipped = stories.iter().filter(|story| story.points[0] == 0).count() as f64 / 4000.0;
        assert!((tipped - expected).abs() < 0.03, "{player}: {tipped}");
        assert!(stories.iter().all(|story| story.points.last() == Some(&4)));
    }
}
