//! One table, as different people and programs save it.

use playact::internal::{
    exchange::table::{Annotations, Choices, Dash, Decimal, Players},
    project::files,
    trace::Trace,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::{BAKERY, check, check_refusal, choices, import, rows};
use crate::program::assert_mentions;

fn files_of(text: &str) -> String {
    let imported =
        import(text, None, &choices("Ines", Dash::Continue)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    imported.trace.to_jsonl() + &imported.game.unwrap().to_json()
}

/// The bakery, with each row's cells changed and then joined anew.
fn resaved(separator: &str, change: impl Fn(&mut Vec<String>)) -> String {
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(BAKERY.as_bytes()).into_records();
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
    let quoted =
        |cells: &mut Vec<String>| cells.iter_mut().for_each(|it| *it = format!("\"{}\"", it.replace('"', "\"\"")));
    let utf16 = format!("\u{feff}{}", resaved("\t", |_| {})).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        resaved(";", |_| {}),
        resaved(",", |_| {}),
        resaved(" | ", |_| {}),
        resaved(", ", quoted),
        resaved(";", |cells| cells.reverse()),
        resaved(";", |cells| cells.extend(["mood".into(), String::new()])),
        files::decode(utf16).unwrap(),
        format!("\u{feff}{BAKERY}"),
        format!("sep=,\nMonday, in the bakery\nTime: early\n,,,\n{BAKERY}...\nTable 4. A morning.\n,,,\n"),
        BAKERY.replace('\n', "\r\n\r\n"),
        BAKERY.replace('\n', "\r"),
        BAKERY.replace("Time,Player,Action,Goals", "CYCLE (s), player id ,<b>Command</b>,annotations"),
        BAKERY.replace("75,", "Time,Player,Action,Goals\n75,"),
        BAKERY.replace("4,Ines", "4,INES").replace(",-", ",–"),
        BAKERY.replace("Ready, ", "Ready,\u{a0}"),
        with_times(";", |time| time.to_string().replace('.', ",")),
        with_times(";", |time| time.to_string().replace('.', ",").replace("1300", "1.300")),
        with_times("\t", |time| time.to_string().replace("1300", "1,300")),
        with_times(",", |time| format!("{time:E}")),
        with_times(",", |time| format!("{}:{:05.2}", (time / 60.0).floor(), time % 60.0)),
        with_times(";", |time| format!("00:{:02}:{:05.2}", (time / 60.0).floor(), time % 60.0).replace('.', ",")),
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

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    /// Whatever is done to a table, it is refused or gives sound files.
    #[test]
    fn a_damaged_table_never_gives_an_unsound_trace(
        damage in vec((0..BAKERY.len(), select(&["", ",", ";", "\"", "“", "'", "(", ")", "[", "\\", "=", ":", "-", "\n", "é", "7", " "][..])), 1..4),
    ) {
        let mut letters: Vec<String> = BAKERY.chars().map(String::from).collect();
        damage.into_iter().for_each(|(at, text)| letters[at] = text.into());
        let (text, choices) = (letters.concat(), Choices { players: Players::All, dash: Some(Dash::Continue), decimal: None });
        if let Ok(imported) = import(&text, None, &choices) {
            let (game, trace) = (imported.game.unwrap(), Trace::from_jsonl("day", &imported.trace.to_jsonl()).unwrap());
            prop_assert_eq!(game.problems(), []);
            prop_assert_eq!(trace.problems(&game), []);
            prop_assert!(Annotations::read(&Annotations::export(&trace)).unwrap().revision(&trace, None, None).unwrap().is_empty());
        }
    }
}
