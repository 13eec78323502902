//! The report above the script.

use egui::{Key, Modifiers};
use playact::internal::library::Library;

use super::{LIBRARY, Window, farm};
use crate::teach::{report::reported, script::tending};

fn open_with(library: &Library) -> Window {
    let mut window = Window::on(|folder| {
        farm(folder);
        crate::program::put(&folder.join(LIBRARY), library.to_json());
        let trace = tending("tuesday", &["Water", "Pick"]).to_jsonl();
        crate::program::put(&folder.join("traces/tuesday.trace.jsonl"), trace);
    });
    window.click("Behaviors");
    window
}

fn click_finding(window: &mut Window, name: &str) {
    window.control(name).scroll_to_me();
    window.harness.run_steps(8);
    window.click(name);
}

#[test]
fn a_finding_leads_to_its_step_or_its_moment() {
    let mut window = open_with(&reported());
    for shown in [
        "87%",
        "would have made 26 of your 30 decisions",
        "6 findings",
        "farm fits 87% of your decisions",
    ] {
        window.expect(shown);
    }
    window.click("Nothing in the demonstrations explains Say's words*");
    window.expect("Change the words");

    window.press(Key::Delete);
    window.expect("The library has been edited, and this report is about what was learned.");
    window.expect("5 findings");
    click_finding(&mut window, "tuesday at 1: you gave ann “pick bean”*");
    window.expect("Pick plant bean");
    window.expect("Time 1");
    assert!(!window.shows("5 findings"));

    window.click("farm fits 87% of your decisions");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!window.shows("has been edited"));
    window.click("Hide the findings");
    assert!(window.shows("87%") && !window.shows("Say's words"));
}

#[test]
fn a_moment_of_a_trace_that_is_gone_is_said_to_be() {
    let mut library = reported();
    library.report.traces[1].divergence.as_mut().unwrap().moment.trace = "lost".into();
    let mut window = open_with(&library);
    click_finding(&mut window, "lost at 1*");
    window.expect("has no trace called lost");
}

#[test]
fn a_library_without_a_report_has_no_share() {
    let window = open_with(&reported().for_shipping());
    assert!(window.shows("4 findings") && !window.shows("decisions"));
}
