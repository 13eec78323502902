use std::sync::atomic::AtomicBool;

use playact::internal::story::{Budget, Halt, Mediator, PlanStatus, Sources, Survey, Task, Teller};
use proptest::prelude::*;

use super::fixture::{NEVER, budget, defined, mediator, notes, shipped, shipped_sources, sources};

#[track_caller]
fn refuses(sources: Sources, parts: [&str; 2]) {
    let reading = Task::read(&sources, &NEVER);
    let notes = notes(&reading, &sources);
    assert!(
        reading.value.is_none()
            && notes.iter().any(|it| parts.iter().all(|part| it.contains(part))),
        "{notes:#?}"
    );
}

fn crowd(goal: &str) -> String {
    format!(
        "(:objects {})\n(:goal {goal})",
        (0..60).map(|index| format!("o{index} ")).collect::<String>()
    )
}

#[test]
fn a_text_that_is_too_deep_or_too_long_is_refused() {
    let goal = format!("(:goal {}(p){})", "(not ".repeat(100_000), ")".repeat(100_000));
    refuses(defined("", &goal), ["problem: line 2, column 498", "over the limit of 100 levels"]);
    refuses(sources(&" ".repeat(5 << 20), "", ""), ["domain: line 1", "over the limit of 4 MiB"]);
}

#[test]
fn an_action_with_too_many_combinations_is_refused_by_name() {
    let domain = "(:action idle)\n(:action mingle :parameters (?a ?b ?c ?d ?e ?f ?g) :effect (p))";
    refuses(
        defined(domain, &crowd("(p)")),
        ["domain: line 3, column 10", "mingle takes the story over the limit of 300,000 actions"],
    );
}

#[test]
fn a_quantifier_with_too_many_combinations_is_refused() {
    let goal = "(forall (?a ?b ?c ?d ?e ?f ?g) (= ?a ?a))";
    refuses(
        defined("", &crowd(goal)),
        ["problem: line 3, column 8", "the goal takes the story over the limit"],
    );
}

#[test]
fn every_search_can_be_cancelled() {
    let (stop, story) = (AtomicBool::new(true), shipped("mystery"));
    let cancelled = || Budget::new(Budget::DEFAULT_STEPS, &stop);
    assert!(Task::read(&shipped_sources("mystery"), &stop).notes[0].message.contains("cancelled"));
    assert_eq!(story.events(&mut cancelled()), Err(Halt::Cancelled));
    assert_eq!(Survey::of(&story, &story.players, &mut cancelled()), Err(Halt::Cancelled));
    let mut teller = Teller::new(&story, story.events(&mut budget()).unwrap().unwrap());
    assert_eq!(teller.tell(4, 2, &mut cancelled()), Err(Halt::Cancelled));

    let mut unplanned = Mediator::new(story.clone());
    assert_eq!(
        (unplanned.settle(&stop), unplanned.course()),
        (Err(Halt::Cancelled), &PlanStatus::Pending)
    );
    let mut mediator = mediator(&story);
    let threat = mediator.choices().iter().position(|choice| choice.is_listed).unwrap();
    mediator.speculation().unwrap().run(&stop);
    assert_eq!(mediator.rule(threat, &stop), Err(Halt::Cancelled));
    assert!(mediator.choices()[threat].is_undecided() && mediator.history().is_empty());
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn damaged_pddl_is_read_or_refused_at_a_place_in_it(
        cuts in prop::collection::vec((0..2usize, any::<prop::sample::Index>(), 0..12usize, "[()?: é;-]{0,2}|and|not|when"), 1..4)
    ) {
        let mut texts = shipped_sources("island").texts.map(|text| text.chars().collect::<Vec<_>>());
        for (part, at, length, patch) in cuts {
            let text = &mut texts[part];
            let at = at.index(text.len());
            text.splice(at..(at + length).min(text.len()), patch.chars());
        }
        let [domain, problem, _] = texts.map(String::from_iter);
        let sources = sources(&domain, &problem, "");
        let reading = Task::read(&sources, &NEVER);
        prop_assert_eq!(reading.value.is_none(), reading.notes.iter().any(|note| note.is_error));
        prop_assert!(reading.notes.iter().all(|note| sources.text(note.span.part).get(note.span.range()).is_some()));
    }
}
