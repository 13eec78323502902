//! Fog of war in the sandbox and in imported replays.

use std::sync::Arc;

use playact::internal::{
    game::{State, Value},
    microrts::{Replay, import_under_fog},
    sandbox::rts::{Cell, Direction, Map, Match, MatchResult, Order, Player, Primitive, Script},
};

use super::fixtures::{
    library, orders_of, replay_xml, scouting_swarm, scripted_replay, swarm, world,
};
use crate::program::{Folder, assert_mentions};

fn map(rows: &[&str], stock: i32) -> Map {
    Map { name: "test".into(), world: world(rows, stock) }.with_fog(true)
}

/// Each entity as `id@x`, in brackets if it is only remembered.
fn known(state: &State) -> String {
    let entities = state.entities().iter().map(|entity| {
        let text = format!("{}@{}", entity.id, entity.position.unwrap().x);
        let is_remembered = entity.attributes.get("remembered") == Some(&Value::Bool(true));
        if is_remembered { format!("({text})") } else { text }
    });
    entities.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_side_remembers_a_unit_where_it_was_until_it_sees_that_place_again() {
    let mut game = Match::new(&map(&["..L....w...."], 0), [&Player::Human; 2], 0).unwrap();
    assert_eq!(known(&game.state(0)), "1@2");
    assert!(game.order(0, 1, Order::Attack(2)).is_err());
    let mut walk = |side: usize, x| {
        game.order(side, side as u64 + 1, Order::Move(Cell::new(x, 0))).unwrap();
        for _ in 0..60 {
            game.step();
        }
        known(&game.state(0))
    };
    assert_eq!(walk(0, 5), "1@5 2@7");
    assert_eq!(walk(0, 4), "1@4 (2@7)");
    assert_eq!(walk(1, 11), "1@4 (2@7)");
    assert_eq!(walk(0, 5), "1@5");
}

#[test]
fn a_game_without_fog_has_none_of_its_attributes() {
    let game = Match::new(&map(&["L....w"], 0).with_fog(false), [&Player::Human; 2], 0).unwrap();
    let text = serde_json::to_string(&game.state(0)).unwrap();
    assert_eq!(known(&game.state(0)), "1@0 2@5");
    assert!(!["remembered", "nearest_", "survives"].iter().any(|word| text.contains(word)));
}

#[test]
fn only_a_player_that_looks_finds_a_hidden_enemy() {
    let map = map(&["BW....#.....", "......#.###.", "........#b.."], 3);
    let play = |player| Match::new(&map, [&player, &Player::Human], 0).unwrap().run();
    let with = |rules| Player::Library(Arc::new(library(vec![rules])));
    assert_eq!(play(Player::Script(Script::WorkerRush)), MatchResult::Won(0));
    assert_eq!(play(with(scouting_swarm())), MatchResult::Won(0));
    assert_eq!(play(with(swarm())), MatchResult::Draw);
}

#[test]
fn a_library_whose_game_knows_no_fog_does_not_take_an_empty_view_for_a_win() {
    let mut old = library(vec![scouting_swarm()]);
    let success = "not any(u in entity: u.enemy) and any(u in entity: u.mine)";
    old.game.goals[0].success = Some(success.parse().unwrap());
    let players = [&Player::Library(Arc::new(old)), &Player::Human];
    assert_eq!(
        Match::new(&map(&["W........b"], 0), players, 0).unwrap().run(),
        MatchResult::Won(0)
    );
}

#[test]
fn an_import_has_only_what_was_seen_and_a_walk_into_the_dark_is_a_look() {
    let xml = replay_xml(world(&["L......b"], 0), 60, |world, actions| {
        let light = world.unit(1).unwrap();
        let next = match light.cell.x {
            6 => Primitive::Attack(Cell::new(7, 0)),
            _ => Primitive::Move(Direction::Right),
        };
        actions.extend(light.pending.is_none().then_some((1, next)));
    });
    let trace =
        import_under_fog(&Replay::from_bytes(xml.into()).unwrap(), 0, "test").unwrap().trace;
    let looks = (0..5).map(|x| format!("{} 1 Move([{}, 0])", 8 * x, x + 3));
    let orders: Vec<String> = looks.chain(["40 1 Attack(2)".into()]).collect();
    assert_eq!(orders_of(&trace.entries), orders);
    let states: Vec<String> = trace.entries[3..7].iter().map(|it| known(&it.tick.state)).collect();
    assert_eq!(states, ["1@3", "1@4", "1@5 2@7", "1@6 2@7"]);
}

#[test]
fn import_refuses_fog_where_it_has_no_meaning() {
    let folder = Folder::new();
    let (xml, _) = scripted_replay(world(&["W.b"], 0), [Script::WorkerRush, Script::Passive]);
    folder.write("blind.xml", xml.replace("sightRadius", "other"));
    folder.write("table.csv", "time,actor,action\n0,a,Go\n");
    let said = folder.run("import blind.xml --player 0 --fog -o a.trace.jsonl").printed_with(2);
    assert_mentions(&said, &["blind.xml", "the unit table", "sightRadius"]);
    let said = folder.run("import table.csv --fog -o a.trace.jsonl").printed_with(2);
    assert_mentions(&said, &["table.csv", "--fog is for replays"]);
}

#[test]
fn looking_is_learned_from_games_under_fog_and_wins_on_another_map() {
    let folder = Folder::new();
    for (map, side) in [("orchard-10", 0), ("crossing-12", 1)] {
        let line =
            format!("demonstrate light-rush --fog --map {map} --side {side} -o {map}.trace.jsonl");
        assert_mentions(&folder.run(&line).printed_with(0), &["won game"]);
    }
    folder.run("learn . --suggest -o bot.library.json").printed_with(0);
    let script = folder.run("show bot.library.json").printed_with(0);
    assert_mentions(&script, &["Move(actor.nearest_unexplored)"]);
    let line = "rehearse bot.library.json --fog --maps plains-16 --opponents passive --json";
    assert_eq!(folder.run(line).printed_with(0).matches("\"win\"").count(), 2);
}
