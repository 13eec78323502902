//! The RTS and the stage as environments.

use std::{collections::BTreeSet, path::Path};

use playact::internal::{
    environment::{Environment, LevelScore, RtsLevels, StageLevels, play_levels},
    game::workers::DynWorkers,
    library::Library,
    practice::{Subject, disagreement},
    project::{Threads, files},
    sandbox::stage::{self, mystery},
};

use crate::program::{assert_mentions, run};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn light_rush() -> (Library, RtsLevels) {
    let library = files::load_library(&root().join("behaviors/light-rush.library.json")).unwrap();
    let opponents = RtsLevels::usual_opponents(&library);
    (library, RtsLevels::new(RtsLevels::built_in_maps(), opponents).unwrap())
}

fn scores(environment: &dyn Environment, library: &Library, count: u64) -> Vec<LevelScore> {
    let workers = DynWorkers::new(&Threads::UNWATCHED);
    play_levels(environment, library, 0..count, &workers, &|| {}).unwrap().levels
}

#[test]
fn levels_of_the_rts_go_round_every_pairing_and_then_differ_in_their_start() {
    let (_, levels) = light_rush();
    let pairing = |level| levels.level_name(level).split_once('(').unwrap().1.to_string();
    assert_eq!((500..584).map(pairing).collect::<BTreeSet<_>>().len(), 7 * 6 * 2);
    let start = |round: u64| format!("{:?}", levels.level(round * 84).unwrap().map.world.units());
    assert_eq!(pairing(0), pairing(84));
    assert!((0..10).map(start).collect::<BTreeSet<_>>().len() > 7);
}

#[test]
fn a_library_scores_more_than_doing_nothing_in_the_rts() {
    let (library, levels) = light_rush();
    let idle = scores(&levels, &Library::empty(library.game.clone()), 10);
    let gain = LevelScore::gain(&scores(&levels, &library, 10), &idle).unwrap();
    assert!(gain.mean > 0.2, "{gain:?}");
}

#[test]
fn on_the_stage_the_score_is_meeting_the_goal() {
    let (scene, library) = (mystery::scene().unwrap(), mystery::library().unwrap());
    let goal = Some("Greet(clara)".parse().unwrap());
    let levels = StageLevels::new(&scene, &library, None, goal).unwrap();
    let mean = |library| LevelScore::mean(&scores(&levels, library, 3)).unwrap().mean;
    assert!((0.5..1.0).contains(&mean(&library)));
    assert_eq!(mean(&Library::empty(stage::game())), 0.0);

    let arguments = "rehearse assets/mystery/mystery.library.json --levels 2 \
                     --scene assets/scenes/mystery.scene.json --goal Greet(clara)";
    assert_mentions(
        &run(root(), arguments).printed_with(0),
        &["on 2 levels", "from tick 37", "Never ran:"],
    );
}

#[test]
fn readings_that_fit_the_demonstrations_part_somewhere_in_play() {
    let (library, levels) = light_rush();
    let trace = |map| {
        files::load_trace(&root().join(format!("traces/light-rush-{map}.trace.jsonl"))).unwrap()
    };
    let traces = ["canyon", "crossing", "meadow"].map(trace);
    let subject = Subject { library: &library, traces: &traces.each_ref(), pins: &[] };
    let found =
        disagreement(subject, &levels, &DynWorkers::new(&Threads::UNWATCHED)).unwrap().unwrap();
    assert!(!found.others.is_empty() && !found.others.contains(&found.own));
    assert!(found.recording.entries[found.entry].tick.state.entity(&found.actor).is_some());
}
