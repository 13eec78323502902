//! Input that is short for the memory that it would take is used, or refused with its cause.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering},
};

use playact::{
    Action,
    internal::{
        game::{Game, limits, workers::Sequential},
        learn::Options,
        project::learning::learn_after,
        trace::{ActionId, Entry, Loader, ShownAction, Trace},
    },
};
use serde_json::json;

use super::{
    parsers::workbooks::{self, ods, xlsx},
    refusals::{assert_refused, capped},
};
use crate::{
    outside::fixture,
    program::{Folder, assert_mentions},
    recordings::rewriting::{assert_wide_trace_is_exact, wide_trace},
    safety::farm,
};

#[test]
fn a_trace_that_is_larger_than_the_memory_is_annotated_by_a_table() {
    let folder = Folder::new();
    folder.write("wide.trace.jsonl", wide_trace());
    let table = capped(&folder, "annotations export wide.trace.jsonl", "").output;
    folder.write("goals.csv", table.replace(r#"Pick(pea)",""#, r#"Pick(pea)","Sow()"#));
    capped(&folder, "annotations import wide.trace.jsonl goals.csv", "").printed_with(0);
    assert_mentions(&assert_wide_trace_is_exact(&folder.file("wide.trace.jsonl")), &["Sow()"]);
}

#[test]
fn traces_are_held_up_to_a_limit_together_and_one_that_is_refused_does_not_count() {
    let (held, text) = (AtomicUsize::new(0), farm::demonstration(0));
    let load = || Loader { held: Some(&held), ..Loader::default() }.load_text("", &text);
    load().unwrap();
    let one = held.load(Ordering::Relaxed);
    held.store(limits::HELD.max - one * 3 / 2, Ordering::Relaxed);
    load().unwrap();
    assert_eq!(load().unwrap_err().cause(), limits::HELD.cause());
    assert_eq!(held.into_inner(), limits::HELD.max - one * 3 / 2 + one);
}

#[test]
fn more_than_can_be_learned_is_refused_before_learning_starts() {
    let game = Game::from_json(&fixture::game().to_string()).unwrap();
    let acting = Entry {
        actions: vec![ShownAction::new(ActionId(0), Action::new("ann", "Pick"))],
        ..Entry::default()
    };
    for (entry, limit) in
        [(Entry::default(), limits::LEARNED_ENTRIES), (acting, limits::LEARNED_ACTIONS)]
    {
        let trace = Trace { entries: vec![entry; 10_000], ..Trace::new("day", "farm") };
        let traces = vec![&trace; limit.max / 10_000 + 1];
        let refusal =
            learn_after(None, &game, &traces, Options::default(), &Sequential).unwrap_err();
        assert_mentions(refusal.cause(), &[&limit.cause(), "learn from fewer"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn learning_that_would_run_out_of_memory_says_so() {
    let folder = Folder::new();
    folder.write("farm.game.json", fixture::game());
    let action = r#"{"actor": "ann", "name": "Pick", "args": {"plant": "ann"}}"#;
    let state = r#"{"entities": [{"id": "ann", "kind": "farmer"}]}"#;
    let entry = format!(
        "{{\"time\": 0, \"state\": {state}, \"actions\": [{}]}}\n",
        [action; 100].join(",")
    );
    folder.write("busy.trace.jsonl", format!("{}\n{}", fixture::header(), entry.repeat(2000)));
    let printed = capped(&folder, "learn busy.trace.jsonl -o l.library.json", "").printed_with(2);
    assert_mentions(&printed, &["too little memory for learning", "200000 actions"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_actions_under_way_count_toward_the_memory_for_learning() {
    const FARMERS: usize = 500;
    let folder = Folder::new();
    folder.write("farm.game.json", fixture::game());
    let farmers: Vec<_> = (0..FARMERS).map(|id| json!({"id": id, "kind": "farmer"})).collect();
    let entry = |time: usize| {
        let state = if time == 0 { json!({"entities": farmers}) } else { json!({"changes": true}) };
        let action = json!({"actor": time % FARMERS, "name": "Pick", "args": {"plant": 0}, "goals": ["Harvest()"]});
        format!("\n{}", json!({"time": time, "state": state, "actions": [action]}))
    };
    folder.write(
        "crowd.trace.jsonl",
        fixture::header().to_string() + &(0..20_000).map(entry).collect::<String>(),
    );
    let printed = capped(&folder, "learn crowd.trace.jsonl -o l.library.json", "").printed_with(2);
    assert_mentions(&printed, &["too little memory for learning", "20000 actions"]);
}

#[test]
fn a_cell_that_has_strayed_far_off_takes_no_gigabytes() {
    let folder = Folder::new();
    let stray = r#"<row r="1000000"><c r="CA1000000" t="inlineStr"><is><t>x</t></is></c></row>"#;
    fs::write(folder.file("day.xlsx"), xlsx(&(workbooks::xlsx_rows() + stray), &["visible"]))
        .unwrap();
    assert_mentions(
        &capped(&folder, "import day.xlsx -o day.trace.jsonl", "").printed_with(0),
        &["2 actions", "1000000"],
    );

    let stray = r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>
        <table:table-row><table:table-cell table:number-columns-repeated="80"/>
        <table:table-cell office:value-type="float" office:value="1"/></table:table-row>"#;
    fs::write(folder.file("day.ods"), ods(&(workbooks::ods_rows() + stray))).unwrap();
    assert_refused(&folder, "import day.ods -o day.trace.jsonl", "day.ods", limits::ODS_CELLS);

    // A spreadsheet writes such a row below every table.
    let empty = &stray[..stray.find('\n').unwrap()];
    fs::write(folder.file("day.ods"), ods(&(workbooks::ods_rows() + empty))).unwrap();
    capped(&folder, "import day.ods -o day.trace.jsonl", "").printed_with(0);
}

#[test]
fn a_workbook_that_unzips_to_more_than_the_limit_is_refused() {
    let folder = Folder::new();
    fs::write(folder.file("big.xlsx"), xlsx(&" ".repeat(limits::WORKBOOK.max), &["visible"]))
        .unwrap();
    assert_refused(&folder, "import big.xlsx -o day.trace.jsonl", "big.xlsx", limits::WORKBOOK);
}
