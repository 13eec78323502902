//! What any desktop program is expected to do.

use egui::{Event, Key, Modifiers, PointerButton, Role, Theme, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use playact::internal::trace::Status;

use super::window::{SAMPLE_TRACE, Window, goals};

const WORKSPACE_KEYS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

fn run_from_palette(window: &mut Window, typed: &str) {
    window.press_with(Modifiers::COMMAND, Key::P);
    window.harness.event(Event::Text(typed.into()));
    window.settle();
    window.press(Key::Enter);
}

#[test]
fn the_palette_finds_commands_and_files_by_a_part_of_their_names() {
    let mut window = Window::on_sample();
    window.click("Add DefendBase");
    run_from_palette(&mut window, "undo");
    assert_eq!(goals(&window.trace(SAMPLE_TRACE), Status::Authored)[0], [""; 0]);
    run_from_palette(&mut window, "lrmeadow");
    window.click("Add DefendBase");
    assert_eq!(
        goals(&window.trace("traces/light-rush-meadow.trace.jsonl"), Status::Authored)[0],
        ["DefendBase()"]
    );
    run_from_palette(&mut window, "zzz");
    window.expect("Nothing is called so");
    window.press(Key::Escape);
    assert!(!window.shows("Nothing is called so"));
}

#[test]
fn the_windows_own_keys_work_while_typing() {
    let mut window = Window::on_sample();
    window.click("Behaviors");
    window.click("Script");
    window.click("Script text");
    window.press_with(Modifiers::COMMAND, Key::Num1);
    window.expect("Start recording");
}

#[test]
fn the_edit_menu_names_what_it_undoes_and_the_history_goes_to_any_edit() {
    let mut window = Window::on_sample();
    let authored = |window: &Window| goals(&window.trace(SAMPLE_TRACE), Status::Authored)[0].len();
    window.click("Add DefendBase");
    window.click("Add WinGame");
    window.click("Edit menu");
    assert!(window.control("Undo *").accesskit_node().label().unwrap().contains("WinGame"));
    window.click("History");
    window.choose("After: open the project", "Go there");
    assert_eq!(authored(&window), 0);
    window.choose("Edit menu", "History");
    window.choose("After: *", "Go there");
    assert_eq!(authored(&window), 2);
}

#[test]
fn the_theme_the_scale_and_the_last_projects_are_remembered() {
    let mut window = Window::on_sample();
    let other = window.scratch.path().join("other");
    crate::ide::sample::unpack(&other).unwrap();
    window.drop_file(&other);
    let before = window.harness.ctx.theme();
    window.choose("View menu", "Switch between dark and light");
    window.choose("View menu", "Larger");

    let mut window = window.restart();
    window.expect("Opened other");
    assert_eq!(
        window.harness.ctx.theme(),
        if before == Theme::Dark { Theme::Light } else { Theme::Dark }
    );
    assert_eq!(window.harness.ctx.zoom_factor(), 1.1);
    window.press_with(Modifiers::COMMAND, Key::Num0);
    window.choose("Project menu", "Open recent: project");
    window.expect("Opened project");
}

#[test]
fn a_panel_that_is_docked_elsewhere_stays_there_until_it_is_put_back() {
    let mut window = Window::on_sample();
    let position = |window: &Window| window.control("Inspector").rect().center();
    let (usual, target) =
        (position(&window), window.control("Project").rect().right_center() + vec2(40.0, 0.0));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let way = (1..=8).map(|part| Event::PointerMoved(usual.lerp(target, part as f32 / 8.0)));
    for event in [Event::PointerMoved(usual), button(usual, true)].into_iter().chain(way) {
        window.harness.event(event);
    }
    window.settle();
    window.harness.event(button(target, false));
    window.settle();
    let moved = position(&window);
    assert!(moved.x < 300.0, "{moved:?}");

    let mut window = window.restart();
    assert!(position(&window).distance(moved) < 1.0);
    window.choose("View menu", "Put the panels back");
    assert!(position(&window).distance(usual) < 1.0);
}

#[test]
fn damaged_settings_are_named_and_the_usual_ones_stand_in() {
    let window = Window::on_sample();
    let (scratch, project) = (window.scratch.clone(), window.path(""));
    drop(window);
    for (text, fault) in [
        (
            "{\"format\": \"playact-settings/1\",\n\"scale\": \"big\"}",
            Some("settings.json: line 2"),
        ),
        (
            r#"{"format": "playact-settings/1", "scale": 0, "layouts": {"Annotate": {"tabs": []}}}"#,
            None,
        ),
    ] {
        std::fs::write(scratch.path().join("home/settings.json"), text).unwrap();
        let window = Window::start(scratch.clone(), Some(project.clone()));
        window.expect("Action 1:");
        if let Some(fault) = fault {
            window.expect(fault);
        }
    }
}

#[test]
fn every_workspace_names_its_controls_and_rests_when_idle() {
    let mut window = Window::on_sample();
    for key in WORKSPACE_KEYS {
        window.press_with(Modifiers::COMMAND, key);
        let is_control = |role| {
            matches!(
                role,
                Role::Button | Role::ComboBox | Role::CheckBox | Role::TextInput | Role::Slider
            )
        };
        let nameless = window
            .harness
            .query_all_by(|it| is_control(it.role()) && it.label().is_none_or(|it| it.is_empty()));
        assert_eq!(nameless.map(|node| node.rect()).collect::<Vec<_>>(), [], "{key:?}");
        // This refuses a window that keeps asking for frames.
        assert!(
            window.harness.try_run().is_ok(),
            "{key:?}: {:?}",
            window.harness.ctx.repaint_causes()
        );
    }
}

#[test]
fn the_keyboard_alone_reaches_a_button_and_presses_it() {
    let mut window = Window::on_sample();
    for _ in 0..200 {
        if window.control("Add DefendBase").is_focused() {
            break;
        }
        window.harness.key_press(Key::Tab);
        window.harness.step();
    }
    window.press(Key::Enter);
    assert_eq!(goals(&window.trace(SAMPLE_TRACE), Status::Authored)[0], ["DefendBase()"]);
}

#[test]
fn the_keyboard_stops_at_nothing_that_cannot_be_seen() {
    let mut window = Window::on_empty_project();
    assert!(!window.shows("Show tab bar"));
    for modifiers in [Modifiers::NONE, Modifiers::SHIFT] {
        let mut stops = std::collections::HashSet::new();
        for _ in 0..70 {
            window.harness.key_press_modifiers(modifiers, Key::Tab);
            window.harness.run_steps(6);
            let ctx = &window.harness.ctx;
            let focused =
                ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id));
            assert!(focused.iter().all(|control| control.rect.is_positive()), "{focused:?}");
            stops.extend(focused.map(|control| control.id));
        }
        assert!((20..70).contains(&stops.len()), "it did not go round: {} stops", stops.len());
    }
}
