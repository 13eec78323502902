//! The files and the socket of microRTS.

use std::{
    io::{Cursor, Write},
    sync::{Arc, LazyLock},
};

use playact::internal::{
    game::Error,
    library::Library,
    microrts,
    microrts::{Level, Replay, read_map, read_unit_table},
    sandbox::rts::{Map, Match, Player, Script, UnitTable, World},
    trace::Trace,
};

use super::{Parser, of_text, reads_back, shipped};
use crate::rts::fixtures::{library, scripted_replay, state_xml, swarm, table_xml, world};

pub const PARSERS: &[Parser] = &[
    of_text!(
        map,
        [
            shipped!("assets/maps/meadow-8.xml").into(),
            state_xml(&small()).replace("00100000", "A2BA5")
        ]
    ),
    of_text!(unit_table, [table_xml(&UnitTable::standard()), TABLE.into()]),
    Parser { name: "replay", seeds: || vec![short_replay().into()], read: replay },
    Parser { name: "json_replay", seeds: || vec![json_replay().into()], read: replay },
    Parser { name: "zip", seeds: || vec![zipped(short_replay().as_bytes())], read: replay },
    of_text!(
        socket,
        [xml_session(), format!("budget 100 0\nutt\n{TABLE}\ngetAction 0\n{STATE}\ngameOver 1\n")]
    ),
];

const TABLE: &str = r#"{"moveConflictResolutionStrategy": 3, "unitTypes": [{"name": "Worker", "cost": 2, "hp": 3, "minDamage": 1, "maxDamage": 2, "attackRange": 1, "produceTime": 9, "moveTime": 4, "attackTime": 3, "harvestTime": 5, "canMove": true, "canAttack": true, "produces": ["Worker"]}]}"#;
const STATE: &str = r#"{"time": 3, "pgs": {"width": 3, "height": 1, "terrain": "000", "players": [{"ID": 0, "resources": 5}], "units": [{"type": "Worker", "ID": 1, "player": 0, "x": 0, "y": 0, "resources": 0, "hitpoints": 1}, {"type": "Worker", "ID": 2, "player": 1, "x": 2, "y": 0, "resources": 0, "hitpoints": 1}]}, "actions": [{"ID": 2, "time": 1, "action": {"type": 1, "parameter": 3}}]}"#;

fn small() -> World {
    world(&["$W#b", "B..w"], 1)
}

fn short_replay() -> String {
    let (xml, _) = scripted_replay(small(), [Script::WorkerRush; 2]);
    xml.split_inclusive("</rts.TraceEntry>\n").take(5).collect::<String>()
        + "</entries></rts.Trace>"
}

fn json_replay() -> String {
    format!(
        "{{\"utt\": {TABLE}, \"entries\": [{}]}}",
        STATE.replace("\"ID\": 2, \"time\": 1", "\"unitID\": 2")
    )
}

pub fn zipped(contents: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("replay.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(contents).unwrap();
    archive.finish().unwrap().into_inner()
}

fn xml_session() -> String {
    let state =
        |time| format!("<rts.GameState time=\"{time}\">{}</rts.GameState>", state_xml(&small()));
    let lines = [
        "utt",
        &table_xml(&UnitTable::standard()),
        "getAction 0",
        &state(0),
        "getAction 0",
        &state(9),
    ];
    lines.map(|line| line.replace('\n', "") + "\n").concat()
}

fn play(world: World) -> Result<(), Error> {
    let (map, player) = (Map { name: "map".into(), world }, Player::Script(Script::LightRush));
    Match::new(&map, [&player, &Player::Script(Script::Random)], 0)?.with_limit(60).run();
    Ok(())
}

fn map(text: &str) -> Result<(), Error> {
    let world = read_map("map", text)?.world;
    reads_back(&Level::of(&world), Level::to_xml, |text| {
        read_map("map", text).map(|map| Level::of(&map.world))
    });
    microrts::flaws(&world);
    play(world)
}

fn unit_table(text: &str) -> Result<(), Error> {
    let (table, small) = (read_unit_table(text)?, small());
    let units =
        small.units().iter().filter(|unit| unit.kind.0 < table.types.len()).copied().collect();
    play(World::new(small.ground().clone(), table.into(), 0, [5; 2], units)?)
}

fn replay(bytes: &[u8]) -> Result<(), Error> {
    let replay = Replay::from_bytes(bytes.to_vec())?;
    let _ = microrts::verify(&replay);
    let trace = microrts::import(&replay, 0, "replay")?.trace;
    reads_back(&trace, Trace::to_jsonl, |text| Trace::from_jsonl("replay", text));
    Ok(())
}

fn socket(text: &str) -> Result<(), Error> {
    static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| library(vec![swarm()]).into());
    microrts::serve_connection(&LIBRARY, 0, text.as_bytes(), Vec::new())
}
