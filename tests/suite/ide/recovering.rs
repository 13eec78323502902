//! Taking back a slip: rewinding a recording, correcting an action, renaming, and asking for help.

use std::fs;

use egui::{Key, Modifiers};
use playact::internal::{
    project::{files, learning::source_traces},
    trace::Status,
};

use super::{
    stage::on_mystery,
    tutorial::screens,
    window::{Window, actions, goals},
};

fn gesture(window: &mut Window, gesture: &str) {
    window.click(&format!("Animate {gesture}"));
    window.play_out();
}

#[test]
fn the_last_orders_are_undone_while_recording() {
    let mut window = on_mystery("Demonstrate");
    window.record_as("slip", "Julian");
    gesture(&mut window, "bow");
    window.pick("Strike", "Beatrice");
    window.play_until("Julian struck Beatrice.");
    gesture(&mut window, "cry");
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.click("Undo the last order");
    window.expect("1 order");
    assert!(!window.shows("Julian struck Beatrice."));
    gesture(&mut window, "smile");
    window.click("Finish");
    let trace = window.trace("traces/slip.trace.jsonl");
    assert_eq!(actions(&trace), ["julian Animate(bow)", "julian Animate(smile)"]);
    let beatrice = trace.entries.last().unwrap().tick.state.find("beatrice").unwrap();
    assert_eq!(beatrice.attributes.get("health"), Some(&3.into()));
}

#[test]
fn a_line_is_undone_while_the_field_for_the_next_has_the_keyboard() {
    let mut window = on_mystery("Demonstrate");
    window.record_as("slip", "Julian");
    window.say("Oops.");
    window.play_out();
    assert!(window.control("Line").is_focused() && window.shows("1 order"));
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.expect("0 orders");
    window.press(Key::ArrowLeft);
    assert!(!window.control("Line").is_focused());
}

#[test]
fn rewinding_drops_nothing_until_an_order_is_given() {
    let mut window = on_mystery("Demonstrate");
    window.record_as("back", "Julian");
    for it in ["bow", "cry"] {
        gesture(&mut window, it);
    }
    for _ in 0..3 {
        window.press(Key::Comma);
    }
    window.expect("An order replaces what came after.");
    screens(&mut window, "rewound");
    window.press(Key::Space);
    window.watch_until(|window| !window.shows("An order replaces"));
    window.press(Key::Space);
    window.expect("2 orders");
    while !window.words().iter().any(|words| words == "Tick 0") {
        window.click("Rewind a second");
    }
    gesture(&mut window, "nod");
    window.click("Finish");
    assert_eq!(actions(&window.trace("traces/back.trace.jsonl")), ["julian Animate(nod)"]);
}

#[test]
fn a_lost_game_goes_on_from_before_its_last_order() {
    let mut window = on_mystery("Scenes");
    window.pick("Open scene", "Add the heist");
    window.click("Demonstrate");
    window.pick("Scene", "heist");
    window.click("Start recording");
    gesture(&mut window, "nod");
    window.key(Key::ArrowRight, true);
    window.watch_until(|window| window.shows("Lost at tick"));
    window.key(Key::ArrowRight, false);
    window.settle();
    window.click("Undo the last order");
    assert!(!window.shows("Lost at tick"));
    gesture(&mut window, "bow");
    window.click("Finish");
    let trace = window.trace("traces/demonstration-2.trace.jsonl");
    assert_eq!(actions(&trace), ["wren Animate(nod)", "wren Animate(bow)"]);
    assert!(!window.path("traces/demonstration.trace.jsonl").exists());
}

#[test]
fn an_order_of_a_correction_is_undone_and_the_author_stays_in_control() {
    let mut window = on_mystery("Rehearse");
    window.click("Run");
    window.press(Key::T);
    for it in ["cry", "bow"] {
        window.click(&format!("Animate {it}"));
        window.click("Step");
        if it == "cry" {
            window.press_with(Modifiers::COMMAND, Key::Z);
        }
    }
    window.click("Hand back");
    let shown = actions(&window.trace("traces/mystery-correction.trace.jsonl"));
    assert!(shown.last().unwrap().ends_with("Animate(bow)") && !shown.concat().contains("cry"));
}

#[test]
fn a_typo_in_a_spoken_line_is_corrected_with_its_goal() {
    let mut window = on_mystery("Demonstrate");
    window.record_as("typo", "Julian");
    window.say("Good evneing.");
    window.play_out();
    window.click("Finish");
    window.fill("Search the goals", "answer");
    assert!(!window.shows("Add Greet"));
    window.click("Add Reply");
    window.click("Add to 1 action");
    window.click("Correct the action");
    screens(&mut window, "correct");
    window.fill("text", "Good evening.");
    window.press(Key::Enter);
    let trace = window.trace("traces/typo.trace.jsonl");
    assert_eq!(actions(&trace), ["julian Speak(beatrice, Good evening.)"]);
    assert_eq!(goals(&trace, Status::Authored), [["Reply(beatrice, \"Good evening.\")"]]);
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(actions(&window.trace("traces/typo.trace.jsonl"))[0].contains("evneing"));
}

fn rename(window: &mut Window, row: &str, name: &str) {
    window.reveal(row);
    window.right_click(row);
    window.click("Rename…");
    window.fill("New name", name);
    window.click("Rename");
}

#[test]
fn renamed_files_are_followed_and_one_undo_takes_a_renaming_back() {
    let mut window = on_mystery("Story");
    for control in ["New story", "island", "Create"] {
        window.click(control);
    }
    rename(&mut window, "Trace evening-as-finch", "evening-as-julian");
    window.expect("the project already has evening-as-julian");
    screens(&mut window, "rename");
    window.fill("New name", "the butler");
    assert!(!window.shows("already has"), "the error ends with its cause");
    window.click("Rename");
    rename(&mut window, "Library mystery", "manners");
    rename(&mut window, "Scene island", "shore");
    rename(&mut window, "Story island", "castaway");

    let library = files::load_library(&window.path("behaviors/manners.library.json")).unwrap();
    assert_eq!(
        source_traces(&library),
        ["evening-as-beatrice", "evening-as-julian", "the-butler"].map(Into::into).into()
    );
    let scene = window.scene("scenes/shore.scene.json");
    assert_eq!(scene.library.as_deref(), Some("manners"));
    let story = fs::read_to_string(window.path("stories/island/castaway.story.json")).unwrap();
    assert!(story.contains("\"scene\": \"shore\""));
    window.click("Play");
    window.expect("Click the floor to walk");

    for _ in 0..3 {
        window.press_with(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(window.scene("scenes/island.scene.json").library.as_deref(), Some("mystery"));
    assert!(!window.path("behaviors/manners.library.json").exists());
}

#[test]
fn files_and_goals_are_duplicated() {
    let mut window = on_mystery("Story");
    for control in ["New story", "princess", "Create"] {
        window.click(control);
    }
    for row in [
        "Trace evening-as-finch",
        "Library mystery",
        "Scene mystery",
        "Story princess",
        "Goal Greet",
    ] {
        window.reveal(row);
        window.right_click(row);
        window.click("Duplicate");
    }
    window.fill("Goal name", "Welcome");
    window.click("Save goal");
    let [original, copy] =
        ["", "-copy"].map(|it| window.trace(&format!("traces/evening-as-finch{it}.trace.jsonl")));
    assert_eq!(original.entries, copy.entries);
    assert_eq!(
        window.scene("scenes/mystery-copy.scene.json").things,
        window.scene("scenes/mystery.scene.json").things
    );
    files::load_library(&window.path("behaviors/mystery-copy.library.json")).unwrap();
    assert!(window.path("stories/princess-copy/domain.pddl").exists());
    let game = files::load_game(&window.path("stage.game.json")).unwrap();
    assert_eq!(
        game.goal(&"Welcome".into()).unwrap().params,
        game.goal(&"Greet".into()).unwrap().params
    );
    window.reveal("Scene mystery-copy");
    window.click("Scene mystery-copy");
    window.click("character Finch");
    window.fill("Id", "valet");
    window.press(Key::Enter);
    assert_eq!(
        window.trace("traces/evening-as-finch.trace.jsonl").entries,
        original.entries,
        "it is not a take of the copy"
    );
    window.click("Annotate");
    assert!(
        window.control("Add Welcome").rect().top() < window.control("Add PlayPart").rect().top(),
        "the author's own goals come first"
    );
}

#[test]
fn a_things_new_id_is_followed_by_its_takes_and_its_story() {
    let mut window = on_mystery("Story");
    for control in ["New story", "island", "Create", "Scene island", "character Bob"] {
        window.click(control);
    }
    window.fill("Id", "castaway");
    window.press(Key::Enter);
    window.click("Scene mystery");
    window.click("character Julian");
    window.fill("Id", "friend");
    window.press(Key::Enter);
    let scene = window.scene("scenes/mystery.scene.json");
    assert_eq!(scene.piece("finch").unwrap().private.get("confidant"), Some(&"friend".into()));
    let take = window.trace("traces/evening-as-julian.trace.jsonl");
    assert!(actions(&take).iter().all(|action| action.starts_with("friend ")));
    assert!(take.problems(&playact::internal::sandbox::stage::game()).is_empty());
    assert!(
        goals(&window.trace("traces/evening-as-finch.trace.jsonl"), Status::Authored)
            .concat()
            .contains(&"ConfessLove(friend)".into())
    );
    window.click("Story");
    window.click("Play");
    window.expect("Click the floor to walk");
}

#[test]
fn help_is_searched_and_its_links_are_followed() {
    let mut window = Window::on_empty_project();
    window.choose("Help menu", "Guide and reference");
    window.click("Page The window");
    window.expect("A workspace is one of the tabs");
    screens(&mut window, "manual");
    window.expect("Picture: The Annotate workspace");
    window.reveal("Scores");
    window.click("Scores");
    assert!(!window.shows("A workspace is one of the tabs"));
    window.click("Back");
    window.expect("A workspace is one of the tabs");
    window.fill("Search the manual", "Motives appeal");
    screens(&mut window, "search");
    window.click("Casting › Motives");
    window.expect("A motive is a number between 0 and 100");
}
