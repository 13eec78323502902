//! Reading microRTS's maps, unit tables and replays, and verifying replays.

use std::io::{Cursor, Write};

use playact::internal::{
    microrts::{Replay, Verification, built_in_map, import, read_map, read_unit_table, verify},
    sandbox::rts::{ClashRule, Direction, Primitive, Script, UnitKind, UnitTable},
};
use proptest::prelude::*;

use super::fixtures::{
    kind, replay_xml, scripted_replay, state_xml, table_xml, terrain, world, world_with,
};

fn small_replay() -> String {
    scripted_replay(world(&["$W.w", ".B.b"], 2), [Script::WorkerRush; 2]).0
}

fn verified(xml: &str) -> Verification {
    verify(&Replay::from_bytes(xml.into()).unwrap()).unwrap()
}

fn zipped(files: &[&str]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (number, text) in files.iter().enumerate() {
        zip.start_file(number.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn terrain_reads_as_digits_or_as_runs() {
    let map = state_xml(&world(&["W.#", "##b"], 0));
    let read = |runs| terrain(&read_map("test", &map.replace("001110", runs)).unwrap().world);
    assert_eq!(["001110", "A2B3A", "A2B3", "AAB2\n BA"].map(read), ["001110"; 4]);
    assert_eq!(read("A5"), "000001");
}

#[test]
fn a_bad_map_is_refused_with_the_place_and_the_cause() {
    let map = state_xml(&world(&["W.#", "##b"], 0));
    let faults = [
        (
            "width=\"3\"",
            "width=\"2000000000\"",
            "line 1: the map is over the limit of 1,024 cells a side",
        ),
        ("001110", "0011", "line 2: the terrain has 4 cells, and 3 by 2 is 6"),
        (
            "001110",
            "A99999999999999999999999",
            "line 2: the terrain has more than the map's 6 cells",
        ),
        ("001110", "00x110", "line 2: the terrain holds 'x'"),
        ("x=\"2\"", "x=\"3\"", "line 7, unit 2: (3, 1) is off the map, which is 3 by 2"),
        ("x=\"2\" y=\"1\"", "x=\"0\" y=\"0\"", "line 7, unit 2: unit 1 stands on (0, 0) too"),
        ("ID=\"2\"", "ID=\"1\"", "line 7, unit 1: two units have this id"),
        (
            "\"Worker\"",
            "\"worker\"",
            "line 8: there is no unit type called worker; did you mean Worker?",
        ),
        ("player=\"1\"", "player=\"2\"", "line 9: player is \"2\""),
        (" hitpoints=\"1\"", "", "line 8: <rts.units.Unit> lacks its hitpoints"),
        ("</rts.PhysicalGameState>", "", "line 12: the text stops inside <rts.PhysicalGameState>"),
        ("rts.PhysicalGameState", "html", "line 1: this is not a microRTS map"),
        ("<units>", &"<a>".repeat(99), "line 7: the XML is over the limit of 32 levels"),
        (&map, " ", "it is empty"),
    ];
    for (sound, faulty, message) in faults {
        let error = read_map("test", &map.replace(sound, faulty)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_unit_table_reads_from_xml_and_from_json() {
    assert_eq!(read_unit_table(&table_xml(&UnitTable::standard())).unwrap(), UnitTable::standard());
    let json = r#"{"moveConflictResolutionStrategy": 3, "unitTypes": [{"name": "Ant", "cost": 2, "hp": 3, "minDamage": 1,
        "maxDamage": 2, "attackRange": 1, "produceTime": 9, "moveTime": 4, "attackTime": 3, "harvestTime": 5,
        "canMove": true, "produces": ["Ant"]}]}"#;
    let table = read_unit_table(json).unwrap();
    let ant = &table[UnitKind(0)];
    assert_eq!(
        (table.clash_rule, ant.move_time, ant.moves, ant.attacks),
        (ClashRule::Alternating, 4, true, false)
    );
    assert_eq!(ant.makes, [UnitKind(0)]);
    assert!(
        read_unit_table(&json.replace("[\"Ant\"]", "[\"Bee\"]"))
            .unwrap_err()
            .cause()
            .contains("no unit type called Bee")
    );
}

#[test]
fn replays_verify_plain_and_zipped() {
    let (xml, _) = scripted_replay(
        built_in_map("orchard-10").unwrap().world,
        [Script::Random, Script::RangedRush],
    );
    assert!(matches!(verified(&xml), Verification::Agrees { entries: 50.., .. }));
    assert_eq!(verify(&Replay::from_bytes(zipped(&[&xml])).unwrap()).unwrap(), verified(&xml));
}

#[test]
fn new_units_are_matched_by_cell_whatever_their_ids() {
    let xml = small_replay();
    assert!(xml.contains("unitID=\"6\""));
    assert!(matches!(
        verified(&xml.replace("ID=\"6\"", "ID=\"9000\"")),
        Verification::Agrees { .. }
    ));
}

#[test]
fn one_altered_value_is_found() {
    let xml = replay_xml(world(&["W..", "..b"], 3), 10, |world, actions| {
        actions.extend((world.time() == 0).then_some((1, Primitive::Move(Direction::Right))));
    });
    let alterations = [
        (
            "hitpoints=\"10\"",
            "hitpoints=\"9\"",
            "player 1's Base at (2, 1) has 9 hit points in the replay, and 10 by the rules",
        ),
        (
            "resources=\"3\"",
            "resources=\"4\"",
            "player 1 has 4 resources in the replay, and 3 by the rules",
        ),
        (
            "x=\"1\"",
            "x=\"2\"",
            "the replay has player 0's Worker at (2, 0), and the rules leave that cell empty",
        ),
        ("000000", "000100", "the terrain is not that of the first entry"),
    ];
    for (sound, altered, message) in alterations {
        let (before, after) = xml.rsplit_once(sound).unwrap();
        let Verification::Differs(difference) = verified(&[before, altered, after].concat()) else {
            panic!("{altered}")
        };
        assert_eq!(difference.to_string(), format!("entry 2 (time 10): {message}"));
    }
}

#[test]
fn a_replay_that_depends_on_luck_cannot_be_verified_and_can_be_imported() {
    let mut table = UnitTable::standard();
    table.types[kind("Light").0].max_damage = 3;
    let (xml, _) =
        scripted_replay(world_with(&["L...b"], 0, table), [Script::LightRush, Script::Passive]);
    let replay = Replay::from_bytes(xml.into()).unwrap();
    assert_eq!(
        verify(&replay).unwrap_err().cause(),
        "it cannot be re-simulated, because a Light does 2 to 3 damage"
    );
    assert_eq!(import(&replay, 0, "test").unwrap().trace.actions().count(), 1);
}

#[test]
fn a_bad_replay_is_refused_with_the_cause() {
    let xml = small_replay();
    let faults = [
        (zipped(&[&xml])[..200].to_vec(), "the zip archive is damaged or cut short"),
        (zipped(&[&xml, &xml]), "holds one file, and this holds 2"),
        (xml[..xml.len() / 2].into(), "cut short"),
        (state_xml(&world(&["Wb"], 0)).into(), "this is not a microRTS replay"),
        (xml.replacen("time=\"0\"", "time=\"99\"", 1).into(), "time runs backwards, from 99"),
        (xml.replacen("unitID=\"2\"", "unitID=\"77\"", 1).into(), "the state has no unit 77"),
        (vec![0xff, 0, 0xfe], "not UTF-8"),
    ];
    for (bytes, cause) in faults {
        let error = Replay::from_bytes(bytes).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn a_replay_with_altered_numbers_is_refused_or_gives_a_sound_trace(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![-1, 0, 1, 2, 3, 5, 100_000_000])), 1..4),
    ) {
        let mut parts: Vec<String> = small_replay().split('"').map(String::from).collect();
        let numbers: Vec<usize> = (0..parts.len()).filter(|place| parts[*place].parse::<i32>().is_ok()).collect();
        for (place, number) in &changes { parts[*place.get(&numbers)] = number.to_string(); }
        if let Ok(replay) = Replay::from_bytes(parts.join("\"").into()) {
            prop_assert!(verify(&replay).err().is_none_or(|error| error.cause().contains("re-simulated")));
            let trace = import(&replay, 0, "test").unwrap().trace;
            prop_assert_eq!(trace.problems(&playact::internal::sandbox::rts::game()), []);
        }
    }
}
