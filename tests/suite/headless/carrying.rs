//! What is made from scenes and takes: bars, roles, stories' worlds and actions, and dramas' maps.

use std::sync::{Arc, atomic::AtomicBool};

use playact::internal::{
    drama::{Drama, DramaFile},
    editing::{
        plot_events::{fill_rooms, plot_events},
        role_from_take::role_from,
        story::{StoryDraft, demonstrated_goals},
    },
    sandbox::{
        casting,
        stage::{self, Lessons, Scene, Stage, mystery},
    },
    story::Story,
    trace::Trace,
};

fn takes(lessons: &str) -> Vec<Trace> {
    let text = format!(r#"{{"format": "playact-lessons/1", "lessons": {lessons}}}"#);
    Lessons::from_json(&text).unwrap().record(&mystery::scene().unwrap()).unwrap()
}

#[test]
fn a_role_has_a_cue_for_what_was_answered_and_an_option_for_what_was_chosen() {
    let takes = takes(
        r#"[{"name": "hall", "actor": "julian",
"others": {"beatrice": [{"at": 100, "do": "Speak(julian, \"Hello there\")"}, {"at": 300, "do": "Speak(julian, \"Good day\")"}]},
"lines": [
{"do": "Sit(hall_bench)", "for": ["TakeSeat(hall_bench)"]},
{"at": 200, "do": "Animate(bow)", "for": ["Greet(beatrice)"]},
{"at": 250, "do": "Sit(hall_bench)", "for": ["TakeSeat(hall_bench)"]},
{"at": 400, "do": "Animate(bow)", "for": ["Greet(beatrice)"]},
{"at": 450, "do": "Sit(hall_bench)", "for": ["TakeSeat(hall_bench)"]}]}]"#,
    );
    let (role, part) = role_from(&stage::game(), &"Host".into(), &[&takes[0]]).unwrap();
    let goals: Vec<Vec<String>> = role
        .behaviors
        .iter()
        .map(|it| it.goals.iter().map(ToString::to_string).collect())
        .collect();
    assert_eq!(goals[0], ["TakeSeat(seat)"]);
    assert_eq!(goals[1][0], "Greet(who)");
    assert!(role.behaviors[0].cue.is_none());
    let said = role.behaviors.iter().filter_map(|it| it.cue.clone()?.said).collect::<Vec<_>>();
    assert_eq!(said.concat(), ["Hello there", "Good day"]);
    assert_eq!(
        (part.actor.as_str(), part.options.get("seat")),
        ("julian", Some(&"hall_bench".into()))
    );

    let mut scene = mystery::scene().unwrap();
    (scene.cast.roles, scene.cast.parts) = (vec![role], vec![part]);
    assert_eq!(casting::faults(&scene, &mystery::library().unwrap()), []);
}

#[test]
fn a_take_without_goals_makes_no_role() {
    let takes =
        takes(r#"[{"name": "idle", "actor": "julian", "lines": [{"do": "Animate(bow)"}]}]"#);
    let error = role_from(&stage::game(), &"Host".into(), &[&takes[0]]).unwrap_err();
    assert!(error.to_string().contains("give them goals in Annotate"));
}

fn read(draft: &StoryDraft) -> Story {
    let read = Story::read(draft.file.clone(), &draft.outline.sources, &AtomicBool::new(false));
    assert!(read.notes.is_empty(), "{:?} in {:?}", read.notes, draft.pddl());
    read.value.unwrap()
}

#[test]
fn a_story_that_is_filled_from_a_scene_starts_as_the_scene_does() {
    let (scene, mut draft) = (mystery::scene().unwrap(), StoryDraft::blank(true).unwrap());
    draft.fill_from(&scene).unwrap();
    assert_eq!(draft.file.entities["hero"], "julian");
    assert_eq!(
        (draft.file.entities["silver-key"].as_str(), draft.file.names["silver-key"].as_str()),
        ("silver_key", "the silver key")
    );
    let texts = draft.pddl().map(String::from);
    for fact in [
        "(at hero hall)",
        "(has finch iron-key)",
        "(inside knife silver-cabinet)",
        "(locked silver-cabinet)",
    ] {
        assert!(texts[1].contains(fact), "{fact} in {}", texts[1]);
    }
    read(&draft);
    draft.fill_from(&scene).unwrap();
    assert_eq!(draft.pddl(), texts, "filling it again adds nothing");
}

#[test]
fn an_actions_clauses_are_what_every_pursuit_had_in_common() {
    let (scene, game, takes) =
        (mystery::scene().unwrap(), stage::game(), mystery::demonstrations().unwrap());
    let (takes, mut draft): (Vec<_>, _) =
        (takes.iter().collect(), StoryDraft::blank(false).unwrap());
    draft.fill_from(&scene).unwrap();
    let action = draft.propose(&game, &scene, &takes, &"HandOver".into()).unwrap();
    let effects: Vec<&str> =
        action.effects.iter().filter(|it| it.is_wanted).map(|it| it.words.as_str()).collect();
    assert_eq!(
        (action.shown, effects),
        (
            3,
            vec![
                "Now “who” has “item”",
                "No longer: “item” is inside “container”",
                "Now “actor” has handed over “item” to “who”"
            ]
        )
    );
    assert_eq!(action.sentence, "{actor} hands over {item} to {who}.");
    for goal in demonstrated_goals(&game, &scene, &takes).iter().take(5) {
        let action = draft.propose(&game, &scene, &takes, goal).unwrap();
        draft.add_action(&action);
    }
    assert_eq!(draft.file.goals["hand-over"], ["HandOver(item, who)"]);
    read(&draft);
    assert!(draft.propose(&game, &scene, &takes, &"Patrol".into()).is_err());
}

#[test]
fn a_drama_gets_a_scenes_map_and_no_event_that_has_happened_already() {
    let (scene, mut file): (Scene, _) = (mystery::scene().unwrap(), DramaFile::new("party"));
    fill_rooms(&mut file, &scene, &"julian".into());
    let doors: usize = file.rooms.iter().map(|room| room.doors.len()).sum();
    assert_eq!(
        (file.rooms.len(), file.start.as_deref()),
        (scene.of_kind(stage::Kind::Room).count(), Some("hall"))
    );
    assert!(doors >= file.rooms.len() - 1);
    Drama::new(file).unwrap();
    let (game, world) = (Arc::new(stage::game()), Stage::new(&scene).unwrap().world());
    let events = plot_events(&scene, &"julian".into());
    assert!(events.iter().any(|event| event.words == "Julian takes the rose"));
    for event in events {
        assert!(
            !playact::internal::game::Context::new(&game, &world).holds(&event.when),
            "{}",
            event.words
        );
    }
}
