//! Painting maps.

use std::fs;

use egui::{Key, Modifiers, PointerButton, Pos2};
use playact::internal::{
    microrts::{BUILT_IN_MAPS, Level, Paint, Symmetry, built_in_maps, flaws, load_map, read_map},
    sandbox::rts::{Cell, UnitKind, World},
};

use super::window::Window;

const MAP: &str = "maps/my-map.xml";

fn saved(window: &Window) -> World {
    load_map(window.path(MAP)).unwrap().world
}

fn walls(world: &World) -> Vec<[i32; 2]> {
    world.ground().terrain().blocked.into_iter().collect()
}

fn cell(window: &Window, [x, y]: [i32; 2]) -> Pos2 {
    let [width, height] = Level::of(&saved(window)).size();
    window
        .control("Ground, *")
        .rect()
        .lerp_inside([(x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32])
}

fn stroke(window: &mut Window, button: PointerButton, from: [i32; 2], to: [i32; 2]) {
    window.gesture(button, cell(window, from), cell(window, to));
}

fn dab(window: &mut Window, at: [i32; 2]) {
    stroke(window, PointerButton::Primary, at, at);
}

fn enter(window: &mut Window, field: &str, number: i32) {
    window.fill(field, number.to_string());
    window.press(Key::Enter);
}

fn new_map(start: &str) -> Window {
    let mut window = Window::on_empty_project();
    window.click("Levels");
    window.click("New map…");
    window.choose("Start from", start);
    window.click("Make the map");
    window
}

#[test]
fn a_map_is_painted_from_nothing_until_it_can_be_played_and_is_then_played() {
    let mut window = new_map("An empty map");
    window.expect("Blue has no units");
    window.click("Base brush");
    dab(&mut window, [2, 2]);
    window.expect("Red Base at (9, 9)");
    window.expect("Blue has a base, and no resource that it can walk to");
    window.press(Key::R);
    enter(&mut window, "Resource amount", 35);
    dab(&mut window, [0, 0]);
    window.expect("Resource of 35 at (11, 11)");
    window.expect("Ready to play");

    window.press(Key::W);
    stroke(&mut window, PointerButton::Primary, [5, 0], [5, 11]);
    assert_eq!(walls(&saved(&window)).len(), 24, "a quick stroke leaves no gap, and is mirrored");
    window.expect("only ranged units can fight");
    stroke(&mut window, PointerButton::Primary, [4, 0], [4, 11]);
    window.expect("Not playable yet");
    stroke(&mut window, PointerButton::Secondary, [3, 6], [8, 6]);
    enter(&mut window, "Red stock", 12);
    assert_eq!((walls(&saved(&window)).len(), saved(&window).stock(1)), (40, 12));

    window.click("Demonstrate here");
    window.expect("my-map");
    window.expect("Base 1");
}

#[test]
fn each_stroke_is_one_undo_step_and_one_that_changes_nothing_is_none() {
    let mut window = new_map("The built-in meadow-8");
    let original = fs::read_to_string(window.path(MAP)).unwrap();
    window.click("Off");
    stroke(&mut window, PointerButton::Primary, [3, 3], [5, 3]);
    dab(&mut window, [4, 3]);
    assert_eq!(walls(&saved(&window)), [[3, 3], [4, 3], [5, 3]]);
    window.press(Key::X);
    window.click("Heavy brush");
    dab(&mut window, [4, 3]);
    window.press(Key::V);
    stroke(&mut window, PointerButton::Primary, [4, 3], [4, 5]);
    window.expect("Red Heavy at (4, 5)");
    assert_eq!(walls(&saved(&window)), [[3, 3], [5, 3]]);

    for _ in 0..3 {
        window.press_with(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(fs::read_to_string(window.path(MAP)).unwrap(), original);
    window.click("Undo");
    assert!(!window.path(MAP).exists());
    window.expect("No map of your own yet");
}

#[test]
fn resizing_keeps_the_corners() {
    let mut window = new_map("The built-in meadow-8");
    enter(&mut window, "Width", 16);
    window.expect("Ground, 16 by 8");
    window.expect("at (15, 7)");
    assert_eq!(saved(&window).units().len(), load_map("meadow-8").unwrap().world.units().len());
}

#[test]
fn a_dropped_map_opens_and_a_damaged_one_says_why_it_does_not() {
    let mut window = Window::on(|folder| {
        fs::create_dir_all(folder.join("maps")).unwrap();
        fs::write(folder.join("maps/torn.xml"), &BUILT_IN_MAPS[0].1[..200]).unwrap();
    });
    window.click("Map torn");
    window.expect("This map cannot be read");
    let outside = window.scratch.path().join("found.xml");
    fs::write(&outside, BUILT_IN_MAPS[2].1).unwrap();
    window.drop_file(&outside);
    window.expect("Ground, 12 by 12");
    assert!(window.path("maps/found.xml").exists());
}

#[test]
fn every_built_in_map_is_sound_and_survives_writing_and_growing() {
    for map in built_in_maps() {
        let level = Level::of(&map.world);
        assert_eq!(flaws(&map.world), [], "{}", map.name);
        assert_eq!(Level::of(&read_map("", &level.to_xml()).unwrap().world), level);
        let [width, height] = level.size();
        assert_eq!(
            level.resized(width + 3, height + 4).unwrap().resized(width, height).unwrap(),
            level
        );
    }
}

#[test]
fn sides_that_can_never_fight_and_units_that_are_shut_in_are_pointed_out() {
    let mut level = Level::empty(6, 6).unwrap();
    level.paint_all([Cell::new(0, 0)], Paint::Unit(UnitKind(2), 0), Symmetry::LeftRight);
    level.stock = [0, 2];
    let found = |level: &Level| {
        flaws(&level.world().unwrap())
            .into_iter()
            .map(|it| (it.fatal, it.cells))
            .collect::<Vec<_>>()
    };
    assert_eq!(found(&level), [(false, vec![Cell::new(0, 0)])]);
    level.stock = [0, 0];
    assert_eq!(found(&level), [(true, vec![Cell::new(0, 0)]), (true, vec![Cell::new(5, 0)])]);
    level.stock = [5, 5];
    for cell in [Cell::new(1, 0), Cell::new(0, 1)] {
        level.paint_all([cell], Paint::Resource(5), Symmetry::None);
    }
    assert!(
        flaws(&level.world().unwrap())[0]
            .text
            .contains("Blue has a unit or building that is shut in")
    );
}
