use std::sync::{Arc, atomic::AtomicBool};

use playact::{
    Status,
    internal::{
        learn::{Options, learn, suggest},
        library::Library,
        sandbox::stage::{self, EventKind, Kind, Line, Pursuits, Stage, mystery},
    },
};

use super::fixture::Play;

/// Plays a goal until it is met, and tells what happened but for the way there.
#[track_caller]
pub fn pursue(stage: &mut Stage, library: &Library, actor: &str, goal: &str) -> Vec<String> {
    let (who, start, mut story) = (stage.the(actor), stage.time(), Vec::new());
    let mut pursuits = Pursuits::new(Arc::new(library.for_shipping()), 0);
    pursuits.pursue(stage, who, &goal.parse().unwrap()).unwrap();
    while pursuits.status(who) == Some(Status::Running) && stage.time() < start + 3000 {
        pursuits.play(stage);
        stage.step();
        story.extend(told(stage));
    }
    assert_eq!(
        pursuits.status(who),
        Some(Status::Succeeded),
        "{goal}: {:?} after {story:?}",
        pursuits.failure(who)
    );
    story
}

/// The last tick's events, but for those on the way somewhere.
fn told(stage: &Stage) -> Vec<String> {
    let passing = [EventKind::Entered, EventKind::Left, EventKind::Opened];
    let events = stage.events().iter().filter(|it| !passing.contains(&it.kind));
    events.map(|event| stage.narrate(event)).collect()
}

fn mansion() -> Stage {
    Stage::new(&mystery::scene().unwrap()).unwrap()
}

/// Edmund is in no demonstration as the actor.
fn check_edmund(library: &Library) {
    let insult = [
        "Edmund, to Finch: “You are a fool, Finch, and the whole house knows it.”",
        "Edmund (frown)",
    ];
    let cases: [(&str, &[&str]); 10] = [
        ("Greet(finch)", &["Edmund, to Finch: “Good evening, Finch.”", "Edmund (bow)"]),
        (
            "Introduce(finch)",
            &[
                "Edmund, to Finch: “Allow me, Finch. My name is Edmund.”",
                "Edmund (smile)",
                "Edmund, to Finch: “I am the groom.”",
            ],
        ),
        (
            "AskForObject(finch, iced_cake)",
            &["Edmund, to Finch: “Would you bring me the cake, Finch?”", "Edmund (point)"],
        ),
        ("Insult(finch)", &insult),
        ("Hurt(finch)", &[insult[0], insult[1], "Edmund struck Finch."]),
        ("Fetch(green_diary)", &["Edmund took the diary from the reading table."]),
        (
            "Fetch(carving_knife)",
            &[
                "Edmund took the silver key from the kitchen table.",
                "Edmund unlocked the silver cabinet.",
                "Edmund took the knife from the silver cabinet.",
            ],
        ),
        (
            "HandOver(iced_cake, clara)",
            &["Edmund took the cake from the kitchen table.", "Edmund gave the cake to Clara."],
        ),
        (
            "ConfessHate(ambrose)",
            &["Edmund, to Ambrose: “Between ourselves, Ambrose, I hate Julian.”", "Edmund (frown)"],
        ),
        ("Reply(clara, \"Quite so.\")", &["Edmund, to Clara: “Quite so.”"]),
    ];
    for (goal, expected) in cases {
        assert_eq!(pursue(&mut mansion(), library, "edmund", goal), expected, "{goal}");
    }
    let mut stage = mansion();
    for room in ["kitchen", "library", "dining_room", "hall", "drawing_room"] {
        pursue(&mut stage, library, "edmund", &format!("GoTo({room})"));
        assert_eq!(stage.truth("edmund", "room"), room.into());
    }
}

#[test]
fn the_mansion_has_six_characters_of_whom_three_are_playable() {
    let scene = mystery::scene().unwrap();
    let playable: Vec<bool> = scene.of_kind(Kind::Character).map(|piece| piece.playable).collect();
    assert_eq!(
        (playable.len(), playable.iter().filter(|it| **it).count(), scene.warnings().len()),
        (6, 3, 0)
    );
}

#[test]
fn the_shipped_library_plays_every_goal_for_a_character_who_never_showed_it() {
    check_edmund(&mystery::library().unwrap());
}

#[test]
fn so_does_one_that_is_learned_afresh() {
    let traces = mystery::demonstrations().unwrap();
    let traces: Vec<_> = traces.iter().collect();
    check_edmund(
        &learn(&stage::game(), &traces, Options::default(), &AtomicBool::new(false)).unwrap(),
    );
}

#[test]
fn errands_are_learned_from_suggestions_alone() {
    let mut traces = mystery::demonstrations().unwrap();
    for trace in &mut traces {
        for shown in trace.actions_mut() {
            shown.annotations.clear();
        }
        suggest(&stage::game(), trace);
        for shown in trace.actions_mut() {
            // The top behavior is most of the work of learning, and is not tried here.
            shown.annotations.retain(|annotation| annotation.goal.name != "PlayPart");
            for annotation in &mut shown.annotations {
                annotation.status = playact::internal::trace::Status::Authored;
            }
        }
    }
    let library = learn(
        &stage::game(),
        &Vec::from_iter(&traces),
        Options::default(),
        &AtomicBool::new(false),
    )
    .unwrap();
    let story = pursue(&mut mansion(), &library, "edmund", "HandOver(port_bottle, ambrose)");
    assert_eq!(
        story,
        ["Edmund took the port from the dining table.", "Edmund gave the port to Ambrose."]
    );
}

#[test]
fn an_earlier_take_plays_again_as_it_was_recorded() {
    for take in mystery::demonstrations().unwrap() {
        let actor = take.actions().next().unwrap().1.action.actor.clone();
        let mut stage = mansion();
        let (who, last) = (stage.the(&actor), &take.entries.last().unwrap().tick);
        stage.set_script(who, Line::of_take(&take, &actor));
        for _ in 0..last.time as u32 {
            stage.step();
        }
        assert_eq!(stage.view(who).entity(&actor), last.state.entity(&actor), "{}", take.name);
    }
}

#[test]
fn each_playable_character_plays_the_evening_as_it_was_shown() {
    let library = mystery::library().unwrap();
    assert_eq!(library.behaviors_for(&"PlayPart".into()).count(), 1);
    pursue(&mut mansion(), &library, "edmund", "PlayPart()");
    for take in mystery::demonstrations().unwrap() {
        let actor = take.actions().next().unwrap().1.action.actor.clone();
        let (mut stage, mut shown) = (mansion(), Vec::new());
        let who = stage.the(&actor);
        stage.set_script(who, Line::of_take(&take, &actor));
        for _ in 0..take.entries.last().unwrap().tick.time as u32 {
            stage.step();
            shown.extend(told(&stage));
        }
        assert_eq!(pursue(&mut mansion(), &library, &actor, "PlayPart()"), shown);
    }
}
