//! A project that other programs and windows change too.

use std::{fs, sync::Arc};

use playact::internal::{
    project::{Edit, Keep, Project, files},
    trace::Status,
};

use super::window::{SAMPLE_TRACE, Window, goals};

fn with_goal(window: &Window, goal: &str) -> String {
    let mut trace = window.trace(SAMPLE_TRACE);
    trace.actions_mut().next().unwrap().annotate(goal.parse().unwrap(), Status::Authored);
    trace.to_jsonl()
}

#[test]
fn a_file_that_is_changed_added_or_removed_outside_is_taken_in_and_can_be_undone() {
    let mut window = Window::on_sample();
    let changed = with_goal(&window, "GatherResources(77)");
    fs::write(window.path(SAMPLE_TRACE), &changed).unwrap();
    window.wait_for("Gather 77 resources");
    window.expect("Reloaded after a change outside: light-rush-canyon");

    fs::write(window.path("traces/new.trace.jsonl"), changed).unwrap();
    window.wait_for("Trace new");
    fs::remove_file(window.path("behaviors/light-rush.library.json")).unwrap();
    window.wait_for("Reloaded after a change outside: light-rush");
    window.watch_until(|window| !window.shows("Library light-rush"));
    window.click("Undo");
    assert!(window.path("behaviors/light-rush.library.json").exists());
}

#[test]
fn a_file_that_is_spoiled_outside_stays_in_the_window_until_it_is_mended() {
    let mut window = Window::on_sample();
    let mended = with_goal(&window, "GatherResources(77)");
    fs::write(window.path(SAMPLE_TRACE), "<html>").unwrap();
    window.wait_for("light-rush-canyon.trace.jsonl: line 1");
    window.expect("Action 1:");
    fs::write(window.path(SAMPLE_TRACE), mended).unwrap();
    window.wait_for("Gather 77 resources");
    assert!(!window.shows("Damaged files"));
}

#[test]
fn two_windows_see_each_others_edits() {
    let mut first = Window::on_sample();
    let mut second = Window::start(first.scratch.clone(), None);
    first.click("Add DefendBase");
    second.wait_for("Reloaded after a change outside");
    second.click("Add WinGame");
    assert_eq!(goals(&second.trace(SAMPLE_TRACE), Status::Authored)[0].len(), 2);
}

#[test]
fn a_change_on_both_sides_waits_for_the_authors_word() {
    let mut window = Window::on_sample();
    let theirs = with_goal(&window, "GatherResources(77)");
    // The click is carried out before the change outside can be noticed.
    window.control("Add DefendBase").click_accesskit();
    fs::write(window.path(SAMPLE_TRACE), &theirs).unwrap();
    window.wait_for("was also changed outside this window");
    assert_eq!(fs::read_to_string(window.path(SAMPLE_TRACE)).unwrap(), theirs);

    window.click("Take theirs");
    window.wait_for("Gather 77 resources");
    assert_eq!(
        goals(&window.trace(&format!("{SAMPLE_TRACE}.bak")), Status::Authored)[0],
        ["DefendBase()"]
    );
    window.expect("All changes saved");
}

#[test]
fn of_two_saves_at_once_one_is_refused_and_neither_is_lost() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("project");
    crate::ide::sample::unpack(&folder).unwrap();
    for round in 0..10 {
        let path = folder.join(format!("drafts/{round}.txt"));
        let mut both = ["first", "second"]
            .map(|text| (Project::open(&folder, Arc::new(|| {})).unwrap(), text));
        for (project, text) in &mut both {
            project.edit("type", Edit::text(path.clone(), *text));
        }
        for (project, _) in &mut both {
            project.pending_saves()();
            assert_eq!(project.save_errors(), []);
        }
        both.sort_by_key(|(project, _)| project.conflicts().count());
        let [(winner, won), (mut loser, lost)] = both;
        assert_eq!([winner.conflicts().count(), loser.conflicts().count()], [0, 1]);
        assert_eq!(files::read_text(&path).unwrap(), won);
        loser.settle_conflict(&path, Keep::Mine);
        drop(loser);
        assert_eq!(
            [&path, &path.with_added_extension("bak")].map(|it| files::read_text(it).unwrap()),
            [lost, won]
        );
    }
}
