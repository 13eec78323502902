//! Further columns as state, and workbooks.

use playact::{Point, State, Value};

use super::{check, check_refusal};
use crate::{
    limits::parsers::workbooks::{ods, ods_rows, xlsx, xlsx_rows},
    program::{Folder, assert_mentions},
};

fn attribute(state: &State, id: &str, name: &str) -> Value {
    state.find(id).unwrap().attributes.get(name).cloned().unwrap_or_default()
}

#[test]
fn a_column_is_the_actors_unless_its_heading_names_another() {
    let table = "Time;Actor;Action;Target;Hit points (hp);target.hot;oven.lit;globals.rain;bag.wood;Notes\n\
                 1;ann;Lift;pan;7,5;TRUE;yes;light;3;hurried\n\
                 2;ann;Open;oven;;no;no;heavy;2;";
    let imported = check(table, None, &["1 ann Lift(pan)", "2 ann Open(oven)"]);
    let [first, second] = [0, 1].map(|entry| &imported.trace.entries[entry].tick.state);
    assert_eq!(
        [first, second].map(|it| attribute(it, "ann", "hit_points")),
        [7.5.into(), Value::Null]
    );
    assert_eq!([first, second].map(|it| attribute(it, "oven", "lit")), [true.into(), false.into()]);
    assert_eq!(["pan", "oven"].map(|id| attribute(second, id, "hot")), [true.into(), false.into()]);
    assert_eq!(
        (second.globals().get("rain"), attribute(second, "ann", "bag.wood")),
        (Some(&"heavy".into()), 2.into())
    );
    assert_mentions(&imported.warnings[0].to_string(), &["not read: \"Notes\""]);
    check_refusal(
        "Time;Actor;Action;Gold\n1;ann;Go;1,250",
        None,
        &["line 2", "could be", "--decimal"],
    );
}

#[test]
fn a_column_may_give_an_entitys_position_and_an_infinite_number() {
    let table = "Time,Actor,Action,actor.x,actor.y,Ball.X,wind.x,Range\n\
                 1,ann,Kick(ball),1,2,7,3,inf\n\
                 2,ann,Rest,4,,8,5,-Infinity";
    let imported = check(table, None, &["1 ann Kick(ball)", "2 ann Rest()"]);
    let [first, second] = [0, 1].map(|entry| &imported.trace.entries[entry].tick.state);
    let positions = ["ann", "ball"].map(|id| second.find(id).unwrap().position);
    assert_eq!(positions, [Some(Point::new(4, 2)), Some(Point::new(8, 0))]);
    assert_eq!(attribute(second, "ann", "wind.x"), 5.into());
    assert_eq!(
        [first, second].map(|it| attribute(it, "ann", "range")),
        [1e30.into(), (-1e30).into()]
    );
}

#[test]
fn a_row_without_an_action_is_a_moment_of_doing_nothing() {
    let imported = check(
        "Time,Actor,Action,Hunger\n1,ann,Eat,9\n2,ann,,1\n3,ann,Eat,8",
        None,
        &["1 ann Eat()", "3 ann Eat()"],
    );
    let idle = &imported.trace.entries[1].tick;
    assert_eq!(
        (idle.time, idle.ended.len(), attribute(&idle.state, "ann", "hunger")),
        (2.0, 1, 1.into())
    );
    assert!(imported.trace.entries[2].tick.ended.is_empty());
}

#[test]
fn a_table_of_observations_teaches_a_guard() {
    let row = |time: usize| {
        let hunger = time * 7 % 10;
        format!("{time},ann,{},{hunger}\n", if hunger > 5 { "Eat" } else { "Work" })
    };
    let folder = Folder::new();
    folder.write(
        "day.csv",
        "Time,Actor,Action,Hunger\n".to_owned() + &(0..60).map(row).collect::<String>(),
    );
    folder.run("import day.csv -o day.trace.jsonl").printed_with(0);
    folder.run("learn day.trace.jsonl -o day.library.json").printed_with(0);
    let script = folder.run("show day.library.json").output;
    assert_mentions(&script, &["repeat if actor.hunger"]);
    assert!(script.lines().all(|line| line.matches("actor.hunger >=").count() <= 1), "{script}");
}

#[test]
fn a_workbook_gives_the_trace_that_its_csv_does() {
    let import = |name: &str, bytes: Vec<u8>, code| {
        let folder = Folder::new();
        std::fs::write(folder.file(name), bytes).unwrap();
        let printed = folder.run(&format!("import {name} -o day.trace.jsonl")).printed_with(code);
        if code == 0 { folder.read("day.trace.jsonl") } else { printed }
    };
    let expected = import(
        "day.csv",
        "Time,Actor,Action,Load\n4,ann,Give(cup, bob),1.125\n137.5,ann,Rest,2".into(),
        0,
    );
    assert_eq!(import("day.xlsx", xlsx(&xlsx_rows(), &["hidden", "visible"]), 0), expected);
    assert_eq!(import("day.ods", ods(&ods_rows()), 0), expected);
    assert_mentions(
        &import("day.xlsx", xlsx(&xlsx_rows(), &["visible"; 2]), 2),
        &["day.xlsx", "\"Day 0\", \"Day 1\"", "hide"],
    );
    assert_mentions(
        &import("day.xlsx", ods(&ods_rows())[..200].into(), 2),
        &["day.xlsx", "damaged"],
    );
}

#[test]
fn a_workbook_is_checked_and_no_csv_is_written_under_a_workbooks_name() {
    let folder = Folder::new();
    std::fs::write(folder.file("day.ods"), ods(&ods_rows())).unwrap();
    assert_mentions(
        &folder.run("check day.ods").printed_with(0),
        &["day.ods", "checked when it is imported"],
    );
    folder.run("import day.ods -o day.trace.jsonl").printed_with(0);
    let refusal = folder.run("annotations export day.trace.jsonl -o goals.xlsx").printed_with(2);
    assert_mentions(&refusal, &["goals.xlsx", ".csv"]);
    assert!(!folder.file("goals.xlsx").exists());
}
