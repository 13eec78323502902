//! Whole games: the scripts, libraries as players, and what a recording holds.

use std::sync::Arc;

use playact::internal::{
    game::{Context, Expr, Game, State, Value},
    library::Library,
    microrts::{BUILT_IN_MAPS, built_in_map, built_in_maps},
    planner::Status,
    sandbox::{
        built_in_game, rts,
        rts::{
            AGENT, Entrant, Finish, Map, Match, MatchResult, Player, Rehearsal, Script, demonstrate,
        },
    },
    trace::Trace,
};

use super::fixtures::{library, rule, swarm, world};
use crate::written::library_from_script;

fn script(script: Script) -> Entrant {
    Entrant { name: script.name().into(), player: Player::Script(script) }
}

fn results(player: &Player, opponent: Script) -> Vec<Finish> {
    let rehearsal =
        Rehearsal { maps: built_in_maps(), opponents: vec![script(opponent)], seeds: 0..1 };
    rehearsal.run(player, || true).unwrap().iter().map(|game| game.result).collect()
}

fn holds(condition: &Expr, state: &State) -> bool {
    Context::new(&rts::game(), state).holds(condition)
}

#[test]
fn the_game_file_and_every_map_read() {
    let game = Game::from_json(rts::GAME_FILE).unwrap();
    assert_eq!(game.root_goal().unwrap().to_string(), "WinGame()");
    assert_eq!((built_in_game("rts"), built_in_game("chess")), (Some(game), None));
    assert_eq!(built_in_maps().len(), BUILT_IN_MAPS.len());
}

#[test]
fn every_rush_beats_a_passive_player_everywhere_and_a_turtle_stays_at_home() {
    for rush in [Script::WorkerRush, Script::LightRush, Script::HeavyRush, Script::RangedRush] {
        assert_eq!(results(&Player::Script(rush), Script::Passive), [Finish::Win; 14], "{rush:?}");
    }
    // On the two smallest maps the enemy's base is within a turtle's ground.
    assert_eq!(results(&Player::Script(Script::Turtle), Script::Passive)[4..], [Finish::Draw; 10]);
}

#[test]
fn the_random_script_follows_its_seed() {
    let map = built_in_map("meadow-8").unwrap();
    let play =
        |seed| demonstrate(Script::Random, &map, &script(Script::Random), 0, seed).unwrap().0;
    assert!(play(1) == play(1) && play(1) != play(2));
}

#[test]
fn a_recording_fits_the_game_reads_back_and_ends_with_the_goal_met() {
    let (game, map) = (rts::game(), built_in_map("crossing-12").unwrap());
    let (trace, verdict) =
        demonstrate(Script::LightRush, &map, &script(Script::RangedRush), 1, 0).unwrap();
    assert_eq!((verdict, trace.problems(&game)), (MatchResult::Won(1), Vec::new()));
    assert_eq!(
        Trace::from_jsonl(&trace.name, &trace.to_jsonl()).unwrap().to_jsonl(),
        trace.to_jsonl()
    );
    let won: Vec<bool> = trace
        .entries
        .iter()
        .map(|it| holds(game.goals[0].success.as_ref().unwrap(), &it.tick.state))
        .collect();
    assert_eq!(won.iter().position(|won| *won), Some(won.len() - 1));
    assert!(
        trace.entries.iter().any(|entry| entry.actions.is_empty() && entry.tick.ended.is_empty())
    );
    let news = |pair: &[playact::internal::trace::Entry]| {
        pair[0].tick.state != pair[1].tick.state
            || !pair[1].actions.is_empty()
            || !pair[1].tick.ended.is_empty()
    };
    assert!(trace.entries.windows(2).all(news));
}

#[test]
fn each_side_sees_the_world_as_its_own() {
    let map = Map { name: "test".into(), world: world(&["$B#.w", "#W..b"], 7) };
    let game = Match::new(&map, [&Player::Human; 2], 0).unwrap();
    let attribute =
        |side, id, name| game.state(side).find(id).unwrap().attributes.get(name).cloned();
    assert_eq!(
        [0, 1].map(|side| attribute(side, "3", "mine")),
        [false, true].map(|it| Some(it.into()))
    );
    assert_eq!(
        [0, 1].map(|side| attribute(side, "1", "distance_to_base")),
        [1, 5].map(|it| Some(it.into()))
    );
    assert_eq!(
        ["2", "5"].map(|id| attribute(0, id, "shut_in")),
        [true, false].map(|it| Some(it.into()))
    );
    assert_eq!(["2", "4"].map(|id| attribute(0, id, "carrying")), [None, Some(Value::from(0))]);
    assert_eq!(game.state(0).terrain().blocked.len(), 2);
    let defended = rts::game().goal(&"DefendBase".into()).unwrap().success.clone().unwrap();
    assert!(!holds(&defended, &game.state(0)));
}

#[test]
fn a_library_plays_and_an_empty_one_does_nothing() {
    let player = Player::Library(Arc::new(library(vec![swarm()])));
    assert_eq!(results(&player, Script::Passive), [Finish::Win; 14]);
    assert_eq!(
        results(&Player::Library(Arc::new(Library::empty(rts::game()))), Script::Passive),
        [Finish::Draw; 14]
    );
    let mut game = Match::between(&built_in_maps()[0], &player, 1, &Player::Human, 0).unwrap();
    game.run();
    assert_eq!(game.seat(1).planner().unwrap().status(AGENT), Some(Status::Succeeded));
}

#[test]
fn a_pause_ends_though_nothing_else_happens() {
    let text = "script 1 for rts\nbehavior WinGame()\n  Attack(the Worker where enemy)\n  \
                Wait(41)\n  Attack(the Base where enemy)\n";
    let player = Player::Library(Arc::new(library_from_script(text, &rts::game()).unwrap()));
    assert_eq!(results(&player, Script::Passive)[..2], [Finish::Win; 2]);
}

#[test]
fn an_order_of_a_library_that_is_not_legal_fails() {
    let player = Player::Library(Arc::new(library(vec![vec![rule(
        "Worker",
        "Build",
        &["\"Barracks\"", "offset(actor, -50, 0)"],
    )]])));
    let mut game =
        Match::between(&built_in_maps()[0], &player, 0, &Player::Human, 0).unwrap().with_limit(5);
    game.record(0);
    game.run();
    assert!(!game.take_entries(0)[1].tick.ended[0].ok);
}

#[test]
fn a_library_for_another_game_is_refused() {
    let foreign = Library::empty(Game { name: "courier".into(), ..Game::default() });
    let error = Player::Library(Arc::new(foreign)).check().unwrap_err();
    assert_eq!(error.to_string(), "this library plays courier, and the game here is rts");
}

#[test]
fn a_rehearsal_can_be_cancelled() {
    let rehearsal =
        Rehearsal { maps: built_in_maps(), opponents: vec![script(Script::Passive)], seeds: 0..1 };
    assert_eq!(rehearsal.run(&Player::Human, || false).unwrap_err().cause(), "it was cancelled");
}
