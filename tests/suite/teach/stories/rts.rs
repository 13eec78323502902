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

use crate::{teach::fixture::learned_with, written::library_from_script};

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

/// Its soldiers attack while an enemy is near, or they are near home.
const DEFENDER: &str = r#"script 2 for rts
behavior WinGame()
  repeat if count(Worker where mine) + underway("Train", "Worker") < 1: Train("Worker") by each Base
  interrupt if count(Barracks where mine) + underway("Build", "Barracks") < 1:
      Build("Barracks", free(offset(actor, 0, -1), 2)) by each Worker
  repeat Harvest(nearest Resource) by each Worker
  repeat Train("Light") by each Barracks
  repeat if steps(actor, chosen) < globals.height * 0.5
      or actor.distance_to_base < globals.height * 0.5:
      Attack(nearest entity where enemy) by each Light, retargeting, yielding
  repeat if doing(actor): Stop() by each Light
"#;

fn defending((map, opponent, side): (&str, Script, usize)) -> Trace {
    let defender = Player::Library(library_from_script(DEFENDER, &rts::game()).unwrap().into());
    let (level, opponent) = (built_in_map(map).unwrap(), Player::Script(opponent));
    let mut game = Match::between(&level, &defender, side, &opponent, 0).unwrap().with_limit(1500);
    game.record(side);
    game.run();
    Trace { entries: game.take_entries(side), ..Trace::new(map, rts::NAME) }
}

#[test]
fn a_defender_that_held_back_only_twice_is_learned_as_one() {
    let games = [
        ("meadow-8", Script::RangedRush, 0),
        ("orchard-10", Script::LightRush, 1),
        ("canyon-24", Script::HeavyRush, 1),
    ];
    let library = learned_with(&rts::game(), &games.map(defending), true);
    let (script, player) = (script::text(&library), Player::Library(library.into()));
    let (map, passive) = (built_in_map("plains-16").unwrap(), Player::Script(Script::Passive));
    let result = Match::between(&map, &player, 0, &passive, 0).unwrap().with_limit(1500).run();
    assert_eq!(result, MatchResult::Draw, "{script}");
}

#[test]
fn suggestions_do_as_well() {
    check(&samples(|_, _| Vec::new()), true);
}
