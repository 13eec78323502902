//! Sessions of microRTS's socket protocol, with our engine in the game's place.

use std::{
    io::{BufRead, BufReader, Write, pipe},
    net::TcpListener,
    sync::Arc,
    thread,
};

use playact::internal::{
    game::{Error, limits},
    library::Step,
    microrts::{built_in_map, serve_connection},
    sandbox::rts::{Cell, Direction, Engine, Match, Player, Primitive, UnitTable, World},
};
use serde_json::{Value, json};

use super::fixtures::{
    action_xml, kind, library, scouting_swarm, state_xml, swarm, table_xml, terrain, world,
};
use crate::program::{Folder, assert_mentions};

fn session(requests: &str) -> (Vec<String>, Result<(), Error>) {
    let mut answers = Vec::new();
    let result =
        serve_connection(&Arc::new(library(vec![swarm()])), 0, requests.as_bytes(), &mut answers);
    (answers.lines().skip(1).map(Result::unwrap).collect(), result)
}

fn game_xml(world: &World) -> String {
    let pending = world.units().iter().filter_map(|unit| Some((unit.id, unit.pending?)));
    let actions = pending.map(|(id, it)| {
        format!(
            "<unitAction ID=\"{id}\" time=\"{}\">{}</unitAction>",
            it.start,
            action_xml(it.primitive, world.table())
        )
    });
    let (time, state, actions) = (world.time(), state_xml(world), actions.collect::<String>());
    format!("<rts.GameState time=\"{time}\">{state}<actions>{actions}</actions></rts.GameState>")
        .replace('\n', "")
}

/// A state with nothing under way; a lean one lacks the size and the terrain.
fn game_json(world: &World, lean: bool) -> String {
    let units = world.units().iter().map(|unit| {
        json!({"type": world.type_of(unit).name, "ID": unit.id, "player": unit.owner.map_or(-1, |side| side as i32),
            "x": unit.cell.x, "y": unit.cell.y, "resources": unit.resources, "hitpoints": unit.hp})
    });
    let players = [0, 1].map(|side| json!({"ID": side, "resources": world.stock(side)}));
    let mut state = json!({"players": players, "units": units.collect::<Value>()});
    if !lean {
        (state["width"], state["height"]) =
            (world.ground().width().into(), world.ground().height().into());
        state["terrain"] = terrain(world).into();
    }
    json!({"time": world.time(), "pgs": state, "actions": []}).to_string()
}

#[test]
fn json_is_answered_in_json_with_lean_states_and_several_games() {
    let world = world(&["W.B", "#.b"], 0);
    let (full, lean) = (game_json(&world, false), game_json(&world, true));
    let (answers, result) = session(&format!(
        "budget  100 0\npreGameAnalysis 0 \"x\"\n{full}\ngetAction 0\n{lean}\ngameOver -1\r\n\ngetAction   0\n{lean}\n"
    ));
    let actions = r#"[{"unitID":1,"unitAction":{"type":1,"parameter":1}},{"unitID":2,"unitAction":{"type":0,"parameter":5}}]"#;
    assert_eq!(
        (answers, result),
        (["ack", "ack", actions, "ack", actions].map(String::from).to_vec(), Ok(()))
    );
}

#[test]
fn xml_is_answered_in_xml_by_the_session_s_own_table_and_never_for_a_busy_unit() {
    let mut world = world(&["W..", "#Bb", "#.#"], 3);
    world.set_under_way(1, Primitive::Move(Direction::Right), 0);
    let priced = |cost| {
        let mut table = UnitTable::standard();
        table.types[kind("Worker").0].cost = cost;
        session(&format!(
            "utt\n{}\ngetAction 0\n{}\n",
            table_xml(&table).replace('\n', ""),
            game_xml(&world)
        ))
        .0
        .remove(1)
    };
    let answer = |fields| {
        format!(
            "<PlayerAction><action unitID=\"2\"><UnitAction {fields}></UnitAction></action></PlayerAction>"
        )
    };
    assert_eq!(priced(3), answer("type=\"4\" parameter=\"2\" unitType=\"Worker\""));
    assert_eq!(priced(4), answer("type=\"0\" parameter=\"5\""));
}

#[test]
fn bad_input_ends_the_session_with_the_line_and_the_cause() {
    let lean = game_json(&world(&["Wb"], 0), true);
    let faults = [
        ("budget 1 1\ndance\n".into(), "line 2 from the game: \"dance\" is not a request"),
        ("getAction 2\n".into(), "getAction needs a player, 0 or 1"),
        ("utt\n".into(), "the connection closed after utt"),
        ("getAction 0\n{\"time\": \n".into(), "cut short"),
        (format!("getAction 0\n{lean}\n"), "the state has no terrain"),
        ("x".repeat(limits::LINE.max + 1), "over the limit of 16 MiB"),
    ];
    for (requests, message) in faults {
        let error = session(&requests).1.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_agent_connects_to_a_game_that_listens() {
    let folder = Folder::new();
    folder.write("bot.library.json", library(vec![swarm()]).to_json());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let line =
        format!("serve bot.library.json --microrts --connect {}", listener.local_addr().unwrap());
    let game = thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        writeln!(stream, "getAction 0\n{}", game_json(&world(&["W.b"], 0), false)).unwrap();
        BufReader::new(stream).lines().take(2).map(Result::unwrap).collect::<Vec<_>>()
    });
    folder.run(&line).printed_with(0);
    let step = r#"[{"unitID":1,"unitAction":{"type":1,"parameter":1}}]"#;
    assert_eq!(game.join().unwrap(), ["Playact", step]);

    let said = folder.run("serve bot.library.json --microrts --connect 9898").printed_with(2);
    assert_mentions(&said, &["cannot connect to 9898", "HOST:PORT"]);
}

fn read_actions(answer: &str) -> Vec<(u64, Primitive)> {
    let read = |action: &str| {
        let text = |name: &str| {
            action.split_once(&format!("{name}=\"")).unwrap().1.split('"').next().unwrap()
        };
        let number = |name| text(name).parse::<i32>().unwrap();
        let way = || Direction::ALL[number("parameter") as usize];
        let primitive = match number(" type") {
            0 => Primitive::Wait(number("parameter")),
            1 => Primitive::Move(way()),
            4 => Primitive::Produce(way(), kind(text("unitType"))),
            _ => Primitive::Attack(Cell::new(number(" x"), number(" y"))),
        };
        (number("unitID") as u64, primitive)
    };
    answer.split("<action ").skip(1).map(read).collect()
}

#[test]
fn a_game_over_the_socket_goes_as_it_does_in_the_sandbox() {
    check_against_the_sandbox(swarm(), false);
}

#[test]
fn fog_needs_no_announcement() {
    check_against_the_sandbox(scouting_swarm(), true);
}

/// The world without the units that a side does not see.
fn in_sight(world: &World, side: usize) -> World {
    let sees = world.sight_of(side);
    let units: Vec<_> = world.units().iter().filter(|unit| sees(unit.cell)).copied().collect();
    let (ground, table) = (world.ground().clone(), world.table().clone());
    let stock = [0, 1].map(|side| world.stock(side));
    let mut seen = World::new(ground, table, world.time(), stock, units.clone()).unwrap();
    for (id, pending) in units.iter().filter_map(|unit| Some((unit.id, unit.pending?))) {
        seen.set_under_way(id, pending.primitive, pending.start);
    }
    seen
}

#[track_caller]
fn check_against_the_sandbox(rules: Vec<Step>, fog: bool) {
    let library = Arc::new(library(vec![rules]));
    let map = built_in_map("crossing-12").unwrap().with_fog(fog);
    let mut direct =
        Match::between(&map, &Player::Library(library.clone()), 1, &Player::Human, 0).unwrap();
    direct.run();

    let ((requests, mut game), (answers, agent)) = (pipe().unwrap(), pipe().unwrap());
    let server =
        thread::spawn(move || serve_connection(&library, 0, BufReader::new(requests), agent));
    let mut answers = BufReader::new(answers).lines().skip(1);
    let mut engine = Engine::new(map.world, 0);
    while !engine.is_over() && engine.world().time() < 2000 {
        if engine.world().units_of(1).any(|unit| unit.pending.is_none()) {
            let shown = match fog {
                true => game_xml(&in_sight(engine.world(), 1))
                    .replace("rts.GameState", "rts.PartiallyObservableGameState"),
                false => game_xml(engine.world()),
            };
            writeln!(game, "getAction 1\n{shown}").unwrap();
            for (id, action) in read_actions(&answers.next().unwrap().unwrap()) {
                engine.issue(id, action);
            }
        }
        engine.advance();
    }
    drop(game);
    assert_eq!(server.join().unwrap(), Ok(()));
    assert_eq!((engine.winner(), engine.world().time()), (Some(1), direct.world().time()));
}
