//! Pins hold a library to what a correction showed, and `playact test` says so.

use std::{fs, path::Path, sync::Arc};

use playact::internal::{
    game::Record,
    pins::{Expected, Pin},
    planner::StepObstacle,
};

use super::*;
use crate::program::{self, Finished};

/// The library before and after it is taught to wrap, and a pin of the moment at which it is to.
fn wrapping() -> ([Arc<Library>; 2], Pin) {
    let mut course = Course::careless();
    let before = course.library.clone();
    course.correct(round(&["weight=2", "fragile weight=3"]), 4, "bo", |world| {
        _ = world.perform("bo: Wrap(desk)", &[])
    });
    let pin = Pin::at(&course.traces[2], 4, &"bo".into()).unwrap();
    assert_eq!(Pin::from_json(&pin.to_json()).as_ref(), Ok(&pin));
    ([before.into(), course.library.into()], pin)
}

fn expecting(pin: &Pin, expect: Expected) -> Pin {
    let mut pin = pin.clone();
    pin.terms.expect = expect;
    pin
}

fn action(name: &str, args: &[(&str, &str)]) -> Expected {
    Expected::Action { name: name.into(), args: args.iter().copied().collect::<Record>() }
}

#[test]
fn a_broken_pin_says_what_happened_instead_and_why() {
    let ([before, after], pin) = wrapping();
    assert_eq!(pin.check(&after), Ok(None));
    let breach = pin.check(&before).unwrap().unwrap();
    assert_eq!(breach.to_string(), "does Drop(hub)");
    assert_eq!(breach.causes.last().unwrap().statement, "Drop(nearest depot)");

    let holds = |expect| expecting(&pin, expect).check(&before).unwrap().is_none();
    assert!(holds(action("Drop", &[])) && holds(action("Drop", &[("depot", "hub")])));
    assert!(!holds(action("Drop", &[("depot", "yard")])) && !holds(Expected::Nothing));

    let sturdy = Pin::at(&careless()[0], 1, &"bo".into()).unwrap();
    let causes = expecting(&sturdy, action("Wrap", &[])).check(&after).unwrap().unwrap().causes;
    assert_eq!(causes.last().unwrap().obstacle, Some(StepObstacle::Skipped));
}

#[test]
fn every_moment_of_a_demonstration_holds_for_what_it_taught() {
    let course = Course::careless();
    let library = Arc::new(course.library);
    for entry in 0..course.traces[0].entries.len() {
        let pin = Pin::at(&course.traces[0], entry, &"bo".into()).unwrap();
        assert_eq!(pin.terms.expect == Expected::Nothing, entry == 12);
        assert_eq!(pin.check(&library), Ok(None), "at entry {entry}");
    }
}

#[track_caller]
fn test(folder: &Path, arguments: &[&str], code: i32, parts: &[&str]) {
    let mut command = program::command(folder);
    command.arg("test").args(arguments);
    assert_mentions(&Finished::of(command, "").printed_with(code), parts);
}

#[test]
fn the_command_answers_with_its_exit_code() {
    let (([before, after], mut pin), folder) = (wrapping(), tempfile::tempdir().unwrap());
    let (folder, write) = (folder.path(), |name: &str, text: String| {
        fs::write(folder.path().join(name), text).unwrap()
    });
    for name in &["pins", "behaviors"] {
        fs::create_dir(folder.join(name)).unwrap();
    }
    test(folder, &[], 2, &["no pins"]);
    pin.terms.library = Some("courier".into());
    write("pins/wraps.pin.json", pin.to_json());
    test(folder, &[], 2, &["wraps.pin.json: it is for the library courier"]);

    write("behaviors/courier.library.json", after.to_json());
    write("behaviors/old.library.json", before.to_json());
    for arguments in [&[][..], &["pins"], &["pins/wraps.pin.json"]] {
        test(
            folder,
            arguments,
            0,
            &["wraps (courier): at 4, bo is to do Wrap(desk)\n", "1 held, 0 broken"],
        );
    }
    test(
        folder,
        &["--library", "behaviors/old.library.json"],
        1,
        &["BROKEN", "and does Drop(hub)", "0 held, 1 broken"],
    );

    let faults = [
        (
            expecting(&pin, action("Warp", &[])).to_json(),
            "\"expect\": test has no action called Warp",
        ),
        (
            expecting(&pin, action("Wrap", &[("bunch", "desk")])).to_json(),
            "Wrap has no parameter called bunch",
        ),
        (
            pin.to_json().replace("\"actor\": \"bo\"", "\"actor\": \"al\""),
            "the last moment has no entity al",
        ),
        (pin.to_json().replace("\"time\":4", "\"time\":0"), "time runs backwards"),
        (pin.to_json().replace("pin/1", "pin/2"), "version 2 is newer"),
    ];
    for (text, cause) in faults {
        write("pins/bad.pin.json", text);
        test(folder, &[], 2, &["bad.pin.json: ", cause, "1 held"]);
    }
}
