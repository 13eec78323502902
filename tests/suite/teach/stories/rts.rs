//! The sample demonstrations of the RTS, learned and then played on maps that they were not shown on.

use std::path::Path;

use playact::internal::{
    game::{Action, Name, State},
    library::script,
    microrts::built_in_map,
    project::files,
    sandbox::{
        rts,
        rts::{Match, MatchResult, Player, Script},
    },
    trace::{Status, Trace},
};

use crate::teach::fixture::learned_with;

fn samples(annotate: impl Fn(&Action, &State) -> Vec<String>) -> [Trace; 3] {
    ["meadow", "crossing", "canyon"].map(|map| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("traces/light-rush-{map}.trace.jsonl"));
        let mut trace = files::load_trace(&path).unwrap();
        for entry in &mut trace.entries {
            for shown in &mut entry.actions {
                shown.annotations.clear();
                for goal in annotate(&shown.action, &entry.tick.state) {
                    shown.annotate(goal.parse().unwrap(), Status::Authored);
                }
            }
        }
        trace
    })
}

/// The goals that an author would give an order, with the numbers that the order is to bring about.
fn as_an_author_would(action: &Action, state: &State) -> Vec<String> {
    let owned = |kind: &Name| {
        state
            .of_kind(Some(kind))
            .filter(|it| it.attributes.get("mine") == Some(&true.into()))
            .count()
    };
    let first = || action.args.values()[0].as_text().unwrap();
    let purpose = match action.name.as_str() {
        "Harvest" => Some(format!(
            "GatherResources({})",
            state.globals().get("gathered").unwrap().as_number().unwrap() + 10.0
        )),
        "Train" if *first() == "Worker" => {
            Some(format!("SetupResourceInfrastructure({}, 1)", owned(first()) + 1))
        }
        "Train" | "Build" => Some(format!("HaveUnits({}, {})", first(), owned(first()) + 1)),
        "Attack" => Some(format!("KillUnit({})", first())),
        _ => None,
    };
    ["WinGame()".into()].into_iter().chain(purpose).collect()
}

#[track_caller]
fn check(traces: &[Trace], suggest: bool) {
    let library = learned_with(&rts::game(), traces, suggest);
    let script = script::text(&library);
    assert!(
        script.lines().count() <= 40 && script.lines().all(|line| line.chars().count() <= 100),
        "{script}"
    );
    let player = Player::Library(library.into());
    for name in ["orchard-10", "plains-16", "ridge-16", "twin-forts-20"] {
        for side in [0, 1] {
            let map = built_in_map(name).unwrap();
            let verdict = Match::between(&map, &player, side, &Player::Script(Script::Passive), 0)
                .unwrap()
                .run();
            assert_eq!(verdict, MatchResult::Won(side), "on {name}, with this script:\n{script}");
        }
    }
}

#[test]
fn annotated_samples_beat_a_passive_opponent_from_both_sides() {
    check(&samples(as_an_author_would), false);
}

#[test]
fn one_annotated_sample_is_enough() {
    for sample in samples(as_an_author_would) {
        check(&[sample], false);
    }
}

#[test]
fn suggestions_do_as_well() {
    check(&samples(|_, _| Vec::new()), true);
}
