//! The Story workspace.

use std::fs;

use egui::{Key, Modifiers};
use playact::internal::load::sample_stories::SAMPLES;
use serde_json::{Value as Json, json};

use super::window::Window;

fn on_story(sample: &str) -> Window {
    let mut window = Window::on_empty_project();
    window.click("Story");
    window.click("New story");
    window.click(sample);
    if sample == "blank" {
        window.fill("Story name", "tale");
    }
    window.click("Create");
    window
}

fn read(window: &Window, path: &str) -> String {
    fs::read_to_string(window.path(&format!("stories/{path}"))).unwrap()
}

fn story_file(window: &Window, name: &str) -> Json {
    serde_json::from_str(&read(window, &format!("{name}/{name}.story.json"))).unwrap()
}

/// Clicks a control that may be out of sight.
#[track_caller]
fn reach(window: &mut Window, name: &str) {
    window.control(name).scroll_to_me();
    window.harness.run_steps(4);
    window.click(name);
}

#[track_caller]
fn choose(window: &mut Window, menu: &str, item: &str) {
    reach(window, menu);
    window.click(item);
}

#[track_caller]
fn add(window: &mut Window, what: &str, name: &str) {
    reach(window, &format!("New {what}"));
    window.fill(&format!("New {what}"), name);
    window.click(&format!("Add the {what}"));
}

#[test]
fn the_plan_and_the_bad_list_follow_what_the_author_tries() {
    let mut window = on_story("island");
    window.expect("Step 2: Bob pays with his coin, and the drawbridge comes down. Needs: Bob is at the drawbridge, from step 1; Bob has his coin, from now");
    window.click("Bad list");
    window.click("Try: Bob walks to the vending machine.");
    window.expect("Needs: Bob is at the vending machine, from now");
    window.expect("Undoes “Bob has his coin”. Intervene: The vending machine rattles");
    window.click("Start over");
    window.expect("Needs: Bob is at the beach, from now");
}

#[test]
fn a_story_is_written_in_forms_and_mended_with_a_failure_mode() {
    let mut window = on_story("blank");
    window.click("World");
    for fact in ["Has key", "free"] {
        add(&mut window, "fact", fact);
    }
    add(&mut window, "parameter of free", "who");
    choose(&mut window, "Type of who in free", "person");
    choose(&mut window, "Add to Start", "Has key");
    choose(&mut window, "Add to Ending", "Hero is free");
    window.click("Plan");
    window.expect("“hero is free” cannot be reached");

    window.click("Actions");
    add(&mut window, "action", "escape");
    choose(&mut window, "Add to Needs", "Has key");
    choose(&mut window, "Add to Effects", "“who” is free");
    window.click("Put who in the sentence");
    add(&mut window, "action", "drop");
    choose(&mut window, "Add to Effects", "Has key");
    choose(&mut window, "Effects 1 sign", "no longer:");
    window.click("Breaks");
    window.click("Check the story");
    window.expect("1. Hero: drop.\nThen “hero is free” cannot be reached.");

    window.choose("Add a failure mode", "A new one, which changes nothing");
    window.click("Check the story");
    window.expect("no way to break the story in all");
    let file = story_file(&window, "tale");
    assert_eq!(
        (&file["failure_modes"], &file["templates"]),
        (&json!({"drop": ["drop-fails"]}), &json!({"escape": "{who}"}))
    );
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(
        !read(&window, "tale/domain.pddl").contains("drop-fails")
            && story_file(&window, "tale")["failure_modes"].is_null()
    );
}

#[test]
fn forms_leave_comments_and_the_other_names_of_a_list_as_they_were() {
    let mut window = on_story("island");
    let before = read(&window, "island/domain.pddl");
    window.click("Actions");
    window.choose("Type of to in go", "kiosk");
    assert_eq!(
        read(&window, "island/domain.pddl"),
        before.replace("?from ?to - spot", "?from - spot ?to - kiosk")
    );
    window.click("Action refund");
    window.click("Remove the action refund");
    assert!(
        read(&window, "island/domain.pddl").contains("; The two ways in which buying can fail.\n")
    );
    assert_eq!(story_file(&window, "island")["failure_modes"], json!({"buy": ["broken-buy"]}));
    assert!(!window.shows("has errors"));
}

#[test]
fn an_error_in_the_text_is_listed_with_its_line_until_it_is_undone() {
    let mut window = on_story("princess");
    window.click("Text");
    window.click("Problem");
    window.fill(
        "Text of the problem",
        "(define (problem p) (:domain princess)\n(:goal (locked ?x)))",
    );
    window.expect("?x is neither a parameter");
    window.click("Plan");
    window.click("Go to Problem, line 2");
    window.control("Text of the problem");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(
        !window.shows("has errors")
            && read(&window, "princess/problem.pddl").contains("(married princess prince)")
    );
}

#[test]
fn actions_are_bound_to_goals_and_facts_to_conditions() {
    let mut window = on_story("island");
    window.click("Actions");
    choose(&mut window, "Add a goal", "Greet");
    choose(&mut window, "Goal 2 of go who", "who");
    window.click("World");
    reach(&mut window, "Bind lowered to the game");
    window.click("Edit Condition as text");
    window.fill("Condition", "not bridge.works.locked");
    window.click("Bind");
    let file = story_file(&window, "island");
    assert_eq!(
        (&file["goals"]["go"], &file["facts"]["lowered"]),
        (&json!(["GoTo(to)", "Greet(who)"]), &json!("not bridge.works.locked"))
    );
}

#[test]
fn the_suspense_curve_comes_with_its_telling() {
    let window = on_story("spy");
    window.expect("1. Withheld: Vera sews a steel hairpin");
    window.expect("0.25, 0.33, 0.50, 1.00, 1.00, 0.00");
}

#[test]
fn the_island_is_played_on_the_stage() {
    let mut window = on_story("island");
    window.click("Play");
    for (thing, action, shown) in [
        (
            "vending machine",
            "Bob walks to the vending machine.",
            "Needs: Bob is at the vending machine, from now",
        ),
        ("vending machine", "Bob buys a bag of chips with his coin.", "rattles"),
        ("toll box", "Bob walks to the drawbridge.", "Step 1: Bob pays"),
        (
            "toll box",
            "Bob pays with his coin, and the drawbridge comes down.",
            "Step 1: Bob crosses",
        ),
        (
            "toll box",
            "Bob crosses the drawbridge to the mainland.",
            "The story has reached its ending",
        ),
    ] {
        window.click(thing);
        window.click(action);
        window.harness.run_steps(40);
        window.settle();
        window.expect(shown);
    }
    window.watch_until(|window| window.words().iter().any(|words| words == "The end"));
}

#[test]
fn a_dropped_problem_brings_its_domain_and_a_removed_story_comes_back() {
    let mut window = Window::on_empty_project();
    window.drop_file(
        &std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("assets/stories/princess/problem.pddl"),
    );
    window.expect("Step 1: Prince: rescue (princess).");
    window.right_click("Story problem");
    window.click("Remove from the project");
    assert!(window.shows("No story yet") && !window.path("stories/problem/domain.pddl").exists());
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.expect("Step 3: Princess: marry (prince).");
}

#[test]
fn a_story_may_share_a_domain_within_its_project_and_no_further() {
    for (domain, shown) in [
        ("..\\domain.pddl", "Step 2: Bob pays with his coin"),
        ("../../../domain.pddl", "leads outside the project"),
    ] {
        let mut window = Window::on(|folder| {
            let [domain_text, problem, story] =
                SAMPLES.iter().find(|it| it.name == "island").unwrap().texts;
            let story = story.replace("\"domain.pddl\"", &json!(domain).to_string());
            for (path, text) in [
                ("../domain.pddl", domain_text),
                ("stories/domain.pddl", domain_text),
                ("stories/a/problem.pddl", problem),
                ("stories/a/a.story.json", &story),
            ] {
                crate::program::put(&folder.join(path), text);
            }
        });
        window.click("Story");
        window.expect(shown);
    }
}

#[test]
fn forms_say_who_acts_willingly_and_who_wants_what() {
    let mut window = on_story("blank");
    window.click("World");
    for fact in ["free", "rich"] {
        add(&mut window, "fact", fact);
    }
    choose(&mut window, "Add to Ending", "Free");
    choose(&mut window, "Add to Wants", "Hero wants…");
    choose(&mut window, "Add to Wants 1 goal", "Rich");
    window.click("Actions");
    add(&mut window, "action", "escape");
    choose(&mut window, "Add to Effects", "Free");
    reach(&mut window, "who acts willingly");
    assert!(read(&window, "tale/domain.pddl").contains(":agents (?who)"));
    assert!(read(&window, "tale/problem.pddl").contains("(intends hero (and (rich)))"));
    // A player needs no reason, so the hero must not be one.
    window.click("Plan");
    choose(&mut window, "Player", "none");
    window.expect("No believable plan");
    window.expect("Hero has no reason for “Hero: escape”");
    window.click("World");
    choose(&mut window, "Wants 1 goal 1 fact", "Free");
    window.click("Plan");
    window.expect("Step 1: Hero: escape. Needs: . Hero wants: free");
}

#[test]
fn the_plan_shows_what_is_thwarted_and_another_story_can_be_chosen() {
    let mut window = on_story("spy");
    window.expect("Thwarted plan. Vera wants to get codebook and be safe. It does not come to this: Vera slips");
    window.expect("Colonel Drask wants: Vera is caught, from step");
    window.click("Other stories");
    window.click("Find other stories");
    window.expect("5 ways to the ending");
    reach(&mut window, "Follow story 2");
    reach(&mut window, "Tell story 2");
    assert_eq!(story_file(&window, "spy")["suspense"]["plot"].as_array().unwrap().len(), 7);
}
