//! Every frozen file opens whole, and means what it meant.

use playact::internal::{
    library::Library,
    microrts::{Level, Paint, read_map},
    sandbox::rts::Cell,
};
use serde_json::Value as Json;

use super::{
    fixture::{
        assert_kept, assert_valid, conversation, formats, frozen, frozen_folder, pointers,
        specimen, specimens, validator, values,
    },
    rewriting::rewriters,
};
use crate::program::{Folder, assert_mentions, feed, run};

/// A scratch folder with copies of these frozen files.
fn with_copies(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        folder.write(name, frozen(name));
    }
    folder
}

/// A script without its layout and comments, which are not promised.
fn words(script: &str) -> String {
    let code =
        script.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
    code.collect::<Vec<_>>().join(" ")
}

/// A frozen script of version 1 as it is printed today, when a step's `while` means that it stops.
fn as_version_2(script: &str) -> String {
    let step =
        "globals.water > 0: Tend(plant with the greatest age where not picked) by each farmer";
    words(script)
        .replacen("script 1", "script 2", 1)
        .replace(&format!("while {step}"), &format!("if {step}, yielding"))
}

#[test]
fn every_version_of_every_format_has_a_frozen_file() {
    for (kind, newest) in formats() {
        for version in 1..=newest {
            assert_eq!(
                values(&specimen(&kind, version))[0]["format"],
                format!("playact-{kind}/{version}")
            );
        }
    }
    let printed = run(&frozen_folder(), "show library-1.json").printed_with(0);
    for version in 1..=printed.split(' ').nth(1).unwrap().parse::<u32>().unwrap() {
        assert!(
            frozen(&format!("script-{version}.txt")).starts_with(&format!("script {version} "))
        );
    }
}

#[test]
fn nothing_is_lost_when_a_file_is_read_and_written_again() {
    for (kind, newest, rewrite) in rewriters() {
        let of_version =
            |version| specimens(&kind, version).into_iter().map(move |text| (version, text));
        for (version, text) in (1..=newest).flat_map(of_version) {
            let written =
                values(&rewrite(&text).unwrap_or_else(|error| panic!("{kind} {version}: {error}")));
            for value in &written {
                assert_valid(&validator(&kind), value, &kind);
            }
            // An older version is written as the newest, so what it holds is left to the tests of its meaning.
            if version == newest {
                let mut read = values(&text);
                // The library within a cast has a version of its own.
                if let Some(tag) = read[0].pointer_mut("/library/format") {
                    *tag = Library::FORMAT.tag().into();
                }
                assert_kept(&read.into(), &written.into(), &kind);
            }
        }
    }
}

#[test]
fn a_newer_version_is_refused_as_that_whatever_it_holds() {
    for (kind, newest, rewrite) in rewriters() {
        let newer = format!(
            "{{\"format\": \"playact-{kind}/{}\", \"name\": {{\"laid\": \"out anew\"}}}}",
            newest + 1
        );
        assert_mentions(&rewrite(&newer).unwrap_err().to_string(), &["newer", "update Playact"]);
    }
    let folder = with_copies(&["game-1.json"]);
    folder.write("newer.txt", frozen("script-1.txt").replacen("script 1", "script 99", 1));
    assert_mentions(
        &folder.run("apply newer.txt new.library.json --game game-1.json").printed_with(2),
        &["newer"],
    );
}

#[test]
fn a_game_its_trace_and_its_library_fit_each_other_and_a_pin_holds() {
    assert_mentions(
        &run(&frozen_folder(), "check game-1.json trace-1.jsonl library-1.json").printed_with(0),
        &["0 errors"],
    );
    assert_mentions(
        &run(&frozen_folder(), "test pin-1.json --library library-1.json").printed_with(0),
        &["1 held"],
    );
}

#[test]
fn a_library_keeps_its_edits_and_outcomes_when_it_is_learned_again() {
    let folder = with_copies(&["game-1.json", "library-1.json"]);
    // The library's cases come from these, and it knows its behaviors again by them.
    for name in ["morning", "noon"] {
        folder.write(&format!("{name}.trace.jsonl"), frozen(&format!("library-1.{name}.jsonl")));
    }
    let authors = [
        "called \"with care\" preferred if crop.dry if crop.ripe while exists(crop)",
        "# Dry fruit falls apart.",
        "if crop.dry and globals.water > 0: try Water(crop as wet)",
        "Wait(4)",
        "Pick(crop) unless crop.picked",
        "Say(guest, \"Hello, \" + guest.name, true)",
        "3.5 of 4",
    ];
    assert_mentions(&folder.run("show library-1.json").printed_with(0), &authors);
    folder
        .run("learn --game game-1.json morning.trace.jsonl noon.trace.jsonl --suggest -o library-1.json")
        .printed_with(0);
    assert_mentions(&folder.run("show library-1.json").printed_with(0), &authors);
}

#[test]
fn edits_that_reorder_and_an_edit_whose_step_is_lost_keep_their_meaning() {
    let shown = run(&frozen_folder(), "show library-1.edited.json").output;
    assert_eq!(words(&shown), as_version_2(&frozen("library-1.edited.txt")));
    assert_mentions(
        &run(&frozen_folder(), "edits library-1.edited.json").printed_with(0),
        &["Walk(", "[1, 1]", "not made"],
    );
}

#[test]
fn a_library_of_version_1_is_written_as_version_2_with_all_that_it_held() {
    for text in specimens("library", 1) {
        let written = values(&Library::from_json(&text).unwrap().to_json()).remove(0);
        let mut read = values(&text).remove(0);
        read["format"] = "playact-library/2".into();
        assert_kept(&read, &written, "library");
    }
}

#[test]
fn groups_ranges_of_pauses_and_a_report_keep_their_meaning() {
    let shown = run(&frozen_folder(), "show library-2.json").output;
    assert_eq!(words(&shown), as_version_2(&frozen("library-2.txt")));
    assert_mentions(
        &run(&frozen_folder(), "check library-2.json").printed_with(0),
        &["its group is not ready"],
    );
}

/// Only one farmer is there for a rule that needs a group, so nothing starts until the behavior's patience runs out.
#[test]
fn patience_and_precedents_keep_their_meaning() {
    let (requests, replies): (Vec<_>, Vec<_>) = conversation("library-2.lines").into_iter().unzip();
    let lines: String = requests.iter().map(|line| format!("{line}\n")).collect();
    let answers = feed(&frozen_folder(), "serve library-2.json --stdio", lines).answers();
    assert_kept(&replies.into(), &answers.into(), "library-2");
}

#[test]
fn a_script_gives_the_behaviors_that_print_as_it() {
    let folder = with_copies(&["game-1.json", "script-1.txt"]);
    folder.run("apply script-1.txt farm.library.json --game game-1.json").printed_with(0);
    let printed = folder.run("show farm.library.json").output;
    assert_eq!(words(&printed), as_version_2(&frozen("script-1.txt")));
    assert_mentions(&printed, &["# Slugs come first."]);
    folder.write("script-2.txt", frozen("script-2.txt"));
    folder.run("apply script-2.txt farm.library.json").printed_with(0);
    assert_eq!(words(&folder.run("show farm.library.json").output), words(&frozen("script-2.txt")));
    assert_mentions(&folder.read("farm.library.json"), &["\"stops\":true"]);
}

#[test]
fn a_map_has_its_walls_units_and_stocks() {
    let level = Level::of(&read_map("map", &frozen("map-1.xml")).unwrap().world);
    assert_eq!((level.size(), level.stock), ([6, 4], [5, 7]));
    assert_eq!(
        level.to_xml().lines().collect::<Vec<_>>(),
        frozen("map-1.xml").lines().collect::<Vec<_>>()
    );
    let worker = Paint::Unit(level.table.kind("Worker").unwrap(), 0);
    let row = [0, 1, 2, 3].map(|x| level.at(Cell { x, y: 0 }).unwrap());
    assert_eq!(row, [Paint::Resource(20), worker, Paint::Floor, Paint::Wall]);
}

#[test]
fn lessons_are_played_in_their_scene() {
    let folder = with_copies(&["scene-1.json", "lessons-1.json"]);
    let checked = folder.run("stage check scene-1.json");
    assert_eq!((checked.code, checked.errors.as_str()), (0, ""));
    folder.run("stage demonstrate scene-1.json lessons-1.json -o taken").printed_with(0);
    let lines = values(&folder.read("taken/fetching.trace.jsonl"));
    for line in &lines {
        assert_valid(&validator("trace"), line, "the lesson's trace");
    }
    let acted: Vec<&Json> = lines.iter().filter(|line| line["actions"][0].is_object()).collect();
    let shown: Vec<String> = acted
        .iter()
        .map(|it| format!("{} {}", it["actions"][0]["name"], it["actions"][0]["goals"]))
        .collect();
    assert_eq!(shown, [r#""Use" ["Fetch(gourd)"]"#, r#""Take" ["Fetch(gourd)"]"#]);
    assert_eq!(acted[0]["time"], 1);
    let ann = lines[1]["state"]["entities"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["id"] == "ann")
        .unwrap();
    assert_eq!([&ann["x"], &ann["y"]], [6, 3]);
    assert_mentions(&folder.read("taken/fetching.trace.jsonl"), &["\"Sat\""]);
}

#[test]
fn a_leverage_report_has_every_field_that_it_had() {
    let command = "drama leverage drama-1.json --weights motivation=0 --stories 20 --change-stories 10 --runs 10 \
                   --leaf-sizes 5 --budget 100 --threads 1 --json";
    let finished = run(&frozen_folder(), command);
    assert_eq!(finished.code, 0, "{}", finished.errors);
    let (report, old) =
        (finished.answers().remove(0), values(&frozen("leverage-1.json")).remove(0));
    assert_valid(&validator("leverage"), &report, "the report");
    assert_eq!(report["format"], old["format"]);
    let lost: Vec<String> =
        pointers(&old).into_iter().filter(|pointer| report.pointer(pointer).is_none()).collect();
    assert!(lost.is_empty(), "{lost:?}");
}

/// Its keys hold a hash of the trace. Since it was exported, the last action has been given a goal.
#[test]
fn a_table_of_annotations_goes_back_to_its_trace() {
    let folder = with_copies(&["game-1.json", "trace-1.jsonl", "annotations-1.csv"]);
    folder
        .run("annotations import trace-1.jsonl annotations-1.csv --game game-1.json")
        .printed_with(0);
    let mut expected = values(&frozen("trace-1.jsonl"));
    expected[0]["format"] = playact::internal::trace::FORMAT.tag().into();
    expected[6]["actions"][0]["goals"] = ["Idle()"].into();
    assert_kept(&expected.into(), &values(&folder.read("trace-1.jsonl")).into(), "the trace");
}
