//! One table, as different people and programs save it.

use playact::internal::{
    project::files,
    tables::{Annotations, Choices, Dash, Decimal, Players},
    trace::Trace,
};
use proptest::{collection::vec, prelude::*, sample::select};

use super::{BAKERY, check, check_refusal, choices, import, rows};
use crate::program::assert_mentions;

fn files_of(text: &str) -> String {
    let imported = import(text, None, &choices("Ines", Dash::Continue))
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    imported.trace.to_jsonl() + &imported.game.unwrap().to_json()
}

/// The bakery, with each row's cells changed and then joined anew.
fn resaved(separator: &str, change: impl Fn(&mut Vec<String>)) -> String {
    let rows =
        csv::ReaderBuilder::new().has_headers(false).from_reader(BAKERY.as_bytes()).into_records();
    let line = |row: csv::StringRecord| {
        let mut cells: Vec<String> = row.iter().map(String::from).collect();
        change(&mut cells);
        cells.join(separator) + "\n"
    };
    rows.flatten().map(line).collect()
}

fn with_times(separator: &str, write: impl Fn(f64) -> String) -> String {
    resaved(separator, |cells| cells[0] = cells[0].parse().map_or(cells[0].clone(), &write))
}

#[test]
fn every_form_gives_the_files_of_the_clean_one() {
    let quoted = |cells: &mut Vec<String>| {
        for it in cells.iter_mut() {
            *it = format!("\"{}\"", it.replace('"', "\"\""));
        }
    };
    let utf16 = format!("\u{feff}{}", resaved("\t", |_| {}))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms = [
        resaved(";", |_| {}),
        resaved(",", |_| {}),
        resaved(" | ", |_| {}),
        resaved(", ", quoted),
        resaved(";", |cells| cells.reverse()),
        resaved(";", |cells| cells.extend(["Notes".into(), String::new()])),
        files::decode(utf16).unwrap(),
        format!("\u{feff}{BAKERY}"),
        format!(
            "sep=,\nMonday, in the bakery\nTime: early\n,,,\n{BAKERY}...\nTable 4. A morning.\n,,,\n"
        ),
        BAKERY.replace('\n', "\r\n\r\n"),
        BAKERY.replace('\n', "\r"),
        BAKERY.replace(
            "Time,Player,Action,Goals",
            "CYCLE (s), player id ,<b>Command</b>,annotations",
        ),
        BAKERY.replace("75,", "Time,Player,Action,Goals\n75,"),
        BAKERY.replace("4,Ines", "4,INES").replace(",-", ",–"),
        BAKERY.replace("Ready, ", "Ready,\u{a0}"),
        with_times(";", |time| time.to_string().replace('.', ",")),
        with_times(";", |time| time.to_string().replace('.', ",").replace("1300", "1.300")),
        with_times("\t", |time| time.to_string().replace("1300", "1,300")),
        with_times(",", |time| format!("{time:E}")),
        with_times(",", |time| format!("{}:{:05.2}", (time / 60.0).floor(), time % 60.0)),
        with_times(";", |time| {
            format!("00:{:02}:{:05.2}", (time / 60.0).floor(), time % 60.0).replace('.', ",")
        }),
    ];
    for form in forms {
        assert_eq!(files_of(&form), files_of(BAKERY), "{form}");
    }
}

#[test]
fn names_may_be_in_any_script_and_accents_in_either_form() {
    let table = "Time;Actor;Action;Goal\n1;Zoe\u{308};Дать(чай, 花子);挨拶（花子）\n2;Zoë;नमस्ते();";
    check(table, None, &["1 Zoë Дать(чай, 花子) for 挨拶(花子)", "2 Zoë नमस्ते()"]);
}

#[test]
fn clock_times_run_on_past_midnight() {
    for times in [
        ["23:59:58", "00:00:03"],
        ["11:59:58 PM", "12:00:03 AM"],
        ["2024-02-29T23:59:58Z", "2024-03-01 01:00:03+01:00"],
    ] {
        check(
            &format!("Time,Actor,Action\n{},a,Go\n{},a,Go", times[0], times[1]),
            None,
            &["86398 a Go()", "86403 a Go()"],
        );
    }
    let short = check("Time,Actor,Action\n2:17,a,Go", None, &["137 a Go()"]);
    assert_mentions(&short.warnings[0].to_string(), &["\"2:17\"", "minutes and seconds"]);
    let dates = "Time,Actor,Action\n01/02/2024 10:00,a,Go\n02/02/2024 10:00,a,Go";
    check_refusal(dates, None, &["line 3", "\"02/02/2024\"", "write dates as"]);
    check_refusal(
        "Time,Actor,Action\n2025-02-28 10:00,a,Go\n2025-02-29 10:00,a,Go",
        None,
        &["line 3", "2025-02-29"],
    );
}

#[test]
fn a_number_with_two_readings_is_not_guessed() {
    for (row, point, comma) in [
        ("1.250;a;Go;1", "1.25 a Go(1)", "1250 a Go(1)"),
        ("1,250;a;Go;1", "1250 a Go(1)", "1.25 a Go(1)"),
        ("2;a;Aim;4,22", "2 a Aim(4, 22)", "2 a Aim(4.22)"),
    ] {
        let table = format!("Time;Actor;Action;Arguments\n1;a;Go;1\n{row}");
        check_refusal(&table, None, &["line 3", "could be", "--decimal"]);
        for (decimal, expected) in [(Decimal::Point, point), (Decimal::Comma, comma)] {
            let choices = Choices { decimal: Some(decimal), ..Choices::default() };
            assert_eq!(rows(&import(&table, None, &choices).unwrap().trace)[1], expected);
        }
    }
    check("Time,Actor,Action\n1,a,Go\n1.250,a,Go", None, &["1 a Go()", "1.25 a Go()"]);
}

#[test]
fn a_decimal_comma_in_a_call_is_read_by_the_times_the_game_or_the_author() {
    let table = |time: &str, call: &str| format!("Time;Actor;Action;Goal\n{time};a;{call};");
    let warned = |call, expected: &str, parts: &[&str]| {
        let imported = check(&table("1,5", call), None, &[&format!("1.5 a {expected}")]);
        assert_eq!(
            imported.warnings.len(),
            usize::from(!parts.is_empty()),
            "{:?}",
            imported.warnings
        );
        for warning in &imported.warnings {
            assert_mentions(&warning.to_string(), parts);
        }
        imported.game.unwrap()
    };
    let rests = warned("Rest(2,5)", "Rest(2.5)", &["line 2", "\"2,5\" is read as one number"]);
    let aims = warned("Aim(2, 5)", "Aim(2, 5)", &[]);
    warned("Knead(dough, 2,5)", "Knead(dough, 2.5)", &["\"2,5\""]);
    warned("Build(farm,4,22)", "Build(farm, 4, 22)", &[]);
    warned("Aim(1,2,3)", "Aim(1, 2, 3)", &[]);
    warned("Pay(1.250)", "Pay(1.25)", &["could be 1.25 or 1250"]);

    check(&table("1", "Rest(2,5)"), Some(&rests), &["1 a Rest(2.5)"]);
    check(&table("1,5", "Aim(2,5)"), Some(&aims), &["1.5 a Aim(2, 5)"]);
    check_refusal(&table("1", "Rest(1,250)"), Some(&rests), &["line 2", "no place for"]);
    check(&table("1", "Aim(2,5)"), None, &["1 a Aim(2, 5)"]);

    let open = table("1", "Knead(dough, 2,5)") + "Bake(rye, 0,5)";
    check_refusal(&open, None, &["line 2", "two arguments or one number", "--decimal"]);
    let choices = Choices { decimal: Some(Decimal::Comma), ..Choices::default() };
    assert_eq!(
        rows(&import(&open, None, &choices).unwrap().trace),
        ["1 a Knead(dough, 2.5) for Bake(rye, 0.5)"]
    );
    check_refusal(
        "Time;Actor;Action;Arg 1\n1;a;Pay;2,5\n2;a;Pay;1.250",
        None,
        &["line 3", "could be", "--decimal"],
    );
}

#[test]
fn ditto_marks_that_swallow_a_row_are_pointed_out() {
    let table = |note: &str| format!("Time,Actor,Action,Notes\n1,a,Go,{note}\n3,a,Stop,");
    let warnings = |note| check(&table(note), None, &["1 a Go()", "3 a Stop()"]).warnings;
    assert_mentions(
        &warnings("\"\n2,a,Jump,\"")[0].to_string(),
        &["line 2", "Jump", "down to line 3"],
    );
    assert_eq!(warnings("\"slowly,\nand with care\"").len(), 1, "only that Notes is not read");
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    /// Whatever is done to a table, it is refused or gives sound files.
    #[test]
    fn a_damaged_table_never_gives_an_unsound_trace(
        damage in vec((0..BAKERY.len(), select(&["", ",", ";", "\"", "“", "'", "(", ")", "[", "\\", "=", ":", "-", "\n", "é", "7", " "][..])), 1..4),
    ) {
        let mut letters: Vec<String> = BAKERY.chars().map(String::from).collect();
        for (at, text) in damage.into_iter() { letters[at] = text.into(); }
        let (text, choices) = (letters.concat(), Choices { players: Players::All, dash: Some(Dash::Continue), decimal: None });
        if let Ok(imported) = import(&text, None, &choices) {
            let (game, trace) = (imported.game.unwrap(), Trace::from_jsonl("day", &imported.trace.to_jsonl()).unwrap());
            prop_assert_eq!(game.problems(), []);
            prop_assert_eq!(trace.problems(&game), []);
            prop_assert!(Annotations::read(&Annotations::export(&trace)).unwrap().revision(&trace, None, None).unwrap().is_empty());
        }
    }
}
