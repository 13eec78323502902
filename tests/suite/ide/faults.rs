//! Small things that a new user would trip over.

use egui::{Key, Modifiers, Rect, Shape, epaint::TextShape};
use playact::internal::{project::files, trace::Status};

use super::{
    stage::on_mystery,
    tutorial::screens,
    window::{SAMPLE_TRACE, Window, unannotated_sample},
};

/// Every shape of the last frame, with groups taken apart.
fn shapes(window: &Window) -> Vec<&Shape> {
    let mut waiting: Vec<&Shape> =
        window.harness.output().shapes.iter().map(|it| &it.shape).collect();
    let mut all = Vec::new();
    while let Some(shape) = waiting.pop() {
        match shape {
            Shape::Vec(parts) => waiting.extend(parts),
            other => all.push(other),
        }
    }
    all
}

fn texts(window: &Window) -> impl Iterator<Item = &TextShape> {
    shapes(window)
        .into_iter()
        .filter_map(|it| if let Shape::Text(text) = it { Some(text) } else { None })
}

#[test]
fn learning_offers_every_trace_that_the_preview_has() {
    let mut window = Window::on(|folder| {
        unannotated_sample(folder);
        std::fs::remove_file(folder.join("behaviors/light-rush.library.json")).unwrap();
    });
    for map in ["canyon", "crossing", "meadow"] {
        window.click(&format!("Trace light-rush-{map}"));
        window.click("Add WinGame");
    }
    window.click("Learn…");
    window.click("Learn");
    let library = files::load_library(&window.path("behaviors/light-rush-meadow.library.json"));
    assert_eq!(library.unwrap().states.len(), 3);
    assert_eq!(
        window
            .trace(SAMPLE_TRACE)
            .actions()
            .next()
            .unwrap()
            .1
            .with_status(Status::Authored)
            .count(),
        1
    );
}

#[test]
fn a_scene_says_which_library_it_plays_with_and_then_names_it() {
    let mut window = on_mystery("Scenes");
    window.pick("Open scene", "Add an empty scene");
    window.expect("The first: mystery");
    window.click("Play the scene");
    assert_eq!(window.scene("scenes/scene.scene.json").library.as_deref(), Some("mystery"));
}

#[test]
fn a_dialogs_controls_stay_put_as_rows_are_added() {
    let mut window = Window::on_empty_project();
    window.click("New goal");
    let name = window.control("Goal name").rect();
    for _ in 0..3 {
        window.click("Add a parameter");
    }
    assert_eq!(window.control("Goal name").rect(), name);
}

#[test]
fn the_parts_of_a_dramas_quality_show_what_an_edit_changed() {
    let mut window = Window::on_empty_project();
    for control in ["Drama", "Start a drama of your own"] {
        window.click(control);
    }
    window.expect("mean 0.857");
    window.expect("Choices: 0.00");
    window.click("Add a plot point");
    window.expect(", up from 0.00");
    screens(&mut window, "parts");
}

#[test]
fn a_small_window_has_room_for_the_timelines_lanes() {
    let mut window = Window::on_sample();
    window.harness.set_size([1280.0, 720.0].into());
    window.settle();
    let lanes = texts(&window)
        .filter(|it| it.pos.x < 260.0 && it.pos.x > 190.0 && (540.0..680.0).contains(&it.pos.y));
    let labels: Vec<&str> = lanes.map(|it| it.galley.text()).collect();
    assert!(labels.contains(&"Light 17"), "five lanes of goals and three actors: {labels:?}");
}

#[test]
fn the_names_of_adjacent_characters_do_not_overlap() {
    let mut window = Window::on(|folder| {
        let people =
            [("Alexandra", 4, 3), ("Bartholomew", 5, 3), ("Cordelia", 6, 3), ("Demetrius", 5, 4)];
        let people = people.map(|(name, x, y)| {
            format!(r#"{{"kind": "character", "id": "{name}", "at": [{x}, {y}]}}"#)
        });
        let room = r#"{"kind": "room", "id": "hall", "at": [1, 1], "size": [9, 6]}"#;
        let scene =
            format!(r#"{{"format": "playact-scene/1", "things": [{room}, {}]}}"#, people.join(","));
        crate::program::put(&folder.join("scenes/crowd.scene.json"), scene);
    });
    window.click("Scene crowd");
    screens(&mut window, "names");
    // The board has the largest letters.
    let tag = |name: &str| -> Rect {
        let own = texts(&window)
            .filter(|it| it.galley.text() == name)
            .map(TextShape::visual_bounding_rect);
        own.max_by(|a, b| a.width().total_cmp(&b.width())).unwrap()
    };
    let tags = ["Alexandra", "Bartholomew", "Cordelia", "Demetrius"].map(tag);
    for (index, one) in tags.iter().enumerate() {
        assert!(tags[index + 1..].iter().all(|other| !one.intersects(*other)), "{tags:?}");
    }
}

#[test]
fn no_link_of_a_plan_crosses_a_card() {
    let mut window = Window::on_empty_project();
    for control in ["Story", "New story", "island", "Create"] {
        window.click(control);
    }
    let cards =
        ["Step 1:*", "Step 2:*", "Step 3:*"].map(|it| window.control(it).rect().shrink(2.0));
    let paths = shapes(&window)
        .into_iter()
        .filter_map(|it| if let Shape::Path(path) = it { Some(path) } else { None });
    let links: Vec<_> =
        paths.filter(|it| !it.closed && it.points[0].x < cards[1].right()).collect();
    assert!(links.iter().any(
        |it| it.points[0].x < cards[0].left() && it.points.last().unwrap().x > cards[1].right()
    ));
    for ends in links.iter().flat_map(|link| link.points.windows(2)) {
        let mut along = (0..=20).map(|it| ends[0].lerp(ends[1], it as f32 / 20.0));
        assert!(along.all(|point| cards.iter().all(|card| !card.contains(point))));
    }
}

#[test]
fn undoing_a_tables_first_import_takes_its_game_away() {
    let mut window = Window::on_empty_project();
    let table = window.scratch.path().join("farm.csv");
    std::fs::write(&table, "time,actor,action,target\n0,ann,Water,bean\n5,ann,Pick,bean\n")
        .unwrap();
    window.drop_file(&table);
    window.click("Import");
    assert!(window.path("farm.game.json").exists());
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!window.path("farm.game.json").exists() && window.shows("Goal WinGame"));
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert!(window.path("farm.game.json").exists() && window.shows("Trace farm"));
}

#[test]
fn a_take_that_is_started_at_once_waits_for_its_lead_in_and_the_window_does_not() {
    let mut window = on_mystery("Demonstrate");
    window.set_number("From tick", "1");
    window.fill("From tick", "400");
    // One frame leaves the field and presses the button.
    let pos = window.control("Start recording").rect().center();
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    window.harness.event(egui::Event::PointerMoved(pos));
    window.settle();
    window.key(Key::Enter, true);
    let clicks =
        [true, false].map(|pressed| egui::Event::PointerButton { pos, button, pressed, modifiers });
    window.harness.input_mut().events.extend(clicks);
    window.harness.step();
    assert!(!window.path("traces/demonstration.trace.jsonl").exists());
    window.settle();
    window.expect("0 orders");
    window.expect("Tick 400");
}
