//! The Drama workspace.

use std::fs;

use egui::{Key, Modifiers, PointerButton};
use playact::internal::{
    drama::{DramaFile, file::Need},
    sandbox::{drama::Staging, stage::Scene},
};
use serde_json::json;

use super::window::Window;

const ERRAND: &str = "dramas/errand.drama.json";

/// On a drama in which the manager can see to it that the favour is asked before it is done.
fn on_errand() -> Window {
    let drama = json!({
        "format": "playact-drama/1", "name": "errand", "weights": {"motivation": 1},
        "features": [{"name": "late", "weight": 0, "score": "ask / length"}],
        "points": [
            {"name": "wake", "quest": "day"},
            {"name": "ask", "quest": "favour", "after": ["wake"]},
            {"name": "fetch", "quest": "favour", "after": ["wake"], "motivated_by": ["ask"]},
            {"name": "sleep", "quest": "day", "after": ["fetch"], "ending": true}
        ],
        "actions": [{"name": "knock", "does": "cause", "point": "ask"}]
    });
    let mut window = Window::on(|folder| {
        fs::create_dir_all(folder.join("dramas")).unwrap();
        fs::write(folder.join(ERRAND), drama.to_string()).unwrap();
    });
    window.click("Drama errand");
    window
}

fn saved(window: &Window, path: &str) -> DramaFile {
    DramaFile::from_json(&fs::read_to_string(window.path(path)).unwrap()).unwrap()
}

fn retype(window: &mut Window, field: &str, text: &str) {
    window.fill(field, text);
    window.press(Key::Enter);
}

fn drag(window: &mut Window, from: &str, to: &str) {
    let [from, to] =
        [from, to].map(|name| window.control(name).rect().center_top() + egui::vec2(0.0, 10.0));
    window.gesture(PointerButton::Primary, from, to);
}

#[test]
fn the_histogram_follows_an_edit_and_its_undo() {
    let mut window = on_errand();
    window.expect("mean 1.000");
    window.click("Action knock");
    window.press(Key::Delete);
    assert!(!window.shows("mean 1.000") && saved(&window, ERRAND).actions.is_empty());
    let means: Vec<String> = window
        .words()
        .iter()
        .filter_map(|it| Some(it.split_once("mean 0.")?.1[..3].into()))
        .collect();
    assert!(
        means.len() >= 2 && means.iter().all(|mean| *mean == means[0]),
        "no action, and yet {means:?}"
    );
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.expect("mean 1.000");
    retype(&mut window, "Weight of choices", "1");
    assert!(
        !window.shows("mean 1.000")
            && saved(&window, ERRAND).weights().any(|it| it == ("choices", 1.0))
    );
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.expect("mean 1.000");
}

#[test]
fn a_drag_orders_plot_points_and_a_cycle_is_named() {
    let mut window = on_errand();
    drag(&mut window, "Plot point ask", "Plot point fetch");
    assert_eq!(saved(&window, ERRAND).points[2].after.len(), 2);
    drag(&mut window, "Plot point fetch", "Plot point ask");
    window.expect("the ordering has a cycle: ask comes after fetch comes after ask");
    window.click("Go to plot point ask*");
    window.choose("Add an alternative to constraint 2", "wake");
    assert_eq!(
        saved(&window, ERRAND).points[1].after[1],
        Need::Any { any: vec!["fetch".into(), "wake".into()] }
    );
    assert!(!window.shows("cycle"));
}

#[test]
fn menus_make_plot_points_rule_out_others_and_balance_the_endings() {
    let mut window = on_errand();
    window.click("Plot point fetch");
    window.choose("Add what rules it out", "ask");
    window.expect("no ending can be reached in a story that begins wake, ask");
    window.click("Remove ask");
    window.click("Plot point ask");
    window.click("It ends the story");
    window.choose("Add an exclusion", "fetch");
    window.click("Plot point fetch");
    retype(&mut window, "Name", "shop");
    assert_eq!(saved(&window, ERRAND).points[1].excludes, ["shop"]);
    window.click("Plot graph");
    retype(&mut window, "Weight of the balance of endings", "5");
    retype(&mut window, "Share of sleep", "0");
    window.expect("100% wanted, 100% managed");
}

#[test]
fn a_new_name_is_followed_everywhere_and_a_taken_one_is_refused() {
    let mut window = on_errand();
    window.click("Plot point ask");
    retype(&mut window, "Name", "plead hard");
    let file = saved(&window, ERRAND);
    assert_eq!([&file.actions[0].point, &file.points[2].motivated_by[0]], ["plead hard"; 2]);
    assert_eq!(file.features[0].score.to_string(), "`plead hard` / length");
    retype(&mut window, "Name", "wake");
    window.expect("wake is taken");
    window.click("Remove the plot point");
    let file = saved(&window, ERRAND);
    assert!(
        file.actions.is_empty()
            && file.features.is_empty()
            && file.points[1].motivated_by.is_empty()
    );
}

#[test]
fn a_drama_is_built_from_nothing_with_menus() {
    let mut window = Window::on_empty_project();
    window.click("Drama");
    window.click("Start a drama of your own");
    window.click("Add a feature");
    window.choose("it", "happens");
    for control in ["Rooms", "Add the first room", "Add a room", "Add a plot point here"] {
        window.click(control);
    }
    window.reveal("Set the condition");
    window.click("Set the condition");
    window.click("Save");
    window.choose("Add an action", "relocate");
    window.click("Set the goal");
    window.choose("Goal", "WinGame");
    window.click("Save");
    let file = saved(&window, "dramas/drama.drama.json");
    assert_eq!(file.features[0].score.to_string(), "exists(the_end)");
    assert!(file.points[1].location.as_deref() == Some("room_2") && file.points[1].when.is_some());
    assert_eq!(
        (file.actions[0].to.as_deref(), file.actions[0].goal.as_ref().unwrap().name.as_str()),
        (Some("room"), "WinGame")
    );
    drag(&mut window, "Room room", "Room room_2");
    window.expect("no doors lead from the start to room room_2");
}

#[test]
fn leverage_is_measured_against_the_drama_as_it_was_and_exported() {
    let mut window = on_errand();
    window.click("Plot point fetch");
    window.choose("Add an action", "hint");
    window.click("Leverage");
    window.choose("Against", "itself, as it was opened");
    window.click("Measure");
    window.expect("The smallest tree that comes close");
    window.click("Triggers");
    window.expect("do knock");
    window.click("Change");
    window.expect("1 edit of plot points");
    window.click("Variety");
    window.expect("no manager: 3 distinct");
    window.expect("search: 1 distinct");
    window.click("Policy compiled");
    window.click("Keep as a policy");
    assert!(
        fs::read_to_string(window.path("dramas/errand-compiled.policy.json"))
            .unwrap()
            .contains("knock")
    );
    window.click("Export the measures");
    window.click("Export");
    assert!(
        ["training.arff", "quality.svg"]
            .iter()
            .all(|name| window.path("exports/errand-leverage").join(name).is_file())
    );
}

#[test]
fn the_sample_dungeon_is_played_with_a_policy_live() {
    let window = on_errand();
    let policy = json!({"format": "playact-policy/1", "drama": "dungeon-small", "nodes": [{"do": ["give_sword"]}]});
    fs::write(window.path("dramas/generous.policy.json"), policy.to_string()).unwrap();
    let mut window = window.restart();
    for control in ["Drama errand", "On stage", "Open dungeon-small"] {
        window.click(control);
    }
    window.choose("Manager", "generous");
    window.click("Begin the story");
    window.click("Smith");
    window.watch_until(|window| window.shows("The manager: give_sword"));
    window.pick("Ask why", "Squire");
    window.expect("The manager sent it, with give_sword, for “The hero takes up the sword”.");
    window.watch_until(|window| window.shows("To hand "));
    window.watch_until(|window| !window.shows("Go for get_sword"));
    window.expect("The hero takes up the sword");
}

#[test]
fn a_new_drama_is_staged_with_menus_and_its_scene_follows_new_names() {
    let mut window = Window::on_empty_project();
    for control in ["Drama", "Start a drama of your own", "On stage", "Make a scene", "Drama drama"]
    {
        window.click(control);
    }
    let staging = |window: &Window| {
        Staging::of(
            &Scene::from_json(&fs::read_to_string(window.path("scenes/scene.scene.json")).unwrap())
                .unwrap(),
        )
    };
    window.choose("Scene", "scene");
    window.choose("Thing of the_end", "Ada");
    window.click("the_end waits");
    assert_eq!(staging(&window).unwrap().waiting, ["the_end"]);

    window.click("Edit the scene");
    window.click("Edit Ada");
    retype(&mut window, "Id", "heroine");
    window.click("Drama drama");
    window.click("Plot");
    retype(&mut window, "Name", "quest");
    window.click("Plot point the_end");
    retype(&mut window, "Name", "finale");
    let Staging { name, player, things, waiting } = staging(&window).unwrap();
    assert_eq!(
        [name.as_str(), player.as_str(), things["finale"].as_str(), &waiting.concat()],
        ["quest", "heroine", "heroine", "finale"]
    );
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(staging(&window).unwrap().things.contains_key("the_end"));

    window.click("On stage");
    window.choose("Thing of the_end", "no thing");
    window.click("Begin the story");
    window.expect("it has no condition");
    window.click("Dismiss");
    window.click("Condition of the_end");
    window.click("Save");
    window.click("Begin the story");
    window.expect("The story so far");
    window.click("Stop, and change the staging");
    window.choose("Scene", "none");
    assert!(staging(&window).is_err());
}

#[test]
fn a_file_that_cannot_be_read_says_where() {
    let mut window = Window::on(|folder| {
        fs::create_dir_all(folder.join("dramas")).unwrap();
        fs::write(folder.join(ERRAND), "{\"format\": \"playact-drama/1\",\n\"name\": 3}").unwrap();
    });
    window.click("Drama errand");
    window.expect("errand.drama.json: line 2");
}
