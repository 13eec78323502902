//! A project of a game that Playact knows only by its files.

use std::{fs, path::Path};

use egui::{Key, PointerButton};
use playact::internal::{project::files, trace::Status};
use serde_json::json;

use super::window::{Window, goals};

const TRACE: &str = "garden0.trace.jsonl";

/// Writes a game and one trace straight into the folder. The first entry names `image` as its screenshot.
fn write_game(folder: &Path, name: &str, image: Option<&str>) {
    let entity = |name| json!({"name": name, "type": "entity"});
    let game = json!({
        "format": "playact-game/1", "name": name, "studio": "kept as it is",
        "actions": [{"name": "Water", "params": [entity("plant")]}],
        "goals": [
            {"name": "TendAll", "success": "all(p in plant: p.wet)"},
            {"name": "Tend", "params": [entity("crop")], "success": "crop.wet"},
            {"name": "Visit", "params": [{"name": "spot", "type": "position"}]},
        ],
    });
    let mut lines = vec![json!({"format": "playact-trace/1", "game": name})];
    let plants = ["e90c1f7a2b", "e17b3d55c0"];
    for time in 0..3 {
        let plant = |index: usize| json!({"id": plants[index], "kind": "plant", "x": 2 + 4 * index, "y": 4, "wet": time > index});
        let gardener = json!({"id": "e4410aa9f3", "kind": "gardener", "x": 0, "y": 0});
        let water = plants
            .get(time)
            .map(|plant| json!({"actor": "e4410aa9f3", "name": "Water", "args": {"plant": plant}}));
        let ended = (time > 0).then(|| json!({"actor": "e4410aa9f3", "ok": true}));
        lines.push(json!({
            "time": time * 5, "state": {"entities": [gardener, plant(0), plant(1)]}, "image": image.filter(|_| time == 0),
            "ended": Vec::from_iter(ended), "actions": Vec::from_iter(water),
        }));
    }
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(format!("{name}.game.json")), game.to_string()).unwrap();
    fs::write(
        folder.join(format!("{name}0.trace.jsonl")),
        lines.iter().map(|line| format!("{line}\n")).collect::<String>(),
    )
    .unwrap();
}

fn magenta_screenshot(path: &Path) {
    image::RgbImage::from_pixel(32, 18, image::Rgb([255, 0, 255])).save(path).unwrap();
}

fn saved_picture(window: &mut Window) -> image::RgbImage {
    window.click("Save as PNG");
    window.fill("File", "saved.png");
    window.click("Save");
    image::open(window.path("saved.png")).unwrap().into_rgb8()
}

#[test]
fn it_is_annotated_in_a_schematic_and_learned() {
    let mut window = Window::on(|folder| write_game(folder, "garden", None));
    assert!(
        window.shows("Scores") && !window.shows("Levels"),
        "only the workspaces that work are offered"
    );
    window.expect("Action 1: gardener 1, Water plant 1");

    window.click("Add Tend");
    window.click("Pick crop in the picture");
    window.click("plant 2");
    window.press(Key::Enter);
    window.click("Add Visit");
    let between = window
        .control("plant 1")
        .rect()
        .center()
        .lerp(window.control("plant 2").rect().center(), 0.5);
    window.gesture(PointerButton::Primary, between, between);
    window.press(Key::Enter);
    assert_eq!(
        goals(&window.trace(TRACE), Status::Authored)[0],
        ["Tend(e17b3d55c0)", "Visit([4, 4])"]
    );
    assert!(
        saved_picture(&mut window).pixels().collect::<std::collections::HashSet<_>>().len() > 100
    );

    window.click("Undo");
    window.click("Undo");
    window.click("Learn…");
    window.click("Learn");
    window.expect("To tend a crop:");
    window.expect("Water that crop.");
}

#[test]
fn its_walls_and_headings_are_drawn() {
    let picture = |before: &'static str, after: &'static str| {
        saved_picture(&mut Window::on(move |folder| {
            write_game(folder, "garden", None);
            let text = fs::read_to_string(folder.join(TRACE)).unwrap();
            assert!(text.contains(before));
            fs::write(folder.join(TRACE), text.replace(before, after)).unwrap();
        }))
    };
    let (gardener, state) = (r#""kind":"gardener""#, r#""state":{"#);
    let plain = picture(gardener, gardener);
    let south = picture(gardener, r#""kind":"gardener","heading":90"#);
    assert!(south != plain && south != picture(gardener, r#""kind":"gardener","heading":0"#));
    assert!(south == picture(gardener, r#""kind":"gardener","facing":"south""#));
    assert!(plain != picture(state, r#""state":{"blocked":[[3,2]],"#));
}

#[test]
fn its_own_screenshots_are_shown_and_saved() {
    let mut window = Window::on(|folder| {
        write_game(folder, "garden", Some("first.png"));
        magenta_screenshot(&folder.join("first.png"));
    });
    window.expect("The game's screenshot");
    assert!(saved_picture(&mut window).pixels().all(|pixel| pixel.0 == [255, 0, 255]));
    window.click("Schematic");
    window.control("plant 2");
    assert!(!window.shows("The game's screenshot"));
}

#[test]
fn a_screenshot_outside_the_project_is_not_read() {
    let mut window = Window::on(|folder| {
        write_game(folder, "garden", Some("../private.png"));
        magenta_screenshot(&folder.with_file_name("private.png"));
    });
    window.expect("the path \"../private.png\" leads outside the project");
    assert!(saved_picture(&mut window).pixels().all(|pixel| pixel.0 != [255, 0, 255]));
}

#[test]
fn of_several_games_in_a_folder_the_author_chooses_one() {
    let mut window = Window::on(|folder| {
        for name in ["garden", "orchard"].into_iter() {
            write_game(folder, name, None);
        }
    });
    assert!(window.shows("Trace garden0") && !window.shows("Trace orchard0"));
    window.choose("Game", "orchard");
    assert!(window.shows("Trace orchard0") && !window.shows("Trace garden0"));

    window.click("Goal Visit");
    window.click("Delete");
    let goals_of = |name: &str| files::load_game(&window.path(name)).unwrap().goals.len();
    assert_eq!([goals_of("garden.game.json"), goals_of("orchard.game.json")], [3, 2]);
    assert!(files::read_text(&window.path("orchard.game.json")).unwrap().contains("kept as it is"));
}
