//! The files that only the window opens.

use std::fs;

use super::fixture::frozen;
use crate::ide::window::Window;

/// Starts the window again with these settings.
fn with_settings(text: &str) -> Window {
    let window = Window::on_sample();
    let (scratch, project) = (window.scratch.clone(), window.path(""));
    drop(window);
    fs::write(scratch.path().join("home/settings.json"), text).unwrap();
    Window::start(scratch, Some(project))
}

#[test]
fn settings_give_the_window_its_theme_and_layout() {
    let window = with_settings(&frozen("settings-1.json"));
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Light);
    let [inspector, project, timeline] =
        ["Inspector", "Project", "Timeline"].map(|tab| window.control(tab).rect().min);
    assert!(
        inspector.x < timeline.x && timeline.x < project.x,
        "{inspector:?} {timeline:?} {project:?}"
    );
}

#[test]
fn newer_settings_are_named_and_left_as_they_are() {
    let newer = frozen("settings-1.json").replace("playact-settings/1", "playact-settings/99");
    let window = with_settings(&newer);
    window.expect("newer than this Playact");
    let scratch = window.scratch.clone();
    drop(window);
    assert_eq!(fs::read_to_string(scratch.path().join("home/settings.json")).unwrap(), newer);
}
