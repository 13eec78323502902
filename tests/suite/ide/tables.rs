//! A trace from a table, and annotations to a table and back.

use std::fs;

use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::NodeT;
use playact::internal::{game::Game, trace::Status};

use super::window::{SAMPLE_TRACE, Window, actions, goals};
use crate::tables::BAKERY;

fn can_import(window: &Window) -> bool {
    !window.control("Import").accesskit_node().is_disabled()
}

#[test]
fn a_dropped_table_is_previewed_asked_about_and_learned() {
    let mut window = Window::on_empty_project();
    let table = window.scratch.path().join("bakery.csv");
    fs::write(&table, BAKERY).unwrap();
    window.drop_file(&table);
    window.expect("Knead(dough, 2.5)");
    assert!(!can_import(&window), "the player is not chosen");
    window.choose("Player to learn", "Ines (4 actions)");
    assert!(!can_import(&window), "the dash is not explained");
    window.click("The goal above goes on");
    window.click("Import");
    let trace = window.trace("traces/bakery.trace.jsonl");
    assert_eq!(goals(&trace, Status::Authored).concat(), ["Bake(rye)", "Bake(rye)", "Call(Olaf)"]);
    assert!(window.path("bakery.game.json").is_file());
    window.press_with(Modifiers::COMMAND, Key::L);
    window.click("Learn");
    window.expect("Step Bake “rye”.");
    assert!(!window.shows("entity Ines"), "a kind that is not known is not shown");
    let window = window.restart();
    window.expect("Knead");
}

#[test]
fn a_table_in_the_projects_game_is_mended_in_place_and_undone() {
    let mut window = Window::on_sample();
    let table = window.scratch.path().join("opening.tsv");
    window.choose("Project menu", "Import a table*");
    window.fill("Table", &table);
    window.click("Next");
    window.expect("no such file");
    fs::write(&table, "Cycle\tPlayer\tAction\n900\t0\tTrain(3, Worker)\n1,250\t0\tHarvest(5, 1)")
        .unwrap();
    window.click("Next");
    window.expect("\"1,250\" could be 1250 or 1.25");
    window.click("A point: 1,234.5");
    window.click("Import");
    assert_eq!(
        actions(&window.trace("traces/opening.trace.jsonl")),
        ["3 Train(Worker)", "5 Harvest(1)"]
    );
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!window.path("traces/opening.trace.jsonl").exists());
}

#[test]
fn annotations_come_back_onto_their_trace_as_one_step() {
    let mut window = Window::on_sample();
    let before = goals(&window.trace(SAMPLE_TRACE), Status::Authored);
    window.choose("Project menu", "Export annotations to a table*");
    window.click("Export");
    let table = window.path("tables/light-rush-canyon.csv");
    let exported = fs::read_to_string(&table).unwrap();

    fs::write(&table, exported.replace("WinGame()", "Lose()")).unwrap();
    window.choose("Project menu", "Import annotations from a table*");
    window.click("Import");
    window.expect("no goal called \"Lose\"");
    window.click("Cancel");

    fs::write(&table, exported.replace(r#""","WinGame()"#, r#""WinGame()",""#)).unwrap();
    window.click("Trace light-rush-meadow");
    window.drop_file(&table);
    let after = goals(&window.trace(SAMPLE_TRACE), Status::Authored);
    assert!(after.len() > 1 && after.iter().all(|goals| *goals == ["WinGame()"]), "{after:?}");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(goals(&window.trace(SAMPLE_TRACE), Status::Authored), before);
}

#[test]
fn returning_annotations_ask_what_a_dash_means() {
    let mut window = Window::on_empty_project();
    let table = window.scratch.path().join("day.csv");
    fs::write(&table, "Time,Actor,Action,Goals\n1,Ann,Nod,Thank\n2,Ann,Bow,").unwrap();
    window.drop_file(&table);
    window.click("Import");
    window.choose("Project menu", "Export annotations to a table*");
    let table = table.with_file_name("goals.csv");
    window.fill("Table", &table);
    window.click("Export");
    fs::write(&table, fs::read_to_string(&table).unwrap().replace(r#""Bow()","""#, "Bow(),-"))
        .unwrap();
    window.drop_file(&table);
    assert!(!can_import(&window));
    window.click("The goal above goes on");
    window.click("Import");
    assert_eq!(goals(&window.trace("traces/day.trace.jsonl"), Status::Authored), [["Thank()"]; 2]);
}

#[test]
fn a_second_table_adds_its_actions_and_goals_to_the_game_of_the_first() {
    let mut window = Window::on_empty_project();
    let drop_table = |window: &mut Window, name: &str, rows: &str| {
        let table = window.scratch.path().join(name);
        fs::write(&table, format!("Time,Actor,Action,Goals\n1,Ann,Nod,Thank\n{rows}")).unwrap();
        window.drop_file(&table);
    };
    let game = |window: &Window| {
        Game::from_json(&fs::read_to_string(window.path("day.game.json")).unwrap()).unwrap()
    };
    drop_table(&mut window, "day.csv", "");
    window.click("Import");
    let before = game(&window);

    drop_table(&mut window, "night.csv", "2,Ann,Lock(door),Leave");
    window.expect("that day lacks");
    window.click("Import");
    let trace = window.trace("traces/night.trace.jsonl");
    assert_eq!(actions(&trace), ["Ann Nod()", "Ann Lock(door)"]);
    assert_eq!((trace.header.game.as_str(), trace.problems(&game(&window))), ("day", Vec::new()));
    window.expect("Trace day");

    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!window.path("traces/night.trace.jsonl").exists());
    assert_eq!(game(&window), before);
}

#[test]
fn a_list_that_is_opened_by_a_tap_is_in_front_of_its_dialog() {
    let mut window = Window::on_empty_project();
    let table = window.scratch.path().join("bakery.csv");
    fs::write(&table, BAKERY).unwrap();
    window.drop_file(&table);
    let tap = |window: &mut Window, name: &str| {
        let (pos, button, modifiers) =
            (window.control(name).rect().center(), PointerButton::Primary, Modifiers::NONE);
        let [down, up] =
            [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        window.harness.hover_at(pos);
        window.settle();
        window.harness.input_mut().events.extend([down, up]);
        window.settle();
    };
    for control in
        ["Player to learn", "A new one, from the table", "Player to learn", "Ines (4 actions)"]
    {
        tap(&mut window, control);
    }
    window.expect("has a dash below a goal");
}
