//! `import`, `learn` and `annotations` in a folder.

use super::BAKERY;
use crate::program::{Folder, assert_mentions};

const IMPORT: &str = "import day.CSV --player Ines --dash continue -o out/day.trace.jsonl";

fn imported() -> Folder {
    let folder = Folder::new();
    folder.write("day.CSV", BAKERY);
    assert_mentions(
        &folder.run(IMPORT).printed_with(0),
        &["4 actions, 3 with goals", "2 of other players", "day.game.json", "no column of state"],
    );
    folder
}

#[test]
fn a_table_with_no_game_is_learned_and_checked() {
    let folder = imported();
    folder.run("learn out/day.trace.jsonl -o day.library.json").printed_with(0);
    assert_mentions(
        &folder.run("show day.library.json").printed_with(0),
        &["behavior Bake(", "behavior Call("],
    );
    folder.run("check out/day.game.json out/day.trace.jsonl").printed_with(0);
}

#[test]
fn a_game_file_beside_the_trace_is_used_or_left_alone() {
    let folder = imported();
    let edited = folder
        .read("out/day.game.json")
        .replace("\"number\",\n          \"type", "\"minutes\",\n          \"type");
    folder.write("out/day.game.json", &edited);
    folder.run(IMPORT).printed_with(0);
    assert_mentions(&folder.read("out/day.trace.jsonl"), &["minutes"]);
    folder.write("day.CSV", BAKERY.replace("Light", "Stoke"));
    assert_mentions(&folder.run(IMPORT).printed_with(0), &["day-2.game.json"]);
    assert_eq!(folder.read("out/day.game.json"), edited);
    folder.run("learn out/day.trace.jsonl -o day.library.json").printed_with(0);
}

#[test]
fn a_refusal_names_the_file_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("day", BAKERY);
    folder.write("day.xlsx", "PK");
    for (arguments, part) in [
        ("day -o t", "day: the table has the actions of"),
        ("day --player Ines -o t", "day: line 6"),
        ("day --player Ines --dash none --game stage -o t", "day: line 2: stage has no action"),
        ("day.xlsx -o t", "day.xlsx: this is no workbook"),
        ("day -o day", "would be replaced"),
    ] {
        assert_mentions(&folder.run(&format!("import {arguments}")).printed_with(2), &[part]);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn annotations_go_out_and_come_back() {
    let folder = imported();
    let before = folder.read("out/day.trace.jsonl");
    folder.run("annotations export out/day.trace.jsonl -o goals.csv").printed_with(0);
    folder.write("new.csv", folder.read("goals.csv").replace("Call(Olaf)", "Bake(rye)"));
    assert_mentions(
        &folder.run("annotations import out/day.trace.jsonl new.csv").printed_with(0),
        &["1 action changed"],
    );
    assert_eq!(folder.read("out/day.trace.jsonl"), before.replace("Call(Olaf)", "Bake(rye)"));
    folder.run("annotations import out/day.trace.jsonl goals.csv").printed_with(0);
    assert_eq!(folder.read("out/day.trace.jsonl"), before);
}

#[test]
fn a_mistyped_heading_of_annotations_is_pointed_out() {
    let folder = imported();
    folder.run("annotations export out/day.trace.jsonl -o goals.csv").printed_with(0);
    let back = || folder.run("annotations import out/day.trace.jsonl goals.csv").printed_with(0);
    assert!(!back().contains("warning"));
    folder.write("goals.csv", folder.read("goals.csv").replace("Goals", "Goalz"));
    assert_mentions(&back(), &["goals.csv", "not read", "Goalz"]);
}

#[test]
fn a_misspelt_choice_is_pointed_out() {
    let folder = Folder::new();
    folder.write("day.csv", "Time,Actor,Action,Goals\n1,3,Train(Wroker),WinGame()");
    let imported = folder.run("import day.csv --game rts -o day.trace.jsonl").printed_with(0);
    assert_mentions(&imported, &["warning", "line 2", "\"Wroker\"", "Worker, Light"]);
    folder.run("annotations export day.trace.jsonl -o goals.csv").printed_with(0);
    folder.write("goals.csv", folder.read("goals.csv").replace("WinGame()", "HaveUnits(Lihgt, 2)"));
    let refusal = folder.run("annotations import day.trace.jsonl goals.csv").printed_with(2);
    assert_mentions(&refusal, &["goals.csv", "line 2", "\"Lihgt\""]);
}

#[test]
fn what_a_replaced_file_held_is_kept() {
    let folder = imported();
    let trace = "out/day.trace.jsonl";
    assert!(!folder.run(IMPORT).printed_with(0).contains("replaced"), "nothing differs");
    let annotated = folder.read(trace).replace("Call(Olaf)", "Bake(rye)");
    let demonstrate = format!("demonstrate light-rush -o {trace}");
    for (command, backup) in [(IMPORT, "bak"), (&demonstrate, "bak2")] {
        let work = format!("{annotated}{command}");
        folder.write(trace, &work);
        assert_mentions(
            &folder.run(command).printed_with(0),
            &["is replaced", &format!("day.trace.jsonl.{backup}")],
        );
        assert_eq!(folder.read(&format!("{trace}.{backup}")), work);
    }
}
