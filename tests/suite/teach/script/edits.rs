//! Edits are kept apart from what was learned, and outlast learning again.

use playact::internal::{
    game::workers::Sequential,
    learn::{Settings, learn_with},
    library::{Behavior, Id, Library},
    planner::Status::Succeeded,
    trace::Trace,
};

use super::{code_of, edits, field, rewrite, rules, tending, warnings, watering};
use crate::teach::fixture::{Run, assert_mentions, learned};

/// By way of its file.
fn relearned(earlier: &Library, traces: &[Trace]) -> Library {
    let earlier = Library::from_json(&earlier.to_json()).unwrap();
    let traces: Vec<&Trace> = traces.iter().collect();
    let mut later = learn_with(
        &rules().game,
        &traces,
        &Settings { cases_off: earlier.cases_off(), ..Settings::default() },
        &Sequential,
    )
    .unwrap();
    later.inherit(&earlier);
    later
}

fn tend(library: &Library) -> Vec<String> {
    code_of(library, "Tend")
}

#[test]
fn each_change_is_one_edit_that_can_be_taken_back_alone() {
    let mut library = watering();
    rewrite(
        &mut library,
        &[
            (
                "behavior Tend(crop)",
                "behavior Tend(crop) called \"gently\" if not crop.picked while exists(crop)",
            ),
            ("  Water(crop)", "  if crop.weedy: Water(nearest plant)"),
            ("  Pick(crop)", "  Wave()\n  Pick(crop)\nbehavior Salute()\n  Wave()"),
        ],
    );
    let expected = [
        "call the behavior \"gently\", in Tend",
        "set the precondition of the behavior to not crop.picked, in Tend",
        "set the alive condition of the behavior to exists(crop), in Tend",
        "set the guard of Water(crop) to crop.weedy, in Tend",
        "set the plant of Water(crop) to nearest plant, in Tend",
        "add Wave(), in Tend",
        "write a behavior for Salute",
    ];
    assert_eq!(edits(&library), expected);
    assert_eq!(library.behaviors, watering().behaviors);
    Run::new(&library, "Tend(bean)", field())
        .pass(3)
        .check(&["0 ann: Wave()", "1 ann: Pick(bean)"], Succeeded);
    library.revert(3);
    assert_mentions(&tend(&library)[1], &["Water(nearest plant)"]);
    assert!(!tend(&library)[1].contains("weedy"));
}

#[test]
fn typing_the_learned_text_again_leaves_no_edit() {
    let mut library = watering();
    let original = playact::internal::library::script::text(&library);
    let water = format!("  {}\n", tend(&library)[1]);
    rewrite(&mut library, &[(&water, "")]);
    assert_eq!(edits(&library), ["remove Water(crop), in Tend"]);
    library.apply_script("script 1 for test, nearest in a straight line").unwrap();
    assert_eq!(library.edited_behaviors(), []);
    library.apply_script(&original).unwrap();
    assert_eq!(library, watering());
}

/// Without what the learner adds to a step by itself.
fn calls(library: &Library) -> Vec<String> {
    tend(library)[1..]
        .iter()
        .map(|line| line.split(" unless").next().unwrap().to_string())
        .collect()
}

fn with_steps(steps: &str) -> Library {
    let mut library = watering();
    let harvest = code_of(&library, "Harvest").join("\n  ");
    library.apply_script(&format!("{harvest}\nbehavior Tend(crop)\n{steps}")).unwrap();
    library
}

#[test]
fn edits_follow_their_steps_when_new_demonstrations_change_the_behavior() {
    let library = with_steps("Wave()\nPick(crop)\nSay(\"done\")\nif crop.picked: Water(crop)");
    // The new trace sorts first, so every id changes, and it has a step more.
    let traces =
        [tending("friday", &["Weed", "Water", "Pick"]), tending("monday", &["Water", "Pick"])];
    let later = relearned(&library, &traces);
    assert_ne!(later.behaviors[1].id, library.behaviors[1].id);
    assert_eq!(warnings(&later), [""; 0]);
    let calls = calls(&later);
    assert_eq!(
        [&calls[..1], &calls[2..]].concat(),
        ["Wave()", "Pick(crop)", "Say(\"done\")", "if crop.picked: Water(crop)"]
    );
    assert_mentions(&calls[1], &["Weed(crop)"]);
}

#[test]
fn an_edit_keeps_to_its_own_step_when_a_like_one_is_learned_before_it() {
    let say = |name: &str, words: &[&str]| {
        let mut world = field();
        for words in words {
            world.perform(&format!("ann: Say({words})"), &["Salute()"]);
        }
        world.trace(name)
    };
    let mut library = learned(&rules(), &[say("monday", &["bye"])]);
    rewrite(&mut library, &[("Say(", "if actor.mine: Say(")]);
    let later = relearned(&library, &[say("friday", &["hello", "bye"]), say("monday", &["bye"])]);
    let guarded: Vec<String> =
        code_of(&later, "Salute").into_iter().filter(|line| line.contains("actor.mine")).collect();
    assert_eq!(guarded, ["if actor.mine: Say(\"bye\")"], "{:?}", code_of(&later, "Salute"));
}

#[test]
fn an_edit_that_finds_no_place_is_reported_and_applies_again_when_its_step_is_back() {
    let mut library = watering();
    rewrite(&mut library, &[("Water(crop)", "if crop.weedy: Water(crop)")]);
    let mut without = relearned(&library, &[tending("monday", &["Pick"])]);
    let report = "edit 1 (set the guard of Water(crop) to crop.weedy, in Tend) is kept but not made: that step is no longer learned";
    assert_eq!(warnings(&without), [report]);
    rewrite(&mut without, &[("Pick(crop)", "try Pick(crop)")]);
    let nothing = relearned(&without, &[]);
    assert_eq!(nothing.revision().unapplied.len(), 2);
    let back = relearned(&nothing, &[tending("monday", &["Water", "Pick"])]);
    assert_eq!(calls(&back), ["if crop.weedy: Water(crop)", "try Pick(crop)"]);
    assert_eq!(warnings(&back), [""; 0]);
}

#[test]
fn an_edit_that_would_break_the_behavior_is_set_aside() {
    let mut library = with_steps("Water(nearest plant as wetted)\nPick(wetted)");
    let alias = edits(&library).iter().position(|edit| edit.starts_with("name the plant")).unwrap();
    library.revert(alias);
    assert_eq!(calls(&library), ["Water(nearest plant)", "Pick(crop)"]);
    assert_mentions(
        &warnings(&library).join("\n"),
        &["set the plant of Pick(crop) to wetted", "not a parameter"],
    );
}

#[test]
fn an_edit_that_learning_has_come_round_to_is_still_the_authors() {
    let library = with_steps("Pick(crop)\nWater(crop)");
    let mut agreed = relearned(&library, &[tending("monday", &["Pick", "Water"])]);
    rewrite(&mut agreed, &[("Tend(crop)", "Tend(crop) called \"odd\"")]);
    assert_eq!(
        calls(&relearned(&agreed, &[tending("monday", &["Water", "Pick"])])),
        ["Pick(crop)", "Water(crop)"]
    );
}

#[test]
fn a_behavior_that_was_removed_does_not_take_with_it_one_shown_afresh() {
    let mut library = watering();
    library.revise(&library.edited_behaviors()[..1]).unwrap();
    assert_eq!(tend(&relearned(&library, &[tending("monday", &["Water", "Pick"])])), [""; 0]);
    assert_eq!(calls(&relearned(&library, &[tending("friday", &["Pick"])])), ["Pick(crop)"]);
}

#[test]
fn a_case_that_is_off_teaches_nothing_and_is_not_retrieved() {
    let traces =
        [tending("friday", &["Water", "Weed", "Pick"]), tending("monday", &["Water", "Pick"])];
    let mut library = learned(&rules(), &traces);
    let case = |trace: &str| {
        library
            .cases
            .iter()
            .find(|it| it.goal.name == "Tend" && it.start.trace == trace)
            .unwrap()
            .id
    };
    let [friday, monday] = ["friday", "monday"].map(case);
    assert_mentions(&tend(&library).join("\n"), &["Weed", "Water"]);
    library.switch_case(friday, false).unwrap();
    let mut later = relearned(&library, &traces);
    assert_eq!(calls(&later), ["Water(crop)", "Pick(crop)"]);
    assert_eq!(
        (later.behaviors[1].cases.clone(), later.behaviors[1].situations.len()),
        (vec![monday], 1)
    );
    assert_eq!(edits(&later), ["switch off the case Tend(bean) in friday at time 0"]);

    later.switch_case(monday, false).unwrap();
    assert_eq!(later.for_shipping().behaviors.len(), 1);
    for case in [friday, monday] {
        later.switch_case(case, true).unwrap();
    }
    assert_eq!(relearned(&later, &traces), learned(&rules(), &traces));
}

/// The library with its behavior for Tend in two, one for each case, and each with some of its steps.
fn split(library: &Library, steps: [&[&str]; 2]) -> Library {
    let (mut later, mut taken) =
        (Library { edits: Default::default(), ..library.clone() }, library.ids());
    let whole = later.behaviors.pop().unwrap();
    for (case, names) in whole.cases.iter().zip(steps) {
        let mut part = Behavior { id: Id::fresh(&mut taken), cases: vec![*case], ..whole.clone() };
        part.steps.retain(|step| names.contains(&step.task.name()));
        for step in &mut part.steps {
            step.id = Id::fresh(&mut taken);
        }
        part.put_in_sequence();
        later.behaviors.push(part);
    }
    later.inherit(library);
    later
}

#[test]
fn the_edits_of_a_behavior_go_to_both_parts_when_it_splits_and_come_together_again() {
    let traces = ["friday", "monday"].map(|day| tending(day, &["Weed", "Water", "Pick"]));
    let mut library = learned(&rules(), &traces);
    rewrite(
        &mut library,
        &[
            ("behavior Tend(crop)", "behavior Tend(crop) while actor.mine"),
            ("Weed(crop)", "Wave()\n  if crop.weedy: Weed(crop)"),
            ("Water(crop)", "if not crop.wet: Water(crop)"),
            ("Pick(crop)", "try Pick(crop)"),
        ],
    );
    let parts = split(&library, [&["Weed", "Pick"], &["Water", "Pick"]]);
    let first = ["Wave()", "if crop.weedy: Weed(crop)", "try Pick(crop)"];
    let second = [
        "behavior Tend(crop) while actor.mine",
        "Wave()",
        "if not crop.wet: Water(crop)",
        "try Pick(crop)",
    ];
    assert_eq!(calls(&parts), [&first[..], &second].concat());
    assert_eq!((tend(&parts)[0].as_str(), parts.revision().unapplied), (second[0], Vec::new()));

    let joined = relearned(&parts, &traces);
    assert_eq!((tend(&joined), joined.revision().unapplied), (tend(&library), Vec::new()));
    assert_eq!(joined.edits.changes.len(), library.edits.changes.len());
}

#[test]
fn a_behavior_that_was_removed_stays_so_when_it_splits() {
    let mut library =
        learned(&rules(), &["friday", "monday"].map(|day| tending(day, &["Water", "Pick"])));
    library.revise(&library.edited_behaviors()[..1]).unwrap();
    assert_eq!(tend(&split(&library, [&["Water"], &["Pick"]])), [""; 0]);
}
