use playact::internal::{
    editing::places,
    game::{Context, Expr, Point, workers::Sequential},
    index::{Mark, StepMoment},
    learn::{Options, alternatives},
    library::{Library, Named, NamedKind, Question, script},
    project::learning::learn_after,
    sandbox::rts,
    trace::Trace,
};

use super::{library, sample, sentence};
use crate::teach::{
    fixture::{Rules, learned},
    script::{code_of, harvests, rules},
};

fn named(name: &str, kind: NamedKind, meaning: &str) -> Named {
    Named { name: name.into(), kind, meaning: meaning.parse().unwrap() }
}

fn relearned(earlier: &Library, traces: &[Trace]) -> Library {
    let traces: Vec<&Trace> = traces.iter().collect();
    let mut library =
        learn_after(Some(earlier), &earlier.game, &traces, Options::default(), &Sequential)
            .unwrap();
    library.inherit(earlier);
    library
}

#[test]
fn names_stand_in_for_what_they_mean_and_change_nothing_else() {
    let step = "repeat if count(Ranged where it.mine) >= 3 and any(entity where enemy): Move(offset(nearest Base, 2, 0)) by each Ranged";
    let mut library = library(&rts::game(), &format!("behavior WinGame()\n  {step}"));
    let before = script::text(&library);
    library.give_name(named("archer", NamedKind::Group, "any Ranged where mine")).unwrap();
    library.give_name(named("danger", NamedKind::Condition, "any(entity where enemy)")).unwrap();
    library.give_name(named("the flag", NamedKind::Place, "offset(nearest Base, 2, 0)")).unwrap();
    library
        .give_name(named(" the rally point", NamedKind::Place, "offset(nearest Base, 2, 0)"))
        .unwrap();
    let library = Library::from_json(&library.to_json()).unwrap();
    assert_eq!(
        sentence(&library),
        "Whenever there are at least 3 archers and “danger” holds, each archer moves to the rally point."
    );
    assert_eq!((script::text(&library), library.names().len()), (before, 3));
}

#[test]
fn a_name_that_is_empty_or_taken_is_refused() {
    let mut library = sample();
    library.give_name(named("home", NamedKind::Place, "[1, 1]")).unwrap();
    for name in ["  ", "two\nlines", "home"] {
        assert!(library.give_name(named(name, NamedKind::Place, "[2, 2]")).is_err(), "{name}");
    }
    assert_eq!(library.names(), [named("home", NamedKind::Place, "[1, 1]")]);
}

#[test]
fn a_named_place_moves_wherever_it_is_used() {
    let script = "behavior WinGame()\n  Move([1, 1])\n  when steps(actor, [1, 1]) < 2: Stop()";
    let (mut library, home) =
        (library(&rts::game(), script), named("home", NamedKind::Place, "[1, 1]"));
    library.give_name(home.clone()).unwrap();
    library.redefine(&home, &"[4, 5]".parse().unwrap()).unwrap();
    assert_eq!(
        code_of(&library, "WinGame")[1..],
        ["Move([4, 5])", "when steps(actor, [4, 5]) < 2: Stop()"]
    );
    assert_eq!(sentence(&library), "Once the actor is less than 2 steps away from home, stop.");
}

#[test]
fn a_free_spot_also_names_the_place_that_it_is_near_and_both_move_together() {
    let steps = |x| {
        [
            format!("Move(free(offset(any Base, {x}, 1)))"),
            format!("when steps(actor, offset(any Base, {x}, 1)) <= 2: Stop()"),
        ]
    };
    let mut library =
        library(&rts::game(), &format!("behavior WinGame()\n  {}", steps(1).join("\n  ")));
    let home = named("home", NamedKind::Place, "free(offset(any Base, 1, 1))");
    library.give_name(home.clone()).unwrap();
    library.redefine(&home, &"free(offset(any Base, 5, 1))".parse().unwrap()).unwrap();
    assert_eq!(code_of(&library, "WinGame")[1..], steps(5));
    assert_eq!(sentence(&library), "Once the actor is within 2 steps of home, stop.");
}

#[test]
fn learning_again_prefers_a_name_only_where_it_fits() {
    let mut library = learned(&rules(), &harvests());
    assert!(code_of(&library, "Tend")[1].starts_with("if crop.sunny:"));
    library.give_name(named("it is big", NamedKind::Condition, "crop.size > 7")).unwrap();
    assert!(code_of(&relearned(&library, &harvests()), "Tend")[1].starts_with("if crop.sunny:"));
    library.give_name(named("it is watered", NamedKind::Condition, "crop.wet")).unwrap();
    let again = relearned(&library, &harvests());
    assert!(code_of(&again, "Tend")[1].starts_with("if not crop.wet:"), "{}", script::text(&again));
    assert_eq!(again.names(), library.names());
}

/// Three soldiers are called up one by one, walk to a spot by the tent, and then attack.
fn musters() -> (Rules, Vec<Trace>) {
    let rules = Rules::new()
        .action("Walk(to: position)", "")
        .action("Hit(foe)", "foe.down = true")
        .goal("Win()", "all(f in foe: f.down)");
    let day = |(name, x): (&str, usize)| {
        let mut world = rules.world(&format!("camp tent @{x},0; wolf foe @30,30 !down hp=4"));
        for soldier in ["s1", "s2", "s3"] {
            world.add(&format!("{soldier} soldier @20,{x} mine"));
            world.perform(&format!("{soldier}: Walk([{}, 3])", x + 1), &["Win()"]);
        }
        for soldier in ["s1", "s2", "s3"] {
            world.order(&format!("{soldier}: Hit(wolf)"), &["Win()"]);
        }
        world.pass(1).trace(name)
    };
    let traces = [("monday", 0), ("sunday", 9)].map(day).into();
    (rules, traces)
}

#[test]
fn learning_again_prefers_a_named_place() {
    let (rules, traces) = musters();
    let mut library = learned(&rules, &traces);
    library.give_name(named("the well", NamedKind::Place, "[25, 25]")).unwrap();
    library
        .give_name(named("the rally point", NamedKind::Place, "offset(any tent, 1, 2)"))
        .unwrap();
    let text = playact::internal::wording::plain_text(&relearned(&library, &traces));
    assert!(text.contains("to the rally point") && !text.contains("to the well"), "{text}");
}

/// The nearest plant is picked each time, and it is always a sunny one, among others that are not.
fn sunny_pickings() -> (Rules, Vec<Trace>) {
    let rules = Rules::new().action("Pick(crop)", "crop.picked = true").ongoing("Harvest()");
    let day = |name: &str| {
        let mut world = rules.world(
            "ann farmer @0,0 mine; c plant @0,3 sunny !picked; a plant @0,1 sunny !picked; \
             far plant @9,9 !sunny !picked; b plant @0,2 sunny !picked",
        );
        for plant in ["a", "b", "c"] {
            world.perform(&format!("ann: Pick({plant})"), &["Harvest()"]);
        }
        world.trace(name)
    };
    let traces = ["monday", "sunday"].map(day).into();
    (rules, traces)
}

#[test]
fn learning_again_prefers_a_named_group_that_fits() {
    let (rules, traces) = sunny_pickings();
    let mut library = learned(&rules, &traces);
    assert!(!script::text(&library).contains("sunny"), "{}", script::text(&library));
    library.give_name(named("weed", NamedKind::Group, "any plant where not sunny")).unwrap();
    library
        .give_name(named("ripe one", NamedKind::Group, "any plant where sunny and not picked"))
        .unwrap();
    let text = playact::internal::wording::plain_text(&relearned(&library, &traces));
    assert!(text.contains("the nearest ripe one") && !text.contains("nearest weed"), "{text}");
}

#[test]
fn the_report_is_about_the_library_with_its_names_in_place() {
    let (rules, mut traces) = musters();
    let mut stray =
        rules.world("camp tent @4,0; wolf foe @30,30 !down hp=4; s1 soldier @20,4 mine");
    stray.perform("s1: Walk([17, 17])", &["Win()"]).order("s1: Hit(wolf)", &["Win()"]);
    traces.push(stray.pass(1).trace("friday"));
    let mut library = learned(&rules, &traces);
    library
        .give_name(named("the rally point", NamedKind::Place, "offset(any tent, 1, 2)"))
        .unwrap();
    let again = relearned(&library, &traces);
    let divergence =
        again.report.traces.iter().find(|it| it.trace == "friday").unwrap().divergence.as_ref();
    assert_eq!(divergence.unwrap().wanted.as_ref().unwrap().to_string(), "Walk([5, 2])");
    assert!(!again.findings().is_edited, "a name changes nothing that runs");
}

#[test]
fn no_guard_is_offered_that_compares_unlike_things() {
    let rules = Rules::new().action("Hit(foe)", "foe.down = true").ongoing("Guard()");
    // The gold happens to exceed a foe's hp just when that foe is hit.
    let day = |(name, hp): (&str, i32)| {
        let mut world = rules.world("ann soldier @0,0 mine");
        for (round, hp) in [hp, hp + 7, hp + 2, hp + 11].into_iter().enumerate() {
            world.add(&format!("w{round} foe @3,3 !down !near hp={hp}"));
            world.set_global("gold", hp - 1).pass(6).set_global("gold", hp + 1);
            world.set(&format!("w{round}"), "near", true);
            world.perform(&format!("ann: Hit(w{round})"), &["Guard()"]);
            world.remove(&format!("w{round}"));
        }
        world.trace(name)
    };
    let traces = [("monday", 3), ("sunday", 5)].map(day);
    let library = learned(&rules, &traces);
    let hit = library.behaviors[0].steps.iter().find(|step| step.task.name() == "Hit").unwrap();
    let guards = alternatives(&library, &traces.iter().collect::<Vec<_>>(), hit.id).unwrap().guards;
    let offered =
        guards.iter().filter(|it| it.choice != hit.guard).filter_map(|it| it.choice.as_ref());
    let offered: Vec<String> = offered.map(Expr::to_string).collect();
    assert!(!offered.is_empty());
    assert!(!offered.iter().any(|it| it.contains("gold") && it.contains("hp")), "{offered:?}");
}

#[test]
fn a_headcount_is_among_the_first_guards_offered() {
    let (rules, traces) = musters();
    let library = learned(&rules, &traces);
    let steps = library.behaviors.iter().flat_map(|behavior| &behavior.steps);
    let hit = steps.into_iter().find(|step| step.task.name() == "Hit").unwrap();
    let guards = alternatives(&library, &traces.iter().collect::<Vec<_>>(), hit.id).unwrap().guards;
    let first: Vec<String> =
        guards.iter().take(3).filter_map(|it| Some(it.choice.as_ref()?.to_string())).collect();
    assert!(
        first.iter().any(|it| it.starts_with("count(soldier") && it.ends_with(">= 3")),
        "{guards:#?}"
    );
}

#[test]
fn either_answer_closes_a_question_until_it_is_reverted() {
    for takes_other in [false, true] {
        let mut library = sample();
        let behavior = library.edited_behaviors().remove(0);
        let question = &behavior.questions[0];
        library.answer(behavior.id, question, takes_other).unwrap();
        // Another edit must not drop the one that changed nothing.
        library.revise_one(behavior.id, |it| it.name = "rush".into()).unwrap();
        let now = library.edited_behaviors().remove(0);
        let wanted = if takes_other { &question.other } else { &question.taken };
        assert_eq!(
            (&now.step(question.step).unwrap().args[0].description, now.questions.len()),
            (wanted, behavior.questions.len() - 1)
        );
        assert!(library.answer(behavior.id, question, true).is_err());
        library.revert(0);
        assert_eq!(library.edited_behaviors()[0].questions, behavior.questions);
    }
}

#[test]
fn a_moved_place_keeps_its_landmark_and_lands_where_it_was_put() {
    let rules = rules();
    let state = rules.world("ann farmer @0,0 mine; bean plant @8,6").state();
    let (context, to) = (Context::new(&rules.game, &state), Point::new(5, 7));
    for (place, expected) in [
        ("free(inward(any plant, 1, 1), 2)", "free(inward(any plant, 3, -1), 2)"),
        ("any plant", "offset(any plant, -3, 1)"),
        ("[1, 1]", "[5, 7]"),
    ] {
        let moved = places::moved(&context, &place.parse().unwrap(), to).unwrap();
        assert_eq!(
            (moved.to_string().as_str(), context.position(&context.eval(&moved))),
            (expected, Some(to))
        );
    }
    assert_eq!(places::moved(&context, &"any tree".parse().unwrap(), to), None);
}

#[test]
fn a_description_marks_its_range_its_candidates_and_its_target() {
    let rules = rules();
    let state =
        rules.world("ann farmer @0,0; bean plant @0,2; leek plant @3,0; pea plant @9,9").state();
    let context =
        Context { actor: state.entity(&"ann".into()), ..Context::new(&rules.game, &state) };
    let description: Expr = "farthest plant where steps(it, actor) < 4".parse().unwrap();
    let range = Mark::Range {
        centre: Point::new(0, 0),
        radius: 4.0,
        metric: playact::internal::game::Metric::Steps,
    };
    let [bean, leek] = [Point::new(0, 2), Point::new(3, 0)];
    assert_eq!(
        Mark::all(&context, &description),
        [Mark::Member(bean), Mark::Member(leek), range, Mark::Target(leek)]
    );
}

#[test]
fn where_no_demonstration_tells_two_readings_apart_a_moment_is_made_up() {
    let (library, traces) = (learned(&rules(), &harvests()), harvests());
    let (behavior, step) = (&library.behaviors[0], &library.behaviors[0].steps[0]);
    let [taken, other] = [
        "plant with the least y where not picked",
        "plant with the greatest size where not picked",
    ]
    .map(|it| it.parse().unwrap());
    let question = Question { step: step.id, taken, other, advice: String::new() };
    let moment = StepMoment::where_they_differ(
        &library,
        (behavior, step),
        &question,
        &traces.iter().collect::<Vec<_>>(),
    )
    .unwrap();
    assert_eq!(moment.swapped.as_ref().unwrap().1, "size");
    assert_ne!(moment.value(&library, &question.taken), moment.value(&library, &question.other));
}
