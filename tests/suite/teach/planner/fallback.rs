//! What a behavior does once it has stood still for longer than its patience.

use playact::internal::{
    game::{Context, Tick},
    library::{Library, Situation, script},
    messages::AgentsSession,
    planner::Status::{Failed, Running, Succeeded},
};
use serde_json::{Value as Json, json};

use super::{field, rules, written};
use crate::{
    speed::allocations,
    teach::fixture::{Run, assert_mentions},
};

/// As if it were learned, with this patience. A step with the comment `like` was shown in the field
/// as it is, one with `unlike` among weeds, and any other has no precedents. A behavior with the
/// comment `impatient` has no patience.
fn learned(text: &str, patience: f64) -> Library {
    let mut library =
        Library { behaviors: written(text).edited_behaviors(), ..Library::empty(rules().game) };
    let situation = |extra: &str| {
        let mut world = field();
        world.add(extra);
        let (game, state) = (rules().game, world.state());
        Situation::of(&Context {
            actor: state.entity(&"ann".into()),
            ..Context::new(&game, &state)
        })
    };
    for behavior in &mut library.behaviors {
        behavior.patience = (std::mem::take(&mut behavior.note) != "impatient").then_some(patience);
        for step in &mut behavior.steps {
            step.precedents = match std::mem::take(&mut step.note).as_str() {
                "like" => vec![situation("")],
                "unlike" => vec![situation("dock weed @9,9; vetch weed @8,8")],
                _ => Vec::new(),
            };
        }
    }
    library
}

/// With a patience of 3.
#[track_caller]
fn check(text: &str, ticks: usize, orders: &[&str]) {
    Run::new(&learned(text, 3.0), "Irrigate()", field()).pass(ticks).check(orders, Running);
}

fn steps(lines: &[&str]) -> String {
    format!("behavior Irrigate()\n  {}\n", lines.join("\n  "))
}

const PULL: &str = "repeat if actor.keen: Pull(first plant) # unlike";
const WATER: &str = "repeat if actor.keen, 1% of the time: Water(first plant) # like";

#[test]
fn the_most_similar_step_is_forced_and_then_the_others() {
    check(&steps(&[PULL, WATER]), 4, &[]);
    check(
        &steps(&[PULL, WATER]),
        15,
        &["4 ann: Water(bean)", "9 ann: Pull(bean)", "14 ann: Water(bean)"],
    );
}

#[test]
fn a_step_that_helped_keeps_its_place_unless_it_failed() {
    for (is_deep, second) in [(false, "Pull(bean)"), (true, "Water(bean)")] {
        let text = steps(&[
            "repeat Water(any weed where not wet)",
            "repeat if actor.keen: Pull(first plant) # like",
            "repeat if actor.keen: Water(first plant) # unlike",
        ]);
        let mut run = Run::new(&learned(&text, 3.0), "Irrigate()", field());
        run.world.set("bean", "deep", is_deep);
        run.pass(5).world.add("moss weed");
        run.pass(1).world.remove("leek");
        run.world.remove("moss");
        run.pass(5).check(
            &["4 ann: Pull(bean)", "5 ann: Water(moss)", &format!("10 ann: {second}")],
            Running,
        );
    }
}

#[test]
fn where_tests_are_dropped_last_first_and_then_all() {
    for (tests, plant) in
        [("y > 2 and y < 2", "leek"), ("ripe and y > 2", "leek"), ("ripe and y > 9", "bean")]
    {
        let rule = format!("repeat Water(nearest plant where {tests}) # like");
        check(&steps(&[&rule]), 5, &[&format!("4 ann: Water({plant})")]);
    }
}

#[test]
fn purposes_costs_and_order_still_apply() {
    for barred in [
        "repeat if actor.keen: Feast() # like",
        "repeat Water(first plant) unless actor.mine # like",
    ] {
        check(&steps(&[barred, PULL]), 5, &["4 ann: Pull(bean)"]);
    }
    check(&steps(&["Feast()", "Water(first plant) # like"]), 20, &[]);
    // It stays due until some step can be forced.
    let mut run = Run::new(
        &learned(&steps(&["repeat if actor.keen: Feast() # like"]), 3.0),
        "Irrigate()",
        field(),
    );
    run.pass(6).world.setting = playact::State::default().with_global("gold", 2);
    run.pass(1).check(&["6 ann: Feast()"], Running);
}

#[test]
fn a_learned_wait_is_cut_short_and_a_routine_that_skips_everything_is_stalled() {
    let text = "behavior Spend()\n  when actor.keen: Water(first plant) # like\n  Pull(last plant)";
    let orders = ["4 ann: Water(bean)", "5 ann: Pull(leek)"];
    Run::new(&learned(text, 3.0), "Spend()", field()).pass(7).check(&orders, Succeeded);
    check(&steps(&["if actor.keen: Water(first plant) # like"]), 5, &["4 ann: Water(bean)"]);
}

#[test]
fn a_group_that_is_too_small_goes_together() {
    let text = steps(&["repeat Pick(first plant), in groups of 3 # like"]);
    let mut run = Run::new(&learned(&text, 3.0), "Irrigate()", field());
    run.world.add("bob boy @0,0 mine");
    run.pass(8).check(
        &["4 ann: Pick(bean)", "4 bob: Pick(bean)", "7 ann: Pick(bean)", "7 bob: Pick(bean)"],
        Running,
    );
}

#[test]
fn a_subgoal_that_cannot_begin_is_forced_too() {
    for inner in ["repeat if", "when"] {
        for (call, heading, plant) in
            [("Soak(first plant)", "Soak(crop)", "crop"), ("Spend()", "Spend()", "first plant")]
        {
            let sub =
                format!("behavior {heading} # impatient\n  {inner} actor.keen: Water({plant})");
            let top = steps(&[&format!("repeat {call} # like")]);
            check(&format!("{top}{sub} # like"), 5, &["4 ann: Water(bean)"]);
            check(&format!("{top}{sub}"), 20, &[]);
        }
    }
    let endless = steps(&["repeat if actor.keen: Irrigate() # like"]);
    check(&endless, 20, &[]);
}

#[test]
fn the_give_up_after_many_idle_ticks_comes_later() {
    for note in ["", "# impatient"] {
        let tend = format!(
            "behavior Tend(crop) {note}\n  Water(crop)\n  repeat if actor.keen: Pull(crop) # like"
        );
        let text = format!("behavior Harvest()\n  Tend(first plant) # like\n{tend}");
        let mut run = Run::new(&learned(&text, 700.0), "Harvest()", field());
        run.pass(703).check(&["0 ann: Water(bean)", "702 ann: Pull(bean)"], Running);
    }
    // It still comes where nothing can be forced.
    let text = "behavior Harvest()\n  Tend(first plant)\nbehavior Tend(crop)\n  Water(crop)\n  Feast() # like";
    let mut run = Run::new(&learned(text, 3.0), "Harvest()", field());
    assert_eq!(run.pass(1600).planner.status("test"), Some(Failed));
}

#[test]
fn nothing_is_forced_while_the_authors_word_is_waited_on() {
    check(&steps(&["when actor.keen: Pull(first plant)", WATER]), 20, &[]);
    check(&steps(&["Wait(30)", WATER]), 30, &[]);
    let sub = "behavior Tend(crop)\n  when actor.keen: Pull(crop)";
    check(&(steps(&["repeat Tend(first plant) # like", WATER]) + sub), 20, &[]);

    let mut run = Run::new(&learned(&steps(&[WATER]), 3.0), "Irrigate()", field());
    run.planner.take_over(&"ann".into());
    run.pass(10).planner.hand_back(&"ann".into());
    run.pass(5).check(&["14 ann: Water(bean)"], Running);
}

#[test]
fn an_edit_to_what_a_fall_back_ignores_ends_the_forcing_of_that_step() {
    let library = learned(&steps(&[PULL]), 3.0);
    let (text, mut same) = (script::text(&library), library.clone());
    same.apply_script(&text).unwrap();
    assert_eq!(same, library);
    for (old, new, is_kept) in [
        ("actor.keen", "actor.eager", false),
        ("if actor.keen: ", "", false),
        ("first plant", "last plant", false),
        ("keen:", "keen, 50% of the time:", false),
        ("plant)", "plant), in groups of 2", false),
        (" if ", " while ", false),
        (" if ", " when ", false),
        ("plant)", "plant) by each farmer", true),
    ] {
        let mut edited = library.clone();
        edited.apply_script(&text.replace(old, new)).unwrap();
        let behavior = &edited.for_shipping().behaviors[0];
        assert_eq!(
            (behavior.steps[0].precedents.len(), behavior.patience),
            (usize::from(is_kept), Some(3.0)),
            "{new}"
        );
    }
    let (mut copied, id) = (library.clone(), library.behaviors[0].id);
    let copy = playact::internal::library::Step { id, ..library.behaviors[0].steps[0].clone() };
    copied.revise_one(id, |behavior| behavior.steps.push(copy)).unwrap();
    assert!(copied.edited_behaviors()[0].steps[1].precedents.is_empty());
}

#[test]
fn it_is_due_on_time_though_nothing_changes_and_outlasts_a_save() {
    let mut run = Run::new(&learned(&steps(&[PULL]), 100.0), "Irrigate()", field());
    let state = run.pass(5).world.state();
    let due = run.planner.due().unwrap();
    assert_eq!(due.ceil(), 101.0);
    let mut restored = run.planner.clone();
    restored.restore(&run.planner.save()).unwrap();
    for planner in [&mut run.planner, &mut restored] {
        assert_eq!(planner.tick(&Tick::new(100, state.clone())).unwrap().actions, []);
        let decision = planner.tick(&Tick::new(due, state.clone())).unwrap();
        assert_eq!((decision.actions.len(), decision.fallback.len()), (1, 1));
        let forced = planner.explain(&"ann".into(), &state).chain[0].forced.clone().unwrap();
        assert_mentions(&forced.to_string(), &["forced as a fall-back", "a time of 100"]);
    }
}

#[test]
fn the_protocol_and_why_tell_of_it() {
    let text = steps(&[
        "repeat Water(the plant where ripe) # like",
        "repeat Pick(any plant) by each boy, in groups of 2",
    ]);
    let mut session = AgentsSession::new(&learned(&text, 3.0).into(), 0);
    let mut ask = |request: Json| {
        serde_json::from_str::<Json>(&session.answer(&request.to_string()).unwrap()).unwrap()
    };
    ask(json!({"start": {"goal": "Irrigate()", "actors": [7, 9]}}));
    let entities =
        json!([{"id": 7, "kind": "farmer"}, {"id": 8, "kind": "plant"}, {"id": 9, "kind": "boy"}]);
    assert_eq!(ask(json!({"time": 0, "state": {"entities": entities}})).get("fallback"), None);
    let forced =
        json!([{"actor": 7, "goal": "Irrigate()", "step": "repeat Water(the plant where ripe)"}]);
    assert_eq!(ask(json!({"time": 4, "state": {"entities": entities}}))["fallback"], forced);
    let why = ask(json!({"why": {"actor": 7}})).to_string();
    assert_mentions(&why, &["forced as a fall-back", "so it took any plant"]);
    assert_mentions(
        &ask(json!({"why": {"actor": 9}})).to_string(),
        &["it waits for a group of 2, and 1 is ready"],
    );
}

#[test]
fn ticks_before_a_fall_back_and_after_one_that_finds_nothing_allocate_nothing() {
    let kept = "behavior Irrigate()\n  Tend(first plant)\nbehavior Tend(crop)\n  Wait(0)\n  Feast() # like".to_string();
    let barred = steps(&["repeat if actor.keen: Feast() # like"]);
    for (text, patience) in [(&steps(&[PULL]), 1000.0), (&kept, 1000.0), (&barred, 1.0)] {
        let mut run = Run::new(&learned(text, patience), "Irrigate()", field());
        let ticks: Vec<Tick> = (5..100).map(|time| Tick::new(time, run.world.state())).collect();
        let planner = &mut run.pass(5).planner;
        let count = allocations::during(|| ticks.iter().for_each(|tick| drop(planner.tick(tick))));
        assert_eq!(count, 0, "{text}");
    }
}

/// A planner that is restored before each tick never skips one.
#[test]
fn passing_over_quiet_ticks_changes_no_fall_back() {
    let top = steps(&[
        "repeat Pick(random plant where ripe), in groups of 2 # unlike",
        "repeat if actor.keen: Feast() # like",
        "repeat Soak(any plant where ripe) # like",
    ]);
    let library = learned(
        &format!("{top}behavior Soak(crop)\n  Wait(1 to 4)\n  when actor.keen: Pull(crop) # like"),
        6.0,
    );
    let mut runs = [0; 2].map(|_| Run::new(&library, "Irrigate()", field()));
    for time in 0..300 {
        let saved = runs[1].planner.save();
        runs[1].planner.restore(&saved).unwrap();
        for run in &mut runs {
            run.world.set("bean", "ripe", time % 50 > 30);
            run.world.set("ann", "keen", time % 70 > 60);
            run.pass(1);
        }
    }
    assert!(runs[0].log.len() > 5);
    assert_eq!(runs[0].log, runs[1].log);
}
