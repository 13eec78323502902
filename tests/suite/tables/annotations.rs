//! Annotations out to a spreadsheet, and back.

use playact::internal::{
    game::{Call, Error, Game, Value},
    tables::{Annotations, Dash, write},
    trace::{Seam, Status, Trace},
};
use proptest::prelude::*;

use super::{BAKERY, choices, import};
use crate::program::assert_mentions;

const GOALS: usize = 3;
const SUGGESTED: usize = 4;
const REJECTED: usize = 5;

/// Ines's day, with goals of every status and a seam of each kind.
fn annotated() -> (Trace, Game) {
    let mut imported = import(BAKERY, None, &choices("Ines", Dash::Continue)).unwrap();
    let mut actions: Vec<_> = imported.trace.actions_mut().collect();
    actions[0].annotate("Bake(oven)".parse().unwrap(), Status::Suggested);
    actions[0].annotate("Call(Olaf)".parse().unwrap(), Status::Rejected);
    actions[1].annotations[0].seam = Seam::Continues;
    actions[2].annotations[0].seam = Seam::Begins;
    actions[2].annotate("Main()".parse().unwrap(), Status::Authored);
    (imported.trace, imported.game.unwrap())
}

fn bare(trace: &Trace) -> Trace {
    let mut bare = trace.clone();
    for shown in bare.actions_mut() {
        shown.annotations.clear();
    }
    bare
}

fn cells(text: &str) -> Vec<Vec<String>> {
    let rows =
        csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records();
    rows.map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// The exported table after some work in a spreadsheet, which saves it with semicolons.
fn edited(trace: &Trace, edit: impl FnOnce(&mut Vec<Vec<String>>)) -> String {
    let (mut rows, mut writer) = (
        cells(&Annotations::export(trace)),
        csv::WriterBuilder::new().delimiter(b';').from_writer(Vec::new()),
    );
    edit(&mut rows);
    for row in &rows {
        writer.write_record(row).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn returned(
    text: &str,
    trace: &Trace,
    game: Option<&Game>,
    dash: Option<Dash>,
) -> Result<Trace, Error> {
    let mut trace = trace.clone();
    Annotations::read(text)?.revision(&trace, game, dash)?.swap_with(&mut trace);
    Ok(trace)
}

#[test]
fn nothing_is_lost_in_any_order_of_rows_and_columns() {
    let (trace, game) = annotated();
    let shuffled = edited(&trace, |rows| {
        rows[1..].reverse();
        for row in rows.iter_mut() {
            row.reverse();
        }
    });
    for text in [Annotations::export(&trace), shuffled] {
        for game in [None, Some(&game)] {
            assert_eq!(returned(&text, &bare(&trace), game, None).unwrap(), trace);
        }
    }
}

#[test]
fn what_was_deleted_stays_as_it_was() {
    let (trace, game) = annotated();
    let text = edited(&trace, |rows| {
        rows[4][GOALS].clear();
        rows.remove(2);
        for row in rows.iter_mut() {
            drop(row.drain(SUGGESTED..8));
        }
    });
    let mut expected = trace.clone();
    expected.actions_mut().last().unwrap().annotations.clear();
    assert_eq!(returned(&text, &trace, Some(&game), None).unwrap(), expected);
}

#[test]
fn a_suggestion_is_accepted_or_rejected_by_copying_it() {
    let (trace, game) = annotated();
    for (column, status) in [(GOALS, Status::Authored), (REJECTED, Status::Rejected)] {
        let text = edited(&trace, |rows| rows[1][column] += " bake (oven)");
        let after = returned(&text, &trace, Some(&game), None).unwrap();
        assert_eq!(
            after.entries[0].actions[0].annotation(&"Bake(oven)".parse().unwrap()).unwrap().status,
            status
        );
    }
}

#[test]
fn a_dash_needs_its_meaning() {
    let (trace, game) = annotated();
    let text = edited(&trace, |rows| rows[3][GOALS] = "-".into());
    assert_mentions(
        &returned(&text, &trace, Some(&game), None).unwrap_err().to_string(),
        &["line 4", "--dash"],
    );
    let goals = |dash| {
        returned(&text, &trace, Some(&game), Some(dash)).unwrap().entries[2].actions[0]
            .goals()
            .count()
    };
    assert_eq!([goals(Dash::Continue), goals(Dash::None)], [1, 0]);
}

#[test]
fn rows_that_do_not_fit_the_trace_are_refused() {
    let (trace, game) = annotated();
    let refusal = |edit: fn(&mut Vec<Vec<String>>)| {
        returned(&edited(&trace, edit), &trace, Some(&game), None).unwrap_err().to_string()
    };
    assert_mentions(
        &refusal(|rows| rows[2][GOALS] = "Brew()".into()),
        &["line 3", "no goal called \"Brew\""],
    );
    assert_mentions(&refusal(|rows| rows[2][GOALS] = "Call(Uma)".into()), &["line 3", "no entity"]);
    assert_mentions(
        &refusal(|rows| rows[1][GOALS] = "Call(Olaf)".into()),
        &["line 2", "both a goal and rejected"],
    );
    assert_mentions(
        &refusal(|rows| rows[2][2] = "Light(oven)".into()),
        &["line 3", "sort whole rows"],
    );
    assert_mentions(&refusal(|rows| rows[2][8].clear()), &["line 3", "is no Playact key"]);
    let twice = |rows: &mut Vec<Vec<String>>| {
        rows.push(rows[4].clone());
        rows[5][GOALS].clear();
    };
    assert_mentions(&refusal(twice), &["line 6", "line 5"]);
    let mut other = trace.clone();
    other.entries[3].tick.time -= 1.0;
    let first_row = edited(&other, |rows| rows.truncate(2));
    assert_mentions(
        &returned(&first_row, &trace, None, None).unwrap_err().to_string(),
        &["line 2", "another trace"],
    );
    assert_mentions(
        &returned(BAKERY, &trace, None, None).unwrap_err().to_string(),
        &["Playact key"],
    );
}

#[test]
fn no_cell_is_run_or_changed_by_a_spreadsheet() {
    let risky = [
        "=1+1",
        "+a",
        "-a",
        "@a",
        "\t=a",
        " =a",
        "＝a",
        "'a",
        "007",
        "1-2",
        "1e5",
        "3:4",
        "MAR1",
        "true",
        "123456789012",
    ];
    assert_eq!(cells(&write([risky]))[0], risky.map(|cell| format!("'{cell}")));
    let safe = ["Mary", "Go(a; =b)", "-2.5", "7", ""];
    assert_eq!(cells(&write([safe]))[0], safe);
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn any_text_comes_back(name in "[=@]?[A-Zя]{1,3}", words in "[-=a7é\u{301}\u{a0} ,;:'“”\"\\\\()\\[\\]\n\t]{0,8}") {
        let (mut trace, _) = annotated();
        let shown = &mut trace.entries[3].actions[0];
        shown.action.actor = format!("={words}").into();
        shown.annotate(Call::new(name, vec![words.as_str().into(), vec![Value::from(words), 1.5.into()].into()]), Status::Authored);
        shown.annotate(Call::new("Last", Vec::new()), Status::Authored);
        let text = Annotations::export(&trace);
        prop_assert!(cells(&text).concat().iter().all(|cell| !cell.starts_with(['=', '@'])));
        prop_assert_eq!(returned(&text, &bare(&trace), None, None).unwrap(), trace);
    }
}
