//! New projects, goals of the author's own, importing, and choosing what to learn from.

use egui::{Key, Modifiers};
use playact::internal::{
    microrts::built_in_map, project::files, sandbox::rts::Script, trace::Status,
};

use super::window::{SAMPLE_TRACE, Window, goals, unannotated_sample};
use crate::{program, rts::fixtures::scripted_replay};

#[test]
fn a_goal_built_from_menus_is_used_and_learned_without_the_window() {
    let mut window = Window::on(unannotated_sample);
    window.click("New goal");
    window.fill("Goal name", "raise army");
    window.click("Add a parameter");
    window.choose("Condition 1 subject kind", "Light");
    window.choose("Condition 1 value", "value1");
    window.click("Filter Condition 1 subject");
    window.choose("Condition 1 where 1 subject attribute 1", "mine");
    window.fill("Name of parameter 1", "size");
    window.click("Add to Condition");
    window.choose("Condition 2 subject", "the game's");
    window.click("gathered");
    window.click("Save goal");
    let game = files::load_game(&window.path("rts.game.json")).unwrap();
    let success = game.goal(&"RaiseArmy".into()).unwrap().success.as_ref().unwrap().to_string();
    assert_eq!(success, "count(one in Light: one.mine) >= size and globals.gathered >= 1");

    window.press_with(Modifiers::COMMAND, Key::A);
    window.click("Add RaiseArmy");
    assert_eq!(
        window.control("size").value().as_deref(),
        Some("3"),
        "as many as the actions led to"
    );
    window.click("Lower size");
    window.press(Key::Enter);
    assert_eq!(goals(&window.trace(SAMPLE_TRACE), Status::Authored)[0], ["RaiseArmy(2)"]);

    program::run(
        &window.path(""),
        &format!("learn --game rts.game.json {SAMPLE_TRACE} -o army.json"),
    )
    .printed_with(0);
    let library = files::load_library(&window.path("army.json")).unwrap();
    assert!(library.behaviors.iter().any(|behavior| behavior.goal == "RaiseArmy"));

    // It comes back in the menus, and cannot be deleted from under its actions.
    window.click("Goal RaiseArmy");
    assert_eq!(window.control("Condition 1 subject kind").value().as_deref(), Some("Light"));
    window.click("Delete");
    window.expect("actions here serve RaiseArmy(2)");
    assert_eq!(files::load_game(&window.path("rts.game.json")).unwrap(), game);
}

#[test]
fn a_condition_that_is_wrong_is_refused_in_the_form() {
    let mut window = Window::on_empty_project();
    window.click("New goal");
    window.fill("Goal name", "Hoard");
    window.click("Edit Condition as text");
    window.fill("Condition", "globals.stock >= amount");
    window.click("Save goal");
    window.expect("speaks of amount, which is not a parameter");
    window.fill("Condition", "globals.stock >=");
    window.click("Save goal");
    assert!(!window.path("rts.game.json").exists());
    window.fill("Condition", "globals.stock >= 9");
    window.click("Save goal");
    window.expect("Goal Hoard");
}

#[test]
fn a_new_project_is_made_and_opened_but_never_over_another() {
    let mut window = Window::on_sample();
    let parent = window.scratch.path().to_owned();
    window.choose("Project menu", "New project");
    window.fill("Inside", &parent);
    window.fill("Project name", "project");
    window.click("Create");
    window.expect("this folder is not empty");
    window.fill("Project name", "Castle siege");
    window.click("Create");
    assert!(
        parent.join("Castle-siege/traces").is_dir()
            && parent.join("Castle-siege/behaviors").is_dir()
    );
    window.expect("Start recording");
    assert!(!window.shows("light-rush-canyon"));

    window.drop_file(&parent.join("project"));
    window.expect("Trace light-rush-canyon");
}

#[test]
fn several_traces_go_into_one_library_and_unannotated_ones_teach_nothing() {
    let mut window = Window::on(unannotated_sample);
    let learn = |window: &mut Window, name: &str, toggles: &[&str]| {
        window.press_with(Modifiers::COMMAND, Key::L);
        for toggle in toggles {
            window.click(toggle);
        }
        window.fill("Library name", name);
        window.click("Learn");
        files::load_library(&window.path(&format!("behaviors/{name}.library.json"))).unwrap()
    };
    let all = learn(&mut window, "all", &[]);
    assert_eq!(all.states.len(), 3);
    assert!(all.behaviors.len() > 1);
    let others =
        ["light-rush-crossing", "light-rush-meadow", "Suggest goals for actions that have none"];
    assert_eq!(learn(&mut window, "none", &others).behaviors, []);
}

#[test]
fn a_replay_becomes_a_trace_and_a_foreign_file_an_error() {
    let mut window = Window::on_empty_project();
    let replay = window.scratch.path().join("match.xml");
    std::fs::write(&replay, "not a replay").unwrap();
    window.drop_file(&replay);
    window.click("Import");
    window.expect("match.xml: ");
    assert!(!window.path("traces/match.trace.jsonl").exists());

    let world = built_in_map("meadow-8").unwrap().world;
    std::fs::write(&replay, scripted_replay(world, [Script::Passive, Script::LightRush]).0)
        .unwrap();
    window.click("Player 1");
    window.click("Import");
    window.expect("Action 1: Worker 6, Build Barracks");
    assert!(
        window
            .trace("traces/match.trace.jsonl")
            .actions()
            .any(|(_, shown)| shown.action.name == "Attack")
    );
    window.click("Undo");
    assert!(!window.path("traces/match.trace.jsonl").exists());
}
