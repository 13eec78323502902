use playact::internal::{
    learn::{Alternative, Alternatives, alternatives},
    library::{Evidence, Library, Performer},
    trace::Trace,
};

use super::{rewrite, rules};
use crate::teach::fixture::learned;

/// The nearest plant is always the biggest, and a plant is dry exactly when it is in the sun.
pub fn harvests() -> Vec<Trace> {
    let day = |(name, dry): (&str, [bool; 4])| {
        let mut world = rules().world("ann farmer @0,0 mine; rex dog @9,9");
        for (place, dry) in dry.into_iter().enumerate().rev() {
            let flags = if dry { "!wet sunny" } else { "wet !sunny" };
            world.add(&format!(
                "p{place} plant @0,{} !picked size={} {flags}",
                place + 1,
                9 - place
            ));
        }
        for (place, dry) in dry.into_iter().enumerate() {
            for action in [dry.then_some("Water"), Some("Pick")].into_iter().flatten() {
                world.perform(
                    &format!("ann: {action}(p{place})"),
                    &["Harvest()", &format!("Tend(p{place})")],
                );
            }
        }
        world.trace(name)
    };
    [
        ("friday", [true, false, false, true]),
        ("monday", [false, true, true, false]),
        ("sunday", [true, true, false, false]),
    ]
    .map(day)
    .into()
}

fn of(library: &Library, task: &str) -> Alternatives {
    let steps = library.edited_behaviors().into_iter().flat_map(|behavior| behavior.steps);
    let step = steps.into_iter().find(|step| step.task.name() == task).unwrap();
    alternatives(library, &harvests().iter().collect::<Vec<_>>(), step.id).unwrap()
}

#[track_caller]
fn evidence<T: std::fmt::Debug>(list: &[Alternative<T>], is: impl Fn(&T) -> bool) -> [usize; 2] {
    let Evidence { support, against } =
        list.iter().find(|it| is(&it.choice)).unwrap_or_else(|| panic!("{list:#?}")).evidence;
    [support, against]
}

#[test]
fn descriptions_that_fit_equally_are_all_offered() {
    let offered = &of(&learned(&rules(), &harvests()), "Tend").descriptions[0];
    for text in ["nearest plant where not picked", "plant with the greatest size where not picked"]
    {
        assert_eq!(evidence(offered, |it| it.to_string() == text), [12, 0]);
    }
    assert!(offered.is_sorted_by_key(|it| it.evidence.against));
    assert!(offered.iter().all(|it| !it.choice.to_string().starts_with("farthest plant where")));
}

#[test]
fn guards_are_held_against_the_cases_that_skipped_the_step() {
    let offered = of(&learned(&rules(), &harvests()), "Water");
    let guard = |text: &str| evidence(&offered.guards, |it| *it == text.parse().ok());
    // Without a guard the step is still skipped where its plant is wet, by its `unless`.
    assert_eq!([guard("not crop.wet"), guard("crop.sunny"), guard("")], [[6, 0]; 3]);
    assert_eq!(
        evidence(&offered.actors, |it| *it == Performer::Kinds(vec!["farmer".into()])),
        [6, 0]
    );
}

#[test]
fn what_the_author_set_is_judged_beside_what_was_learned() {
    let mut library = learned(&rules(), &harvests());
    rewrite(
        &mut library,
        &[("Pick(crop)", "if crop.sunny: Pick(farthest plant) by one dog\n  Wave()")],
    );
    let offered = of(&library, "Pick");
    assert_eq!(evidence(&offered.descriptions[0], |it| it.to_string() == "farthest plant"), [3, 9]);
    assert_eq!(offered.descriptions[0][0].choice.to_string(), "crop");
    assert_eq!(
        evidence(&offered.actors, |it| *it == Performer::Kinds(vec!["dog".into()])),
        [0, 12]
    );
    assert_eq!(of(&library, "Wave"), Alternatives::default());
}

#[test]
fn a_guard_that_the_author_set_is_judged_by_the_starts_that_it_would_miss() {
    let mut library = learned(&rules(), &harvests());
    rewrite(&mut library, &[("Pick(crop)", "if crop.sunny: Pick(crop)")]);
    let offered = of(&library, "Pick").guards;
    assert!(matches!(evidence(&offered, |it| *it == "crop.sunny".parse().ok()), [6, 1..=6]));
    assert_eq!(evidence(&offered, Option::is_none), [12, 0]);
}

#[test]
fn the_guard_in_use_has_the_counts_that_the_script_shows() {
    let library = learned(&rules(), &harvests());
    for step in library.behaviors.iter().flat_map(|behavior| &behavior.steps) {
        let offered = of(&library, step.task.name()).guards;
        assert_eq!(
            evidence(&offered, |it| *it == step.guard),
            [step.evidence.support, step.evidence.against]
        );
    }
}

#[test]
fn a_rule_is_held_against_the_moments_at_which_the_actor_stood_idle() {
    let mut world = rules().world("ann farmer @0,0 mine; bean plant @0,2 wet !picked");
    for _ in 0..5 {
        world.pass(8).set("bean", "wet", false);
        world.perform("ann: Water(bean)", &["Harvest()"]);
    }
    let traces = [world.trace("drought")];
    let mut library = learned(&rules(), &traces);
    library.apply_script("behavior Harvest()\n  repeat Water(any plant)").unwrap();
    let offered = alternatives(&library, &[&traces[0]], library.edited_behaviors()[0].steps[0].id)
        .unwrap()
        .guards;
    assert_eq!(evidence(&offered, Option::is_none), [5, 5]);
    assert_eq!(evidence(&offered, |it| *it == "not chosen.wet".parse().ok()), [5, 0]);
}
