//! Trimming a trace, and dropping actions from it.

use std::collections::BTreeSet;

use egui::{Key, Modifiers};
use playact::internal::{
    game::Action,
    trace::{ActionEnding, ActionId, AttributeInterner, ShownAction, Trace},
};
use proptest::prelude::*;

use super::yard::{TRACE, bars, day, drag, open, scrub, write};
use crate::ide::window::{Window, actions};

#[test]
fn trimming_keeps_what_was_under_way_and_is_undone() {
    let mut window = open(true);
    scrub(&mut window, 26.0);
    window.press_with(Modifiers::SHIFT, Key::I);
    assert_eq!(
        actions(&window.trace(TRACE))[..3],
        ["bob Sweep()", "ann Dig(plant2)", "ann Water(plant2)"]
    );
    assert_eq!(bars(&window), ["Tend(plant2) 25-40", "Tidy() 25-60", "Tend(plant3) 40-60"]);
    window.click("Undo");

    drag(&mut window, "Show only gardener ann", 21.0, 41.0);
    window.click("Trim to this stretch");
    let times: Vec<f64> = window.trace(TRACE).entries.iter().map(|entry| entry.tick.time).collect();
    assert_eq!(times, [20.0, 25.0, 30.0, 35.0, 40.0]);
    window.click("Undo");
    assert_eq!(window.trace(TRACE), day(3, true));
}

#[test]
fn a_misclick_is_found_and_dropped() {
    let mut slipped = day(3, true);
    slipped.entries[4].actions.insert(
        0,
        ShownAction::new(ActionId(99), Action::new("ann", "Water").with("plant", "plant3")),
    );
    let mut window = Window::on(|folder| write(folder, &slipped));
    window.choose("Show", "Cut short");
    window.click("Action 4: gardener ann, Water plant3");
    window.press(Key::Delete);
    window.expect("Dropped 1 action");
    assert_eq!(window.trace(TRACE), day(3, true));
    window.click("Undo");
    assert_eq!(window.trace(TRACE), slipped);
}

#[test]
fn what_a_dropped_action_cut_short_goes_on_and_no_end_is_left_without_its_action() {
    let mut trace = day(3, false);
    trace.entries[1].actions.push(ShownAction::new(ActionId(99), Action::new("ann", "Sweep")));
    trace.dropping(&[ActionId(99), ActionId(2)].into()).swap_with(&mut trace);
    let first = trace.spans()[0];
    assert_eq!((first.end, first.ending), (2, ActionEnding::Finished));
    assert_eq!(trace.entries[4].tick.ended, []);
}

#[test]
fn sharing_attributes_changes_no_entry() {
    let (trace, mut thrift) = (day(9, true), AttributeInterner::default());
    let mut shared = trace.clone();
    for entry in &mut shared.entries {
        thrift.share(entry);
    }
    assert_eq!(shared, trace);
    let values = |id| shared.entries[0].tick.state.find(id).unwrap().attributes.values().as_ptr();
    assert_eq!(values("plant1"), values("plant2"));
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn any_cut_reads_back_and_is_taken_back(from in 0..15_usize, to in 0..15_usize, ids in prop::collection::vec(0..9_u32, 0..5)) {
        let original = day(3, true);
        let mut trace = original.clone();
        let mut trim = trace.trimming(from..to);
        trim.swap_with(&mut trace);
        if from < to.min(13) {
            prop_assert_eq!(&trace, &original.excerpt(from..to));
        }
        let ids: BTreeSet<_> = ids.into_iter().map(ActionId).collect();
        let mut dropping = trace.dropping(&ids);
        dropping.swap_with(&mut trace);
        prop_assert!(trace.actions().all(|(_, shown)| !ids.contains(&shown.id)));
        prop_assert_eq!(&Trace::from_jsonl("day", &trace.to_jsonl()).unwrap(), &trace);
        dropping.swap_with(&mut trace);
        trim.swap_with(&mut trace);
        prop_assert_eq!(trace, original);
    }
}
